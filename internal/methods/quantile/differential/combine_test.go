package differential

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

func TestEqualPValuesCombineToThemselves(t *testing.T) {
	for _, p := range []float64{1e-200, 1e-8, 0.05, 0.9} {
		assert.InEpsilon(t, p, combine([]float64{p}, nil, []float64{p, math.NaN(), p}), 1e-9)
	}
	assert.True(t, math.IsNaN(combine([]float64{math.NaN()}, nil)))
	assert.InEpsilon(t, 2e-10, combine([]float64{1e-10}, []float64{1}), 1e-6, "a p-value of 1 cancels nothing")
}

func TestCombinationHoldsItsLevelUnderCorrelation(t *testing.T) {
	const trials, level = 100_000, 0.005
	random := rand.New(rand.NewPCG(1, 1))
	for _, correlation := range []float64{0, 0.5, 0.9} {
		rejected := 0
		for range trials {
			common := math.Sqrt(correlation) * random.NormFloat64()
			var p [5]float64
			for i := range p {
				p[i] = 2 * distuv.UnitNormal.Survival(math.Abs(common+math.Sqrt(1-correlation)*random.NormFloat64()))
			}
			rejected += stats.Indicator(combine(p[:1], p[1:2], p[2:]) < level)
		}
		assert.InEpsilon(t, level*trials, rejected, 0.25, "correlation %g", correlation)
	}
}

func TestBulkCentreIgnoresIslandsThatDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 10_000)
	for i := range values {
		values[i] = 3 + random.NormFloat64()
		if i%4 == 0 {
			values[i] += 8
		}
	}
	assert.InDelta(t, 3, bulkCentre(values), 0.05)
}
