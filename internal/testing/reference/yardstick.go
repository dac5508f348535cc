package reference

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

// AgainstSorting times work, and reports as "sorts" how many times longer it
// takes than slices.Sort of each of an experiment's intensity columns. The R
// package MLDA 2.0 takes about 3,000 sorts on the A2780 data.
//
// The two take turns and their medians are compared, so that a noisy machine
// slows both alike.
func AgainstSorting(b *testing.B, e *experiment.Experiment, work func()) {
	b.Helper()
	var working, sorting []time.Duration
	for b.Loop() {
		b.StopTimer()
		sorting = append(sorting, TimeSorting(e))
		b.StartTimer()

		started := time.Now()
		work()
		working = append(working, time.Since(started))
	}
	b.ReportMetric(median(working).Seconds()*1000, "median-ms")
	b.ReportMetric(float64(median(working))/float64(median(sorting)), "sorts")
}

// TimeSorting times the yardstick once.
func TimeSorting(e *experiment.Experiment) (total time.Duration) {
	column := make([]float64, 0, len(e.Probes.Names))
	for _, array := range e.Arrays {
		for _, channel := range e.Kind.Channels() {
			column = slices.DeleteFunc(append(column[:0], array.Values[channel]...), math.IsNaN)
			started := time.Now()
			slices.Sort(column)
			total += time.Since(started)
		}
	}
	return total
}

func median(durations []time.Duration) time.Duration {
	slices.Sort(durations)
	return durations[len(durations)/2]
}

// Input is an experiment to run benchmarks on. Its baseline class is "sensitive".
type Input struct {
	Name string
	Load func(testing.TB) *experiment.Experiment
}

// MLDAInputs returns the paper's data, and simulations of its size, of ten times
// its probes and of ten times its samples.
func MLDAInputs() []Input {
	simulated := func(probes, samples int) Input {
		return Input{Name: fmt.Sprintf("simulated_%dx%d", probes, samples), Load: func(tb testing.TB) *experiment.Experiment {
			tb.Helper()
			simulation, err := simulate.Digestion{Seed: 2008, Probes: probes, Samples: samples, Loci: probes / 300, Missing: 0.01}.Simulate()
			require.NoError(tb, err)
			return simulation.Experiment
		}}
	}
	return []Input{{Name: "a2780", Load: A2780}, simulated(11_893, 8), simulated(118_930, 8), simulated(11_893, 80)}
}
