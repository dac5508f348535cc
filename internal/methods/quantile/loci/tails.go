package loci

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// tailDFs are the degrees of freedom that a null's tails may have, from Cauchy's to
// nearly normal ones.
var tailDFs = []float64{1, 1.3, 1.6, 2, 2.4, 2.8, 3.3, 4, 5, 6, 8, 11, 15, 22, 35, maxDF}

const (
	// Distances are counted in bins of this width in log(1 + distance), which are fine
	// near the centre and few in all.
	distanceBin  = 0.02
	distanceBins = 500

	scaleRounds = 20

	// doubt is how far under its greatest a log-likelihood may be for a heavier tail to
	// be preferred: one standard error. Few islands cannot prove a tail light.
	doubt = 0.5

	// farOut is the distance, in σ of the middle, at which two sides' tails are compared.
	farOut = 5
)

// fitHeavyNull is fitNull for evidence that has heavy tails without methylation, and
// that methylation moves either way.
//
// The tails are those of Student's t, fitted by maximum likelihood to one side of the
// centre. Bias is taken to be symmetric, so the excess of the heavier side is methylation,
// and the lighter side is used.
func fitHeavyNull(values []float64, sizes []int) null {
	n := fitNull(values, sizes, middle)
	if !n.known {
		return n
	}
	var below, above distances
	for _, class := range sizeClasses(values, sizes) {
		centre := n.centre.at(class.size)
		scale := n.scale(class.size)
		for _, v := range class.values {
			if v <= centre {
				below.add((centre - v) / scale)
			}
			if v >= centre {
				above.add((v - centre) / scale)
			}
		}
	}
	tail := below.fitStudent()
	if other := above.fitStudent(); other.Survival(farOut) < tail.Survival(farOut) {
		tail = other
	}
	n.df = min(n.df, tail.Nu)
	n.logVariance[0] += 2 * math.Log(tail.Sigma)
	return n
}

// distances is a histogram of the distances from a centre on one side.
type distances struct {
	counts, sums [distanceBins]float64
	total        float64
}

func (d *distances) add(distance float64) {
	bin := min(int(math.Log1p(distance)/distanceBin), distanceBins-1)
	d.counts[bin]++
	d.sums[bin] += distance
	d.total++
}

// fitStudent returns the heaviest-tailed t distribution that is within doubt of the likeliest.
func (d *distances) fitStudent() distuv.StudentsT {
	fits := make([]distuv.StudentsT, len(tailDFs))
	likelihoods := make([]float64, len(tailDFs))
	greatest := math.Inf(-1)
	for k, df := range tailDFs {
		fits[k] = distuv.StudentsT{Sigma: d.scale(df), Nu: df}
		for bin, count := range d.counts {
			if count > 0 {
				likelihoods[k] += count * fits[k].LogProb(d.sums[bin]/count)
			}
		}
		greatest = max(greatest, likelihoods[k])
	}
	chosen := 0
	for likelihoods[chosen] < greatest-doubt {
		chosen++
	}
	return fits[chosen]
}

// scale returns the likeliest scale of a t distribution, by expectation and maximisation.
func (d *distances) scale(df float64) float64 {
	variance := 1.0
	for range scaleRounds {
		var weights, squares float64
		for bin, count := range d.counts {
			if count > 0 {
				distance := d.sums[bin] / count
				weight := count / (df + distance*distance/variance)
				weights += weight
				squares += weight * distance * distance
			}
		}
		if !(squares > 0) {
			break
		}
		variance = squares / weights
	}
	return math.Sqrt(variance)
}
