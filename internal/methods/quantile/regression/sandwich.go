package regression

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

// minBandwidth keeps rounding error from passing for a spread of the residuals.
const minBandwidth = 1e-9

// sandwich computes Powell's kernel standard errors of the sample effects, as
// quantreg's summary.rq(se = "ker"): the diagonal of τ(1 − τ) H⁻¹ XᵀX H⁻¹, where
// H = Xᵀ diag(f) X and f is a kernel's density at each residual.
//
// H is never formed. With D_s the total density of sample s and w_s its cells'
// shares of that, eliminating the samples leaves a graph Laplacian L on the probes.
// For v = L⁺ w_s, the variance of a_s over τ(1 − τ) is
//
//	Σ over the cells (t, p) of ([t = s]/D_s + w_t·v − v_p)².
//
// Matrices of samples and probes are held probe by probe, so that each step is
// one vector operation on all the samples.
type sandwich struct {
	samples, probes int

	density, share, solved []float64 // f, w and v
	total                  []float64 // D
	links                  []float64 // the lower triangle of −L, then of its factor
	pivots                 []float64
	residuals              []float64
	work, sums             []float64 // a value per sample
	gaps                   []gap

	stdErrors []float64
}

// gap is a missing cell.
type gap struct {
	sample, probe int
}

func (k *sandwich) probe(matrix []float64, p int) []float64 {
	return matrix[p*k.samples:][:k.samples]
}

func (k *sandwich) estimate(ctx context.Context, is *island, tau Tau) Status {
	k.samples = is.samples
	k.probes = is.probes
	h := k.bandwidth(is, tau)
	if !(h >= minBandwidth) {
		return NoSpread
	}
	k.weigh(h)
	k.factor(ctx)
	k.solve(ctx)

	// weigh left out the kernel's constant.
	scale := math.Sqrt(2*math.Pi*tau.Float()*(1-tau.Float())) * h
	stdErrors := resize(&k.stdErrors, k.samples)
	for s, variance := range k.variances(ctx, is) {
		// A pivot of zero has become an infinity or a NaN by now.
		stdErrors[s] = scale * math.Sqrt(variance)
		if !(stdErrors[s] > 0 && stdErrors[s] <= math.MaxFloat64) {
			return SingularDensity
		}
	}
	return OK
}

// bandwidth applies Hall and Sheather's rule. It leaves the residuals in density,
// with infinity for a missing cell.
func (k *sandwich) bandwidth(is *island, tau Tau) float64 {
	cells := resize(&k.density, k.samples*k.probes)
	residuals := resize(&k.residuals, is.cells)[:0]
	k.gaps = k.gaps[:0]
	var sum, squares float64
	for s, a := range is.sampleEffects {
		for p, y := range is.sample(s) {
			r := y - a - is.probeEffects[p]
			if math.IsNaN(r) {
				r = math.Inf(1)
				k.gaps = append(k.gaps, gap{s, p})
			} else {
				residuals = append(residuals, r)
				sum += r
				squares += r * r
			}
			cells[p*k.samples+s] = r
		}
	}
	n := float64(is.cells)
	sd := math.Sqrt((squares - sum*sum/n) / (n - 1))
	iqr := stats.Quantile(residuals, 0.75) - stats.Quantile(residuals, 0.25)

	const z975 = 1.959963984540054
	normal := distuv.UnitNormal
	q := tau.Float()
	z := normal.Quantile(q)
	height := normal.Prob(z)
	reach := math.Cbrt(z975 * z975 * 1.5 * height * height / (2*z*z + 1) / n)
	for q-reach < 0 || q+reach > 1 {
		reach /= 2
	}
	return (normal.Quantile(q+reach) - normal.Quantile(q-reach)) * min(sd, iqr/1.34)
}

// weigh turns the residuals into f, and derives D and w.
func (k *sandwich) weigh(h float64) {
	exponent := -0.5 / (h * h)
	for i, r := range k.density {
		k.density[i] = math.Exp(exponent * r * r)
	}
	filled(&k.total, k.samples, 0)
	for p := range k.probes {
		floats.Add(k.total, k.probe(k.density, p))
	}
	resize(&k.share, len(k.density))
	for p := range k.probes {
		floats.DivTo(k.probe(k.share, p), k.probe(k.density, p), k.total)
	}
}

// factor eliminates the probes from the last to the second. Each pivot is taken as
// the sum of its probe's remaining links, so nothing is ever subtracted, and a
// probe that hangs on by a tiny density keeps all its digits.
func (k *sandwich) factor(ctx context.Context) {
	resize(&k.links, k.probes*k.probes)
	pivots := resize(&k.pivots, k.probes)
	for p := 0; p < k.probes && ctx.Err() == nil; p++ {
		links := k.linksOf(p)
		for q := range links {
			links[q] = floats.Dot(k.probe(k.density, p), k.probe(k.share, q))
		}
	}
	for p := k.probes - 1; p > 0 && ctx.Err() == nil; p-- {
		links := k.linksOf(p)
		pivots[p] = floats.Sum(links)
		for q, link := range links {
			links[q] = link / pivots[p]
			floats.AddScaled(k.linksOf(q), link, links[:q])
		}
	}
}

// linksOf returns a probe's links to those before it.
func (k *sandwich) linksOf(p int) []float64 {
	return k.links[p*k.probes:][:p]
}

// solve finds every sample's v, which sums to zero as the probe effects do.
func (k *sandwich) solve(ctx context.Context) {
	k.solved = append(k.solved[:0], k.share...)
	floats.AddConst(-1/float64(k.probes), k.solved)
	for p := k.probes - 1; p > 0 && ctx.Err() == nil; p-- {
		for q, link := range k.linksOf(p) {
			floats.AddScaled(k.probe(k.solved, q), link, k.probe(k.solved, p))
		}
	}

	sums := filled(&k.sums, k.samples, 0)
	clear(k.probe(k.solved, 0))
	for p := 1; p < k.probes && ctx.Err() == nil; p++ {
		v := k.probe(k.solved, p)
		floats.Scale(1/k.pivots[p], v)
		for q, link := range k.linksOf(p) {
			floats.AddScaled(v, link, k.probe(k.solved, q))
		}
		floats.Add(sums, v)
	}
	for p := range k.probes {
		floats.AddScaled(k.probe(k.solved, p), -1/float64(k.probes), sums)
	}
}

// variances expands the square. With n_t cells in sample t, m_p on probe p, and g_t
// the sum of v over t's gaps, it is
//
//	n_s/D_s² + 2 (n_s w_s·v + g_s)/D_s + Σ_t (n_t w_t·v + 2 g_t) w_t·v + Σ_p m_p v_p².
func (k *sandwich) variances(ctx context.Context, is *island) []float64 {
	// The densities are spent, and their memory takes n_t w_t + 2 × [gap].
	weighted := k.density
	for p := range k.probes {
		for t, w := range k.probe(k.share, p) {
			weighted[p*k.samples+t] = float64(is.perSample[t]) * w
		}
	}
	variances := k.sums
	for s, total := range k.total {
		variances[s] = float64(is.perSample[s]) / total / total
	}
	for _, g := range k.gaps {
		cell := g.probe*k.samples + g.sample
		weighted[cell] = 2
		variances[g.sample] -= 2 * k.solved[cell] / k.total[g.sample] // The loop below counts it twice.
	}

	work := resize(&k.work, k.samples)
	for p := 0; p < k.probes && ctx.Err() == nil; p++ {
		v := k.probe(k.solved, p)
		share := k.probe(k.share, p)
		weight := k.probe(weighted, p)
		floats.ScaleTo(work, float64(is.perProbe[p])+floats.Dot(weight, share), v)
		for q := range p {
			forth := floats.Dot(weight, k.probe(k.share, q))
			back := forth
			if len(k.gaps) > 0 {
				back = floats.Dot(k.probe(weighted, q), share)
			}
			floats.AddScaled(work, forth+back, k.probe(k.solved, q))
		}
		for s := range variances {
			variances[s] += v[s] * (work[s] + 2*weight[s]/k.total[s])
		}
	}
	return variances
}
