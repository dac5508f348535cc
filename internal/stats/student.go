package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Within these bounds the series in [StudentT.PValue] is good to 1e-10, relative.
const (
	seriesMinDF  = 30
	seriesMaxLog = 0.5
)

// sinhSeries holds the coefficients of s⁰, s², s⁴, … in (sinh(s/2) / (s/2))^(−1/2).
var sinhSeries = [...]float64{1, -1.0 / 48, 1.0 / 2560, -61.0 / 7741440, 1261.0 / 7431782400}

// StudentT is Student's t distribution, prepared for many tail probabilities.
type StudentT struct {
	df    float64
	scale float64 // 1 / (√(df/2 − ¼) · B(df/2, ½))
}

// NewStudentT returns the distribution with df degrees of freedom.
func NewStudentT(df float64) StudentT {
	return StudentT{df: df, scale: math.Exp(-mathext.Lbeta(df/2, 0.5)) / math.Sqrt(df/2-0.25)}
}

// PValue returns the two-sided p-value of t.
//
// With k = df/2 − ¼, that is the integral of e^(−ks) (2 sinh(s/2))^(−1/2) / B(df/2, ½)
// from log(1 + t²/df) up. Expanding the sinh gives incomplete gamma functions,
// which take a fraction of the time of the incomplete beta's continued fraction.
func (d StudentT) PValue(t float64) float64 {
	from := math.Log1p(t * t / d.df)
	if d.df < seriesMinDF || from > seriesMaxLog {
		if t*t < 1 { // Here df/(df + t²) would lose the digits of t.
			return 1 - mathext.RegIncBeta(0.5, d.df/2, t*t/(d.df+t*t))
		}
		return mathext.RegIncBeta(d.df/2, 0.5, d.df/(d.df+t*t))
	}

	// gamma is Γ(j + ½, u) / kʲ, and edge is u^(j+½) e^(−u) / kʲ, for j = 0, 1, ….
	k := d.df/2 - 0.25
	u := k * from
	perK := 1 / k
	gamma := math.SqrtPi * math.Erfc(math.Sqrt(u))
	edge := math.Sqrt(u) * math.Exp(-u)
	sum := 0.0
	order := 0.5
	for _, coefficient := range sinhSeries {
		sum += coefficient * gamma
		gamma = ((order+1)*(order*gamma+edge)*perK + edge*from) * perK
		edge = edge * from * from
		order += 2
	}
	return min(sum*d.scale, 1)
}
