package analysis

import (
	"context"
	"fmt"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
)

var backgroundParam = Param{
	Name: "background", Type: String,
	Choices: []string{string(experiment.Multiplicative), string(experiment.Subtract), string(experiment.NoCorrection)},
	Description: "How background columns, where there are any, correct their channels: divide by them, subtract them, or leave them unused. " +
		"Defaults to multiplicative for digested/undigested intensities, and to subtract for test/reference ones.",
}

func resolveBackground(kind experiment.Kind, params Params) {
	params.setDefault(backgroundParam, string(kind.DefaultCorrection()))
}

// prepareSpots returns the spots of every array, in the order of e.ArrayIDs.
func prepareSpots(ctx context.Context, e *experiment.Experiment, params Params) ([]experiment.Spots, error) {
	ids := e.ArrayIDs()
	spots := make([]experiment.Spots, len(ids))
	correction := experiment.Correction(params.text(backgroundParam))
	err := parallel.Each(ctx, len(ids), func(i int) { spots[i] = e.Spots(ids[i], correction) })
	return spots, err
}

// backgroundWarnings reports the spots that the correction leaves without a logarithm.
func backgroundWarnings(e *experiment.Experiment, params Params) []string {
	correction := experiment.Correction(params.text(backgroundParam))
	var counts []string
	for _, id := range e.ArrayIDs() {
		if lost := e.LostToBackground(id, correction); lost > 0 {
			counts = append(counts, fmt.Sprintf("%d on %s", lost, id))
		}
	}
	if counts == nil {
		return nil
	}
	cause := map[experiment.Correction]string{experiment.Subtract: "are at or below their background", experiment.Multiplicative: "have no background above zero"}[correction]
	return []string{fmt.Sprintf("of the %d spots, these %s, and count as missing under background=%s: %s", len(e.Probes.Names), cause, correction, strings.Join(counts, ", "))}
}
