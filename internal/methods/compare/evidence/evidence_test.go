package evidence_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/stats"
)

// study has a probe that follows the classes, and one that alternates between the samples.
// Its method always calls the given probes.
func study(samples int, probes ...int) (evidence.Study, []evidence.Locus) {
	var loci []evidence.Locus
	for _, probe := range probes {
		loci = append(loci, evidence.Locus{Probe: probe, Hyper: true, Strength: 1})
	}
	s := evidence.Study{Resamples: 50, Seed: 1}
	s.Select = func(context.Context, []int, twoclass.Labels) ([]evidence.Locus, error) { return loci, nil }
	for sample := range samples {
		isCase := sample >= samples/2
		s.Columns = append(s.Columns, []float64{float64(stats.Indicator(isCase)), float64(sample % 2)})
		s.Labels = append(s.Labels, isCase)
	}
	return s, loci
}

func TestSeparationByARightAWrongAndAnEmptyList(t *testing.T) {
	measure := func(probes ...int) (misclassification, leaveOneOut float64) {
		s, loci := study(8, probes...)
		misclassification, err := s.Misclassification(t.Context(), loci)
		require.NoError(t, err)
		leaveOneOut, err = s.LeaveOneOut(t.Context(), func() {})
		require.NoError(t, err)
		return misclassification, leaveOneOut
	}
	clustered, leftOut := measure(0)
	assert.Equal(t, []float64{0, 0}, []float64{clustered, leftOut})

	// Without it, a sample's own class has one like it among three, and the other two among four.
	clustered, leftOut = measure(1)
	assert.Greater(t, clustered, 0.25)
	assert.Equal(t, 1.0, leftOut)

	clustered, leftOut = measure()
	assert.True(t, math.IsNaN(clustered))
	assert.Equal(t, 0.5, leftOut)
}

func TestManySamplesAreLeftOutInGroupsAndPairsTogether(t *testing.T) {
	s, _ := study(160)
	rounds := s.Rounds()
	require.Len(t, rounds, evidence.MaxRounds)
	assert.ElementsMatch(t, s.All(), slices.Concat(rounds...))
	for _, round := range rounds {
		_, cases := s.Pick(round).Labels.Split()
		assert.Len(t, cases, 5)
	}

	s, _ = study(6)
	for sample := range 6 {
		s.Blocks = append(s.Blocks, twoclass.Block{Unit: sample, Stratum: sample % 3, Family: sample % 3})
	}
	assert.Equal(t, [][]int{{0, 3}, {1, 4}, {2, 5}}, s.Rounds())
}

func TestStabilityCountsTheSameDirectionAndFailuresAgainst(t *testing.T) {
	s, loci := study(8, 0, 1)
	s.Select = func(_ context.Context, drawn []int, _ twoclass.Labels) ([]evidence.Locus, error) {
		if drawn[0] == 0 {
			return nil, errors.New("no spread")
		}
		return []evidence.Locus{{Probe: 0, Hyper: true}, {Probe: 1, Hyper: false}}, nil
	}
	stability, err := s.Stability(t.Context(), loci, func() {})
	require.NoError(t, err)
	assert.Positive(t, stability.Failures)
	assert.InDeltaSlice(t, []float64{1 - float64(stability.Failures)/50, 0}, stability.Shares, 1e-12)
}

func TestTheLabelCheckDoubtsAListThatAnyLabellingGives(t *testing.T) {
	noProgress := func(int) func() { return func() {} }
	s, loci := study(8, 0)
	check, err := s.CheckLabels(t.Context(), loci, 1000, noProgress)
	require.NoError(t, err)
	assert.Len(t, check.Relabellings, 68)
	assert.Equal(t, []float64{1, 1}, []float64{check.FDR, check.PValue})

	s.Select = func(context.Context, []int, twoclass.Labels) ([]evidence.Locus, error) { return nil, nil }
	check, err = s.CheckLabels(t.Context(), loci, 1000, noProgress)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 1.0 / 69}, []float64{check.FDR, check.PValue})
}
