package experiment_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
)

var onlyArray = experiment.ArrayID{Sample: "A", Array: "1"}

// fiveSpots has two islands, whose probes are not adjacent, and one excluded probe.
func fiveSpots() *experiment.Experiment {
	return &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Digestion, Scale: experiment.Raw, Samples: []experiment.Sample{{Name: "A", Arrays: []string{"1"}}}},
		Probes: experiment.Probes{
			Names:    []string{"a", "b", "c", "d", "e"},
			Control:  []bool{true, false, false, false, true},
			Excluded: []bool{false, false, false, false, true},
			Island:   []string{"x", "y", "x", "y", ""},
			Gene:     []string{"B; A", "", "A;C", "", ""},
			Chrom:    []string{"chr1", "chr1", "CHR1", "chr2", ""},
			Start:    []float64{300, 10, 150, 20, 1},
			End:      []float64{360, 70, 100, 80, 1},
		},
		Arrays: map[experiment.ArrayID]experiment.Array{onlyArray: {
			Values: map[experiment.Field][]float64{
				experiment.Digested:   {256, 64, 0, 128, 512},
				experiment.Undigested: {256, 256, 256, 256, 256},
			},
			Flags: []int8{experiment.FlagGood, experiment.FlagNone, experiment.FlagNone, experiment.FlagWeak, -75},
		}},
	}
}

func TestTheOutlineCountsOnlyProbesThatTakePart(t *testing.T) {
	outline := fiveSpots().Outline()
	assert.Equal(t, []int{5, 1, 2}, []int{outline.Probes, outline.Controls, outline.Islands})
	assert.EqualValues(t, 10, outline.Values)
}

func TestDroppingExcludedProbesKeepsEveryColumnInStep(t *testing.T) {
	e := fiveSpots()
	e.DropExcludedProbes()
	assert.Equal(t, fiveSpots().Pick([]int{0, 1, 2, 3}), e)
	for _, column := range e.Wide().Columns {
		assert.Equal(t, 4, column.Values.Len(), column.Name)
	}
}

func TestTheWideTableHoldsTheWholeExperiment(t *testing.T) {
	e := fiveSpots()
	assert.Equal(t, e, experiment.FromWide(e.Design, e.Wide()))
}

func TestIslandsGatherTheirProbesFromAnywhere(t *testing.T) {
	islands := fiveSpots().Probes.Islands()
	require.Equal(t, []string{"x", "y"}, islands.Places.Names)
	assert.Equal(t, [][]int{{0, 2}, {1, 3}}, islands.Rows)
	assert.Equal(t, []string{"A;B;C", ""}, islands.Places.Gene)
	assert.Equal(t, []float64{100, 360}, []float64{islands.Places.Start[0], islands.Places.End[0]})

	assert.Equal(t, []bool{false, true}, islands.Scattered)
	assert.Empty(t, islands.Places.Chrom[1])
	assert.True(t, math.IsNaN(islands.Places.Start[1]))
}

func TestRatiosAreHigherWhereDigestionDarkensASpot(t *testing.T) {
	e := fiveSpots()
	spots := e.Spots(onlyArray, experiment.Correction{Background: experiment.NoCorrection})
	assert.Equal(t, []experiment.Quality{experiment.Good, experiment.Good, experiment.Missing, experiment.Weak, experiment.Missing}, spots.Quality)

	nan := math.NaN()
	assert.InDeltaSlice(t, []float64{0, 2, nan, nan, nan}, spots.Ratios(e.Kind, experiment.Good), 1e-12)
	assert.InDeltaSlice(t, []float64{0, 2, nan, 1, nan}, spots.Ratios(e.Kind, experiment.Weak), 1e-12)
}

func TestEditsUnifyClassesAndListEveryFault(t *testing.T) {
	samples := []experiment.Sample{{Name: "A", Class: "Tumour"}, {Name: "B"}}
	require.NoError(t, experiment.Apply(samples, []experiment.Edit{{Sample: "B", Class: new(" tumour ")}}))
	assert.Equal(t, []string{"Tumour"}, experiment.Classes(samples))

	err := experiment.Apply(samples, []experiment.Edit{{Sample: "C"}, {Sample: "A", ExternalID: new("1")}, {Sample: "B", ExternalID: new("1")}})
	assert.ErrorContains(t, err, `no sample "C"`)
	assert.ErrorContains(t, err, "the same external_id")
}
