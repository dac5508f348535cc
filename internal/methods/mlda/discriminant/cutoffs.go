package discriminant

import (
	"errors"
	"math"
)

// unitsPerOne is the resolution of inconsistency rates and of scores. Both tie
// often, and whole units keep rounding from breaking the ties.
const unitsPerOne = 10_000

func inUnits(v float64) float64 {
	return math.RoundToEven(v * unitsPerOne)
}

// Cutoffs is a pair of likelihood-ratio cut-offs, with the inconsistency (IR)
// and consistency (CR) rates that it gives between a sample's two arrays.
type Cutoffs struct {
	Unmethylated, Methylated     float64
	IRMethylated, IRUnmethylated float64
	CRMethylated, CRUnmethylated float64
}

// chooseCutoffs runs step 9.
func chooseCutoffs(candidates []Cutoffs, opts Options) (Cutoffs, error) {
	squaredDistance := func(a, b, target float64) float64 {
		return (a-target)*(a-target) + (b-target)*(b-target)
	}
	choice := -1
	bestIR := float64(unitsPerOne * unitsPerOne)
	bestCR := 1.0
	for i, c := range candidates {
		ir := squaredDistance(inUnits(c.IRMethylated), inUnits(c.IRUnmethylated), inUnits(opts.InconsistencyRate))
		cr := squaredDistance(c.CRMethylated, c.CRUnmethylated, opts.ConsistencyRate)
		if ir < bestIR && cr < bestCR {
			choice = i
			bestIR = ir
			bestCR = cr
		}
	}
	if choice < 0 {
		return Cutoffs{}, errors.New("step 9 (choice of cut-offs): no pair of cut-offs comes near the target rates; " +
			"check that both arrays are of this sample, change consistency_rate or inconsistency_rate, or leave the sample out with exclude")
	}
	return candidates[choice], nil
}

func (c Cutoffs) meetCriteria(opts Options) bool {
	return inUnits(max(c.IRMethylated, c.IRUnmethylated)) <= 2*inUnits(opts.InconsistencyRate) &&
		min(c.CRMethylated, c.CRUnmethylated) >= 0.9*opts.ConsistencyRate
}
