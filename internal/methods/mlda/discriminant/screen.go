package discriminant

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

const (
	// A control is screened out below screenZ. The paper's hand-picked ones reach −3.1.
	screenZ = -3.5

	// firstScreenZ is stricter, to shed a second mode that has widened the spread.
	// The good controls that it takes too are let back in.
	firstScreenZ = -1.5

	// screenRounds is ample for the set to settle.
	screenRounds = 10
)

// Control says how one control compares with the others.
type Control struct {
	Row  int
	Z    float64 // negative where digestion darkens it; NaN if it has no values
	Kept bool
}

// ScreenControls finds the controls that cross-hybridise with methylated DNA, as the
// paper's authors did by hand. Z is a control's log ratio of digested to undigested,
// as a robust z among the kept controls, in the median over all arrays.
func ScreenControls(samples []Sample, isControl []bool) []Control {
	var controls []Control
	for row, marked := range isControl {
		if marked {
			controls = append(controls, Control{Row: row, Kept: true})
		}
	}
	for round := range screenRounds {
		cut := screenZ
		if round == 0 {
			cut = firstScreenZ
		}
		before := slices.Clone(controls)
		for i, z := range robustZ(samples, controls) {
			controls[i].Z = stats.Median(z)
			controls[i].Kept = !(controls[i].Z < cut)
		}
		if round > 0 && slices.EqualFunc(before, controls, func(a, b Control) bool { return a.Kept == b.Kept }) {
			break
		}
	}
	return controls
}

// robustZ returns each control's z on the arrays where it has one.
func robustZ(samples []Sample, controls []Control) [][]float64 {
	z := make([][]float64, len(controls))
	var kept []float64
	for _, sample := range samples {
		for _, array := range sample.Arrays {
			ratio := func(c Control) float64 { return array.Digested[c.Row] - array.Undigested[c.Row] }
			kept = kept[:0]
			for _, c := range controls {
				if c.Kept && array.Quality[c.Row] != experiment.Missing {
					kept = append(kept, ratio(c))
				}
			}
			centre, spread := stats.MedianMAD(kept)
			for i, c := range controls {
				if array.Quality[c.Row] != experiment.Missing && hasSpread(spread) {
					z[i] = append(z[i], (ratio(c)-centre)/spread)
				}
			}
		}
	}
	return z
}
