// Package qc judges an experiment's arrays before any method is run on them.
package qc

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// Levels are the quantiles that are reported of each array's log ratios.
var Levels = [5]float64{0.05, 0.25, 0.5, 0.75, 0.95}

const (
	// A 16-bit scanner's saturated spots read a little under its limit, once it has
	// taken off its dark offset.
	nearSaturation, scannerLimit = 65_000, 65_535

	// Replicate arrays that correlate by less than this share next to no signal.
	minCorrelation = 0.2

	// minSpots is the fewest that a correlation is judged from.
	minSpots = 100

	// Methylation only raises a ratio above the controls'. An array whose ratios reach this
	// many times further below them than above has its channels the wrong way round.
	minReversal, minControls = 1.5, 5

	// markedLength is enough probes to judge an array by.
	markedLength = 15_000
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

	ratios   []float64
	controls float64 // the median ratio of unmethylated controls; NaN without them
}

// Report is the outcome of the checks.
type Report struct {
	Arrays   []Array
	Warnings []string
}

// Check examines an experiment, which it may modify. Its log ratios have the usual
// background correction, and no normalisation.
func Check(ctx context.Context, e *experiment.Experiment) (Report, error) {
	e.DropExcludedProbes()
	ids := e.ArrayIDs()
	arrays := make([]Array, len(ids))
	err := parallel.EachWith(ctx, len(ids), func(scratch *[]float64, i int) { arrays[i] = describe(e, ids[i], scratch) })
	if err == nil {
		err = parallel.Each(ctx, len(ids), func(i int) { findPartner(arrays, i) })
	}
	if err != nil {
		return Report{}, err
	}

	profiles := newProfiles(arrays)
	var sound []int
	for i, a := range arrays {
		if arrays[i].Fault = a.fault(profiles.agreement(i), profiles.agreement(partnerIndex(arrays, i))); arrays[i].Fault == "" {
			sound = append(sound, i)
		}
	}
	err = profiles.findMixUps(ctx, arrays, sound)
	report := Report{Arrays: arrays}
	for i, a := range arrays {
		arrays[i].ratios = nil // A report may be held for as long as a download takes.
		if a.Fault != "" {
			report.Warnings = append(report.Warnings, a.Fault)
		}
	}
	return report, err
}

// Mark notes on an experiment's samples what [Check] finds wrong with their arrays, so
// that no job need look again. Of a large array it examines evenly spaced probes.
func Mark(ctx context.Context, e *experiment.Experiment) error {
	var rows []int
	step := len(e.Probes.Names)/markedLength + 1
	for row := range e.Probes.Names {
		if row%step == 0 || e.Probes.Control != nil && e.Probes.Control[row] {
			rows = append(rows, row)
		}
	}
	report, err := Check(ctx, e.Pick(rows))
	for i := range e.Samples {
		sample := &e.Samples[i]
		sample.Faults = map[string]string{}
		for _, a := range report.Arrays {
			if a.Sample == sample.Name && a.Fault != "" {
				sample.Faults[a.Array] = a.Fault
			}
		}
	}
	return err
}

func describe(e *experiment.Experiment, id experiment.ArrayID, scratch *[]float64) Array {
	spots := e.Spots(id, e.Kind.DefaultCorrection())
	var counts [experiment.Missing + 1]int
	for _, quality := range spots.Quality {
		counts[quality]++
	}
	a := Array{
		ArrayID: id, Good: counts[experiment.Good], Weak: counts[experiment.Weak], Missing: counts[experiment.Missing],
		Saturated: saturated(e, e.Arrays[id]), PartnerCorrelation: math.NaN(), ratios: spots.Ratios(e.Kind, experiment.Good),
	}
	*scratch = stats.AppendPresent((*scratch)[:0], a.ratios)
	for i, level := range Levels {
		a.Quantiles[i] = stats.Quantile(*scratch, level)
	}
	a.controls = math.NaN()
	if controls := e.Probes.OfControls(a.ratios); e.Kind == experiment.Digestion && len(controls) >= minControls {
		a.controls = stats.Median(controls)
	}
	return a
}

// saturated goes by the scanner's word, and else by the intensities.
func saturated(e *experiment.Experiment, array experiment.Array) (count int) {
	for _, code := range array.Saturated {
		count += stats.Indicator(code != 0)
	}
	if array.Saturated != nil || e.Kind == experiment.Ratios {
		return count
	}
	low, high := float64(nearSaturation), float64(scannerLimit)
	if e.Scale == experiment.Log2 {
		low, high = math.Log2(low), math.Log2(high+1)
	}
	first, second := array.Values[e.Kind.Channels()[0]], array.Values[e.Kind.Channels()[1]]
	for i := range first {
		count += stats.Indicator(first[i] >= low && first[i] <= high || second[i] >= low && second[i] <= high)
	}
	return count
}

func findPartner(arrays []Array, i int) {
	a := &arrays[i]
	for j := range arrays {
		if j == i || arrays[j].Sample != a.Sample {
			continue
		}
		if r := correlation(a.ratios, arrays[j].ratios); a.Partner == "" || r > a.PartnerCorrelation || math.IsNaN(a.PartnerCorrelation) {
			a.Partner, a.PartnerCorrelation = arrays[j].Array, r
		}
	}
}

// partnerIndex returns i itself for an array without a partner.
func partnerIndex(arrays []Array, i int) int {
	for j := range arrays {
		if arrays[j].Sample == arrays[i].Sample && arrays[j].Array == arrays[i].Partner {
			return j
		}
	}
	return i
}

// correlation is Pearson's, over the rows where both have a value.
func correlation(a, b []float64) float64 {
	x, y := make([]float64, 0, len(a)), make([]float64, 0, len(a))
	for i := range a {
		if !math.IsNaN(a[i] + b[i]) {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	if len(x) < 2 {
		return math.NaN()
	}
	return stat.Correlation(x, y, nil)
}

func (a Array) contradictsControls() bool {
	return a.controls-a.Quantiles[0] > minReversal*(a.Quantiles[len(Levels)-1]-a.controls)
}

// fault names the worst that is wrong with an array, if anything is. own and
// partners say how well it and its partner agree with the other samples, which
// decides which of two that disagree is blamed. They are NaN if that is unknown.
func (a Array) fault(own, partners float64) string {
	spots := a.Good + a.Weak + a.Missing
	isBlamed := !(own > partners+minCorrelation)
	switch r := a.PartnerCorrelation; {
	case 2*a.Good < spots:
		return fmt.Sprintf("array %s looks failed: only %d%% of its spots are good", a.ArrayID, 100*a.Good/spots)
	case a.Good < minSpots:
		return ""
	case a.Quantiles[0] == a.Quantiles[len(Levels)-1]:
		return fmt.Sprintf("array %s looks failed: its log ratios do not vary", a.ArrayID)
	case a.contradictsControls():
		return fmt.Sprintf("array %s looks like a mislabelled dye swap: its probes seem less methylated than its unmethylated controls; check which dye carried which channel", a.ArrayID)
	case r <= -minCorrelation && isBlamed:
		return fmt.Sprintf("array %s looks like a mislabelled dye swap: it correlates by %.2f with its partner; check which dye carried which channel", a.ArrayID, r)
	case own <= -minCorrelation:
		return fmt.Sprintf("array %s looks like a mislabelled dye swap: it correlates by %.2f with the other samples; check which dye carried which channel", a.ArrayID, own)
	case math.Abs(r) < minCorrelation && isBlamed:
		return fmt.Sprintf("array %s looks failed: it correlates by only %.2f with its partner", a.ArrayID, r)
	}
	return ""
}
