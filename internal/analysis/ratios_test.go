package analysis_test

import (
	"encoding/csv"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

func studyOf(e *experiment.Experiment, params analysis.Params) *analysis.Study {
	return &analysis.Study{Cohort: analysis.Cohort{Samples: e.Samples}, Params: params, Data: e}
}

func TestLoessMatchesLimma(t *testing.T) {
	e := reference.A2780(t)
	e.Samples = []experiment.Sample{{Name: "A2780", Arrays: []string{"1"}}}
	got, err := studyOf(e, analysis.Params{"normalization": analysis.ByLoess, "score_flagged": true}).Ratios(t.Context(), analysis.NoProgress)
	require.NoError(t, err)

	reader := csv.NewReader(strings.NewReader(reference.Text(t, "a2780/expected/loess_A2780.1.tsv.gz")))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	require.Len(t, rows[1:], len(got[0]))
	for i, row := range rows[1:] {
		want, err := strconv.ParseFloat(row[1], 64)
		require.NoError(t, err)
		require.InDelta(t, want, got[0][i], 1e-6, row[0])
	}
}

func TestSampleRatiosAverageTheUsableSpots(t *testing.T) {
	array := func(digested []float64, flags ...int8) experiment.Array {
		return experiment.Array{Flags: flags, Values: map[experiment.Field][]float64{experiment.Digested: digested, experiment.Undigested: {9, 9, 9, 9}}}
	}
	e := &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Digestion, Scale: experiment.Log2, Samples: []experiment.Sample{{Name: "A", Arrays: []string{"1", "2"}}}},
		Probes: experiment.Probes{Names: make([]string, 4), Control: []bool{true, false, false, false}},
		Arrays: map[experiment.ArrayID]experiment.Array{
			{Sample: "A", Array: "1"}: array([]float64{8, 7, 5, math.NaN()}),
			{Sample: "A", Array: "2"}: array([]float64{10, 8, 1, 3}, 0, 100, -50, -100),
		},
	}
	got, err := studyOf(e, analysis.Params{"normalization": analysis.ByControls}).Ratios(t.Context(), analysis.NoProgress)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 1.5, 3}, got[0][:3])
	assert.True(t, math.IsNaN(got[0][3]))
}

// BenchmarkLoessOnOneCore times four full-size arrays from raw intensities to
// normalised ratios, beside limma.
func BenchmarkLoessOnOneCore(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	simulation, err := simulate.Islands{Seed: 2011, Islands: 27_800, Samples: 4, Intensities: true}.Simulate()
	require.NoError(b, err)
	e := simulation.Experiment
	reference.Against(b, reference.TimeR(b, "loess", reference.SaveTSV(b, e.Wide())), func() {
		_, err := studyOf(e, analysis.Params{"normalization": analysis.ByLoess}).Ratios(b.Context(), analysis.NoProgress)
		require.NoError(b, err)
	})
	reference.Target(b, "x-faster", 3)
}
