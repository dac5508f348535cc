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
	distanceBin = 0.04

	// A tail's scale is sought among these multiples of the σ of the middle.
	leastScale    = 0.3
	greatestScale = 3
	scaleStep     = 1.03

	// doubt is how far under its greatest a log-likelihood may be for a heavier tail to
	// be preferred: one standard error. Few islands cannot prove a tail light.
	doubt = 0.5

	// farOut is the distance, in σ of the middle, at which two sides' tails are compared.
	farOut = 5

	// shoulder is the distance up to which a side is taken to be mostly bias.
	shoulder = 6
)

// fitHeavyNull is fitNull for evidence that has heavy tails without methylation, and
// that methylation moves either way. The tails are those of Student's t.
//
// Far out, bias cannot be told from methylation, so two things bound each side's tail. One is
// the whole of the lighter side. The other is the side's own shoulder, since bias may be skewed.
// Islands that lie well clear of the shoulder make neither heavier.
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
	lighter := below.fitStudent(math.Inf(1))
	if other := above.fitStudent(math.Inf(1)); other.Survival(farOut) < lighter.Survival(farOut) {
		lighter = other
	}
	n.lower = append(n.lower, lighter, below.fitStudent(shoulder))
	n.upper = append(n.upper, lighter, above.fitStudent(shoulder))
	return n
}

// distances is a histogram of the distances from a centre on one side.
type distances []struct {
	count, sum float64
}

func (d *distances) add(distance float64) {
	bin := int(math.Log1p(distance) / distanceBin)
	if bin >= len(*d) {
		*d = append(*d, make(distances, bin+1-len(*d))...)
	}
	(*d)[bin].count++
	(*d)[bin].sum += distance
}

// fitStudent fits Student's t to the distances under a limit, by maximum likelihood. It
// returns the heaviest-tailed one that is within doubt of the likeliest.
func (d distances) fitStudent(limit float64) distuv.StudentsT {
	fits := make([]distuv.StudentsT, len(tailDFs))
	likelihoods := make([]float64, len(tailDFs))
	greatest := math.Inf(-1)
	scale := float64(leastScale)
	for k, df := range tailDFs {
		// The likeliest scale grows with the degrees of freedom, so each search goes on from the last.
		likelihoods[k] = d.logLikelihood(scale, df, limit)
		for scale < greatestScale {
			next := d.logLikelihood(scale*scaleStep, df, limit)
			if next <= likelihoods[k] {
				break
			}
			likelihoods[k] = next
			scale *= scaleStep
		}
		fits[k] = distuv.StudentsT{Sigma: scale, Nu: df}
		greatest = max(greatest, likelihoods[k])
	}
	chosen := 0
	for likelihoods[chosen] < greatest-doubt {
		chosen++
	}
	return fits[chosen]
}

// logLikelihood is that of the distances under a limit, given that they are.
func (d distances) logLikelihood(scale, df, limit float64) float64 {
	student := distuv.StudentsT{Sigma: scale, Nu: df}
	atCentre := student.LogProb(0) - math.Log(1-2*student.Survival(limit))
	sum := 0.0
	for _, bin := range d {
		if distance := bin.sum / bin.count; distance < limit { // An empty bin gives NaN.
			sum += bin.count * (atCentre - (df+1)/2*math.Log1p(distance*distance/(scale*scale*df)))
		}
	}
	return sum
}
