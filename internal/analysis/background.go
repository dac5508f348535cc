package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// usualOffset is the one that Ritchie et al. (2007) found best.
const usualOffset = 50

// The parameters of [Study.Spots].
var (
	BackgroundParam = Param{
		Name: "background", Type: String, Advanced: true,
		Choices: []string{
			string(experiment.Multiplicative), string(experiment.Subtract), string(experiment.Normexp), string(experiment.NoCorrection),
		},
		Description: "How background columns, where there are any, correct their channels: divide by them, subtract them, " +
			"subtract them by limma's normexp, which loses no dim spot, or leave them unused. " +
			"Defaults to multiplicative for digested/undigested intensities, and to subtract for test/reference ones.",
	}
	OffsetParam = Param{
		Name: "offset", Type: Number, Min: new(0.0), Max: new(65_535.0), Advanced: true,
		Description: "What background normexp adds to each corrected intensity, to steady the ratios of dim spots. Defaults to 50.",
	}
)

// ResolveBackground settles the parameters of [Study.Spots].
func ResolveBackground(kind experiment.Kind, params Params) error {
	params.SetDefault(BackgroundParam, string(kind.DefaultCorrection().Background))
	isNormexp := params.Text(BackgroundParam) == string(experiment.Normexp)
	switch {
	case isNormexp && kind == experiment.Ratios:
		return errors.New("background normexp needs intensities, and this experiment has only log ratios")
	case isNormexp:
		params.SetDefault(OffsetParam, usualOffset)
	case params.Number(OffsetParam) != 0:
		return fmt.Errorf("offset goes with background normexp, and background is %s", params.Text(BackgroundParam))
	}
	return nil
}

// Spots returns one array's log2 intensities, corrected for background.
func (s *Study) Spots(id experiment.ArrayID) experiment.Spots {
	return s.Data.Spots(id, s.correction())
}

func (s *Study) correction() experiment.Correction {
	return experiment.Correction{Background: s.background(), Offset: s.Params.Number(OffsetParam)}
}

func (s *Study) background() experiment.Background {
	return experiment.Background(s.Params.Text(BackgroundParam))
}

// backgroundWarnings reports the spots that the correction leaves without a logarithm.
func (s *Study) backgroundWarnings() []string {
	var counts []string
	for _, id := range s.ArrayIDs() {
		lost := s.Data.LostToBackground(id, s.correction())
		if lost > 0 {
			counts = append(counts, fmt.Sprintf("%d on %s", lost, id))
		}
	}
	if counts == nil {
		return nil
	}
	cause := "have no background above zero"
	if s.background() == experiment.Subtract {
		cause = "are at or below their background"
	}
	return []string{fmt.Sprintf("of the %d spots, these %s, and count as missing under background=%s: %s",
		len(s.Data.Probes.Names), cause, s.background(), strings.Join(counts, ", "))}
}

func (s *Study) backgroundProse() string {
	field := s.Data.Kind.Channels()[0].Background()
	hasBackground := func(id experiment.ArrayID) bool { return s.Data.Arrays[id].Values[field] != nil }
	switch {
	case s.background() == experiment.Normexp:
		const sentence = "Intensities were first corrected for background by the normal + exponential model (Ritchie et al., 2007), " +
			"with an offset of %g."
		return fmt.Sprintf(sentence, s.Params.Number(OffsetParam))
	case !slices.ContainsFunc(s.ArrayIDs(), hasBackground):
		return ""
	case s.background() == experiment.Multiplicative:
		return "Each intensity was first divided by its local background."
	case s.background() == experiment.Subtract:
		return "Each intensity first had its local background subtracted."
	}
	return "Intensities were not corrected for background."
}
