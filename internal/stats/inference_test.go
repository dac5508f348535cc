package stats_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"dmh/internal/stats"
)

func TestStudentTEqualsTheIncompleteBeta(t *testing.T) {
	for _, df := range []float64{1, 2.5, 29, 30, 31, 100, 273, 5000} {
		student := stats.NewStudentT(df)
		assert.InDelta(t, 1, student.PValue(0), 1e-10)
		for x := 0.05; x < 35; x *= 1.1 {
			require.InEpsilon(t, mathext.RegIncBeta(df/2, 0.5, df/(df+x*x)), student.PValue(-x), 1e-10, "t = %g on %g df", x, df)
		}
	}
}

func TestQValuesCountOnlyTests(t *testing.T) {
	q := stats.QValues([]float64{0.04, 0.01, 0.9, 0.03, math.NaN()})
	assert.InDeltaSlice(t, []float64{0.16 / 3, 0.04, 0.9, 0.16 / 3}, q[:4], 1e-15)
	assert.True(t, math.IsNaN(q[4]))
}

// The expected values are limma 3.54's, on the same numbers.
func TestLowessMatchesLimmaOnTies(t *testing.T) {
	var lowess stats.Lowess
	for distinct, want := range map[int][]float64{
		7: {0.498031797706, -0.256991815296, 0.665906896505, -0.339375361982, 4.10335711811},
		2: {0.706781911128, -0.364209172347, 0.277429411561, 0.104690006296, 7.86531092632},
	} {
		x, y := []float64{0}, []float64{math.NaN()}
		for i := 1; i <= 24; i++ {
			x, y = append(x, float64(i%distinct)), append(y, math.Sin(float64(i*i))+float64(i%distinct))
		}
		y[5] = 9
		lowess.Detrend(x, y)
		assert.InDeltaSlice(t, want, y[1:6], 1e-9, distinct)
	}

	alone := []float64{3}
	lowess.Detrend([]float64{1}, alone)
	assert.Equal(t, []float64{0}, alone)
}
