package qc_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/qc"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

func check(t *testing.T, e *experiment.Experiment) qc.Report {
	t.Helper()
	report, err := qc.Check(t.Context(), e)
	require.NoError(t, err)
	return report
}

func TestCountsAndQuantiles(t *testing.T) {
	id := experiment.ArrayID{Sample: "A", Array: "1"}
	report := check(t, &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Reference, Scale: experiment.Raw, Samples: []experiment.Sample{{Name: "A", Arrays: []string{"1"}}}},
		Probes: experiment.Probes{Names: make([]string, 7), Excluded: []bool{6: true}},
		Arrays: map[experiment.ArrayID]experiment.Array{id: {
			Flags: []int8{0, 0, 100, -50, -100, 0, 0},
			Values: map[experiment.Field][]float64{
				experiment.Test: {110, 210, 410, 65535, 50, 9, 65535}, experiment.TestBackground: slices.Repeat([]float64{10}, 7),
				experiment.CommonReference: slices.Repeat([]float64{100}, 7), experiment.ReferenceBackground: make([]float64, 7),
			},
		}},
	})
	a := report.Arrays[0]
	assert.Equal(t, []int{3, 1, 2, 1}, []int{a.Good, a.Weak, a.Missing, a.Saturated})
	assert.InDeltaSlice(t, []float64{0.1, 0.5, 1, 1.5, 1.9}, a.Quantiles[:], 1e-12)
	assert.True(t, math.IsNaN(a.PartnerCorrelation))
}

func TestWarningsNameTheArrayAtFault(t *testing.T) {
	simulated := func(tb testing.TB) *experiment.Experiment {
		tb.Helper()
		simulation, err := simulate.Digestion{Seed: 1, Probes: 5000, Samples: 8, Loci: 20, Missing: 0.02}.Simulate()
		require.NoError(tb, err)
		return simulation.Experiment
	}
	for name, load := range map[string]func(testing.TB) *experiment.Experiment{"simulated": simulated, "a2780": reference.A2780} {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, check(t, load(t)).Warnings)
			ids := load(t).ArrayIDs()
			victim, other := ids[3], ids[13]
			for want, spoil := range map[string]func(*experiment.Experiment, map[experiment.Field][]float64){
				"looks like a mislabelled dye swap": func(_ *experiment.Experiment, v map[experiment.Field][]float64) {
					v[experiment.Digested], v[experiment.Undigested] = v[experiment.Undigested], v[experiment.Digested]
				},
				"looks failed: only": func(_ *experiment.Experiment, v map[experiment.Field][]float64) {
					copy(v[experiment.Digested], slices.Repeat([]float64{math.NaN()}, len(v[experiment.Digested])*2/3))
				},
				"looks failed: it correlates": func(e *experiment.Experiment, _ map[experiment.Field][]float64) {
					e.Arrays[victim] = e.Arrays[victim].Pick(rand.New(rand.NewPCG(1, 1)).Perm(len(e.Probes.Names)))
				},
			} {
				e := load(t)
				spoil(e, e.Arrays[victim].Values)
				warnings := check(t, e).Warnings
				require.Len(t, warnings, 1, want)
				assert.Contains(t, warnings[0], "array "+victim.String()+" "+want)
			}

			for _, test := range []struct {
				swapped     []experiment.ArrayID
				hasControls bool
			}{{ids, true}, {ids[:8], true}, {ids[8:], false}} {
				e := load(t)
				for _, id := range test.swapped {
					v := e.Arrays[id].Values
					v[experiment.Digested], v[experiment.Undigested] = v[experiment.Undigested], v[experiment.Digested]
				}
				if !test.hasControls {
					e.Probes.Control = nil
				}
				warnings := check(t, e).Warnings
				require.Len(t, warnings, len(test.swapped))
				for i, id := range test.swapped {
					assert.Contains(t, warnings[i], id.String()+" looks like a mislabelled dye swap")
				}
			}

			e := load(t)
			e.Arrays[victim], e.Arrays[other] = e.Arrays[other], e.Arrays[victim]
			assert.Regexp(t, "array "+ids[2].String()+" matches "+other.String(), check(t, e).Warnings)
		})
	}
}
