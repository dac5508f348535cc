package linmod

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"dmh/internal/stats"
)

const (
	// quickStudentDF is the least df at which [stats.StudentT] uses its quick series.
	quickStudentDF = 30

	// chiSquaredDF is the denominator's df beyond which F is a scaled χ² for every purpose.
	chiSquaredDF = 1e9
)

// FTail is the upper tail of an F distribution, prepared for many p-values.
//
// The tail is the incomplete beta function Iₓ(a, b), with a and b half the denominator's and the
// numerator's df, and x = a / (a + bF). Its continued fraction is slow, so this starts from
// Iₓ(a, 1) = xᵃ, or from Iₓ(a, ½), which is Student's tail, and steps b up by one at a time
// (Abramowitz and Stegun 26.5.16). Every term is positive, so small p-values keep their digits.
type FTail struct {
	a, b    float64
	student stats.StudentT // with 2(a + lift) degrees of freedom
	lift    int
	perBeta float64 // 1 / B(a, ½)
}

// NewFTail returns the tail of F with the given degrees of freedom. With 1 in the numerator,
// it gives the two-sided p-value of t from t².
func NewFTail(numeratorDF int, denominatorDF float64) FTail {
	d := FTail{a: denominatorDF / 2, b: float64(numeratorDF) / 2}
	if denominatorDF > 0 && denominatorDF <= chiSquaredDF {
		d.lift = int(math.Ceil(max(quickStudentDF/2-d.a, 0)))
		d.student = stats.NewStudentT(2 * (d.a + float64(d.lift)))
		d.perBeta = math.Exp(-mathext.Lbeta(d.a, 0.5))
	}
	return d
}

// PValue returns the chance of exceeding f. It is NaN if f is, or without degrees of freedom.
func (d FTail) PValue(f float64) float64 {
	switch {
	case math.IsNaN(f) || d.a == 0:
		return math.NaN()
	case math.IsInf(f, 1):
		return 0
	case 2*d.a > chiSquaredDF:
		return mathext.GammaIncRegComp(d.b, d.b*f)
	}
	odds := d.b * f / d.a // (1 − x) / x
	if d.b == 0.5 && d.lift == 0 {
		return d.student.PValue(math.Sqrt(f))
	}
	complement := odds / (1 + odds)
	power := math.Exp(-d.a * math.Log1p(odds))

	// step is Iₓ(a, b+1) − Iₓ(a, b), which is xᵃ(1 − x)ᵇ / (b B(a, b)).
	b := 1.0
	tail := power
	step := d.a * power * complement
	if d.b != math.Trunc(d.b) {
		density := power * math.Sqrt(complement) * d.perBeta
		b = 0.5
		tail = d.studentTail(odds, density)
		step = density / b
	}
	for ; b < d.b; b++ {
		tail += step
		step *= complement * (d.a + b) / (b + 1)
	}
	return min(tail, 1)
}

// studentTail returns Iₓ(a, ½) by stepping a up, likewise, to where Student's tail is quick.
func (d FTail) studentTail(odds, density float64) float64 {
	x := 1 / (1 + odds)
	a := d.a
	tail := 0.0
	step := density / a
	for range d.lift {
		tail += step
		step *= x * (a + 0.5) / (a + 1)
		a++
	}
	return tail + d.student.PValue(math.Sqrt(2*a*odds))
}
