package analysis_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/storedjob"
)

// drawWith runs read as the drawing of a figure.
func drawWith(t *testing.T, job *storedjob.Job, read func(s *analysis.Source)) error {
	t.Helper()
	f := analysis.Figure{Draw: func(s *analysis.Source, _ string) []figure.Panel {
		read(s)
		return []figure.Panel{figure.NewPanel("", "", "")}
	}}
	_, err := f.Render(t.Context(), job.Finished, "", figure.SVG)
	return err
}

// storedOverview returns a job, and the ratios that it worked on. Every seventh probe is excluded.
func storedOverview(t *testing.T, design simulate.Islands, given methodtest.Params) (*storedjob.Job, [][]float64) {
	t.Helper()
	simulated := func() *experiment.Experiment {
		simulation, err := design.Simulate()
		require.NoError(t, err)
		e := simulation.Experiment
		for row := range e.Probes.Names {
			e.Probes.Excluded = append(e.Probes.Excluded, row%7 == 0)
		}
		return e
	}
	result := methodtest.Succeed(t, "overview", simulated(), given)
	return storedjob.New(t, analysis.Method{}, simulated(), result), analysis.Rows{Table: result.Tables[0]}.Group(analysis.SamplesGroup)
}

func TestFiguresSeeExactlyTheRatiosThatTheJobDid(t *testing.T) {
	for _, normalization := range []string{analysis.NoNormalization, analysis.ByMedian, analysis.ByLoess} {
		design := simulate.Islands{Seed: 1, Islands: 200, Samples: 4, Missing: 0.02, Intensities: normalization == analysis.ByLoess}
		job, want := storedOverview(t, design, methodtest.Params{"normalization": normalization})
		for _, stride := range []int{10, 4} { // The second finds some of its rows already read.
			var rows []int
			for row := len(want[0]) - 1; row >= 0; row -= stride {
				rows = append(rows, row)
			}
			var got [][]float64
			require.NoError(t, drawWith(t, job, func(s *analysis.Source) { got = s.RatiosAt(rows) }))
			for sample, column := range want {
				assert.True(t, floats.Same(table.Pick(column, rows), got[sample]), normalization)
			}
		}
	}
}

func TestAFigureReadsAndReservesOnlyWhatItShows(t *testing.T) {
	const samples = 20
	job, ratios := storedOverview(t, simulate.Islands{Seed: 1, Islands: 2000, Samples: samples}, nil)
	require.NoError(t, drawWith(t, job, func(s *analysis.Source) { s.ProbeNames() }))
	names := job.MeasurementBytes.Load()
	canvas := job.PeakBytes

	require.NoError(t, drawWith(t, job, func(s *analysis.Source) { s.RatiosAt([]int{10, 11, 12}) }))
	assert.LessOrEqual(t, job.MeasurementBytes.Load()-names, int64(3*samples*8))

	require.NoError(t, drawWith(t, job, func(s *analysis.Source) { s.Sample(3) }))
	column := int64(8 * len(ratios[0]))
	assert.Less(t, job.MeasurementBytes.Load()-names, 2*column)
	assert.Less(t, job.PeakBytes-canvas, samples*column/2)
}

func TestAFigureWithoutMemoryFailsWithThatError(t *testing.T) {
	job, _ := storedOverview(t, simulate.Islands{Seed: 1, Islands: 50, Samples: 2}, nil)
	busy := errors.New("busy")
	job.Storage.Reserve = func(context.Context, int64) error { return busy }
	err := drawWith(t, job, func(s *analysis.Source) {
		assert.Empty(t, s.ProbeIslands())
		assert.Nil(t, s.Sample(0))
		assert.Zero(t, s.Annotation([]int{0}).Len())
	})
	require.ErrorIs(t, err, busy)
	assert.Zero(t, job.MeasurementBytes.Load())
}

func TestTheSampleThatWasWarnedOfIsDrawn(t *testing.T) {
	e := methodtest.OfRatios([][]float64{{1}, {2}, {3}})
	job := storedjob.New(t, analysis.Method{}, e, analysis.Result{})
	require.NoError(t, drawWith(t, job, func(s *analysis.Source) {
		assert.Equal(t, 0, s.ChooseSample(""))
		assert.Equal(t, 1, s.ChooseSample("", "s2"))

		s.Samples[2].Faults = map[string]string{s.Samples[2].Arrays[0]: "it looks failed"}
		assert.Equal(t, 2, s.ChooseSample("", "s2"))
		assert.Equal(t, 0, s.ChooseSample("s1"))
		array, sample := s.ChooseArray("")
		assert.Equal(t, "s3", array.Sample)
		assert.Equal(t, 2, sample)
	}))
	assert.ErrorIs(t, drawWith(t, job, func(s *analysis.Source) { s.ChooseArray("s9.1") }), analysis.ErrUnknown)
}

func TestSamplesAreColouredByWhatWasTested(t *testing.T) {
	e := methodtest.OfRatios([][]float64{{1}, {2}, {3}}, "site: north North south", "age: 30 41,5 NA")
	classesOf := func(params analysis.Params) (classes figure.Classes) {
		job := storedjob.New(t, analysis.Method{}, e, analysis.Result{Params: params})
		require.NoError(t, drawWith(t, job, func(s *analysis.Source) { classes = s.Classes() }))
		return classes
	}
	assert.Equal(t, []string{"North", "North", "south"}, classesOf(analysis.Params{"factor": "site"}).Of)
	assert.Equal(t, []float64{30, 41.5}, classesOf(analysis.Params{"trend": "age"}).Trend[:2])
}
