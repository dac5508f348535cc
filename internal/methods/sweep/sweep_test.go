package sweep_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/stats"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

func TestSweepAgreesWithSingleJobs(t *testing.T) {
	simulation, err := simulate.Islands{Seed: 4, Islands: 80, Samples: 20, Hyper: 0.4}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	for row, gene := range e.Probes.Gene {
		e.Probes.Gene[row] = strings.Replace(gene, "GENE00002", "other; GENE00001", 1)
	}
	single := methodtest.Succeed(t, "quantile", e, params{"tau": 0.8, "p_cutoff": 0.03})
	scores := methodtest.Numbers(single, "scores", "score")
	scores[0] = max(scores[0], scores[1]) // The first gene has both islands.

	lists, want := [2][]any{{"NO-SUCH-GENE"}, nil}, [2][]float64{}
	for i, island := range methodtest.Texts(single, "scores", "island") {
		if group := stats.Indicator(simulation.Loci[island] != ""); i != 1 {
			name := []string{strings.Replace(island, "CGI", "gene", 1), island}[i%2]
			lists[group], want[group] = append(lists[group], name), append(want[group], scores[i])
		}
	}
	wins := 0.0
	for _, high := range want[1] {
		for _, low := range want[0] {
			wins += float64(stats.Indicator(high > low)+stats.Indicator(high >= low)) / 2
		}
	}

	sweep := methodtest.Succeed(t, "quantile-sweep", e, params{"methylated": lists[1], "unmethylated": lists[0]})
	const row = 4*5 + 2
	require.Equal(t, []float64{0.8, 0.03}, []float64{methodtest.Numbers(sweep, "evaluation", "tau")[row], methodtest.Numbers(sweep, "evaluation", "p_cutoff")[row]})
	n1, n0 := float64(len(want[1])), float64(len(want[0]))
	difference := stat.Mean(want[1], nil) - stat.Mean(want[0], nil)
	assert.InDelta(t, wins/n1/n0, methodtest.Numbers(sweep, "evaluation", "auc")[row], 1e-12)
	assert.InDelta(t, difference, methodtest.Numbers(sweep, "evaluation", "mean_diff")[row], 1e-12)
	assert.InDelta(t, difference/math.Sqrt(stat.Variance(want[1], nil)/n1+stat.Variance(want[0], nil)/n0), methodtest.Numbers(sweep, "evaluation", "t_stat")[row], 1e-12)
	assert.Greater(t, sweep.Summary["recommended_mean_auc"], slices.Max(methodtest.Numbers(sweep, "rule", "auc")))
	assert.Equal(t, []string{"NO-SUCH-GENE"}, sweep.Summary["unmatched"])
	assert.Contains(t, sweep.Warnings[0], "NO-SUCH-GENE")

	_, err = methodtest.Run(t, "quantile-sweep", e, params{"methylated": []any{"GENE00001", "typo"}, "unmethylated": []any{"GENE00003", "GENE00004"}})
	assert.ErrorContains(t, err, "match none: typo")
}

func TestSweepCallsATieATie(t *testing.T) {
	simulation, err := simulate.Islands{Seed: 1, Islands: 4, Samples: 20, Probes: 10}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	shifts := map[string]float64{"CGI00001": 5, "CGI00002": 5, "CGI00003": -5, "CGI00004": -5}
	for _, array := range e.Arrays {
		for row, island := range e.Probes.Island {
			array.Values[experiment.LogRatio][row] += shifts[island]
		}
	}
	result := methodtest.Succeed(t, "quantile-sweep", e, methodtest.Params{
		"methylated": []any{"CGI00001", "CGI00002"}, "unmethylated": []any{"CGI00003", "CGI00004"}, "taus": []any{0.7, 0.8},
	})
	assert.Equal(t, []float64{0.7, 0.8}, result.Summary["best_taus"])
	assert.Contains(t, result.Findings[0], "τ = 0.7 and 0.8 tie")
}
