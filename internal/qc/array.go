package qc

import (
	"context"
	"fmt"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// Levels are the quantiles that are reported of each array's log ratios.
var Levels = [5]float64{0.05, 0.25, 0.5, 0.75, 0.95}

const (
	// Replicate arrays that correlate by less than this share next to no signal.
	minCorrelation = 0.2

	// minSpots is the fewest that a correlation is judged from.
	minSpots = 100

	// Methylation only raises a ratio above the controls'. An array whose ratios reach this
	// many times further below them than above has its channels the wrong way round.
	minReversal = 1.5
	minControls = 5
)

// Array describes one array, without its excluded probes.
type Array struct {
	experiment.ArrayID

	Good, Weak, Missing int
	Saturated           int // whatever their quality

	Quantiles [len(Levels)]float64 // of the good spots' log2 ratios; NaN if there are none

	// Partner is the sample's other array that this one correlates best with, if any.
	Partner            string
	PartnerCorrelation float64

	Fault string // the worst that is wrong with it, if anything is

	ratios       []float64
	controls     float64 // the median ratio of unmethylated controls; NaN without them
	partnerIndex int     // among all arrays; its own if it has no partner
}

func describeAll(ctx context.Context, e *experiment.Experiment) ([]Array, error) {
	ids := e.ArrayIDs()
	arrays := make([]Array, len(ids))
	err := parallel.EachWith(ctx, len(ids), func(scratch *[]float64, i int) {
		arrays[i] = describe(e, ids[i], scratch)
	})
	if err != nil {
		return nil, err
	}
	err = parallel.Each(ctx, len(ids), func(i int) { findPartner(arrays, i) })
	return arrays, err
}

func describe(e *experiment.Experiment, id experiment.ArrayID, scratch *[]float64) Array {
	spots := e.Spots(id, e.Kind.DefaultCorrection())
	var counts [experiment.Missing + 1]int
	for _, quality := range spots.Quality {
		counts[quality]++
	}
	a := Array{
		ArrayID:            id,
		Good:               counts[experiment.Good],
		Weak:               counts[experiment.Weak],
		Missing:            counts[experiment.Missing],
		Saturated:          saturated(e, e.Arrays[id]),
		PartnerCorrelation: math.NaN(),
		ratios:             spots.Ratios(e.Kind, experiment.Good),
		controls:           math.NaN(),
	}
	*scratch = stats.AppendPresent((*scratch)[:0], a.ratios)
	for i, level := range Levels {
		a.Quantiles[i] = stats.Quantile(*scratch, level)
	}
	controls := e.Probes.OfControls(a.ratios)
	if e.Kind == experiment.Digestion && len(controls) >= minControls {
		a.controls = stats.Median(controls)
	}
	return a
}

func findPartner(arrays []Array, i int) {
	a := &arrays[i]
	a.partnerIndex = i
	for j := range arrays {
		if j == i || arrays[j].Sample != a.Sample {
			continue
		}
		r := stats.Correlation(a.ratios, arrays[j].ratios)
		if r > a.PartnerCorrelation || math.IsNaN(a.PartnerCorrelation) {
			a.Partner = arrays[j].Array
			a.PartnerCorrelation = r
			a.partnerIndex = j
		}
	}
}

func (a *Array) contradictsControls() bool {
	below := a.controls - a.Quantiles[0]
	above := a.Quantiles[len(Levels)-1] - a.controls
	return below > minReversal*above
}

// plainFault names the worst that is plainly wrong with an array, if anything is. own and
// partners say how well it and its partner agree with the other samples, which decides which of
// two that disagree is blamed. They are NaN if that is unknown.
func (a *Array) plainFault(own, partners float64) string {
	spots := a.Good + a.Weak + a.Missing
	isPartnerWorse := own > partners+minCorrelation
	switch {
	case 2*a.Good < spots:
		return a.failed("only %d%% of its spots are good", 100*a.Good/spots)
	case a.Good < minSpots:
		return ""
	case a.Quantiles[0] == a.Quantiles[len(Levels)-1]:
		return a.failed("its log ratios do not vary")
	case a.contradictsControls():
		return a.swapped("its probes seem less methylated than its unmethylated controls")
	case a.PartnerCorrelation <= -minCorrelation && !isPartnerWorse:
		return a.swapped("it correlates by %.2f with its partner", a.PartnerCorrelation)
	case own <= -minCorrelation:
		return a.swapped("it correlates by %.2f with the other samples", own)
	case math.Abs(a.PartnerCorrelation) < minCorrelation && !isPartnerWorse:
		return a.failed("it correlates by only %.2f with its partner", a.PartnerCorrelation)
	}
	return ""
}

func (a *Array) failed(reason string, values ...any) string {
	return fmt.Sprintf("array %s looks failed: %s", a.ArrayID, fmt.Sprintf(reason, values...))
}

func (a *Array) swapped(reason string, values ...any) string {
	const message = "array %s looks like a mislabelled dye swap: %s; check which dye carried which channel"
	return fmt.Sprintf(message, a.ArrayID, fmt.Sprintf(reason, values...))
}

// addFault keeps any fault that the array has already.
func (a *Array) addFault(fault string) {
	if a.Fault != "" && fault != "" {
		a.Fault += "; also, "
	}
	a.Fault += fault
}
