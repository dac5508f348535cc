package analysis

import (
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// BackgroundParam chooses the background correction.
var BackgroundParam = Param{
	Name: "background", Type: String, Advanced: true,
	Choices: []string{string(experiment.Multiplicative), string(experiment.Subtract), string(experiment.NoCorrection)},
	Description: "How background columns, where there are any, correct their channels: divide by them, subtract them, or leave them unused. " +
		"Defaults to multiplicative for digested/undigested intensities, and to subtract for test/reference ones.",
}

// ResolveBackground settles the parameters of [Study.Spots].
func ResolveBackground(kind experiment.Kind, params Params) {
	params.SetDefault(BackgroundParam, string(kind.DefaultCorrection()))
}

// Spots returns one array's log2 intensities, corrected for background.
func (s *Study) Spots(id experiment.ArrayID) experiment.Spots {
	return s.Data.Spots(id, s.correction())
}

func (s *Study) correction() experiment.Correction {
	return experiment.Correction(s.Params.Text(BackgroundParam))
}

// backgroundWarnings reports the spots that the correction leaves without a logarithm.
func (s *Study) backgroundWarnings() []string {
	var counts []string
	for _, id := range s.ArrayIDs() {
		if lost := s.Data.LostToBackground(id, s.correction()); lost > 0 {
			counts = append(counts, fmt.Sprintf("%d on %s", lost, id))
		}
	}
	if counts == nil {
		return nil
	}
	cause := "have no background above zero"
	if s.correction() == experiment.Subtract {
		cause = "are at or below their background"
	}
	return []string{fmt.Sprintf("of the %d spots, these %s, and count as missing under background=%s: %s",
		len(s.Data.Probes.Names), cause, s.correction(), strings.Join(counts, ", "))}
}

func (s *Study) backgroundProse() string {
	field := s.Data.Kind.Channels()[0].Background()
	hasBackground := func(id experiment.ArrayID) bool { return s.Data.Arrays[id].Values[field] != nil }
	switch {
	case !slices.ContainsFunc(s.ArrayIDs(), hasBackground):
		return ""
	case s.correction() == experiment.Multiplicative:
		return "Each intensity was first divided by its local background."
	case s.correction() == experiment.Subtract:
		return "Each intensity first had its local background subtracted."
	}
	return "Intensities were not corrected for background."
}
