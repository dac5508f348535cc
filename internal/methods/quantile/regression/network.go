package regression

import (
	"context"
	"math"
)

const (
	// ratioBits is the precision to which an island's ratios are held, relative to
	// the largest. It leaves room to add up a path through MaxProbes probes.
	ratioBits = 44

	// unreached exceeds the length of any path, and blocked puts an arc beyond it.
	unreached = 1 << 59
	blocked   = 1 << 61
)

// network solves the dual of an island's regression, a transport problem. Each
// cell carries a flow from 0 to tauOne; each sample and each probe must carry
// 1 − τ of what its cells can; and the sum of ratio × flow is to be greatest.
//
// The effects are its potentials. Throughout, a cell with flow has a residual
// y − a − b ≥ 0 and a cell with room has one ≤ 0, so the flow is optimal as soon
// as every probe is in balance. All of it is in integers, where ties stay ties.
type network struct {
	samples, probes int

	// unit is the ratio that 1 stands for. It is negative for a lower quantile,
	// which is solved as the upper one of the negated ratios: few cells then have flow.
	unit float64

	y    []int64 // sample by sample; −blocked where missing
	flow []Tau   // sample by sample

	// These repeat y for the cells that a path may use, and block the others.
	withRoom []int64 // sample by sample
	withFlow []int64 // probe by probe

	a, b   []int64
	excess []int64 // each probe's flow beyond its due

	search search
	bounds []int64
}

func (n *network) solve(ctx context.Context, is *island, tau Tau) {
	n.load(is, tau.Sign())
	share := min(tau, tauOne-tau)
	for p, cells := range is.perProbe {
		n.excess[p] = -int64(share) * int64(cells)
	}
	for s, cells := range is.perSample {
		n.fill(s, share*Tau(cells))
	}
	for p := range n.excess {
		for n.excess[p] > 0 && ctx.Err() == nil {
			n.augment(p, n.shortestPath(p))
		}
	}
}

// load starts each probe's effect at its mean distance from the samples' means.
func (n *network) load(is *island, sign float64) {
	n.samples, n.probes = is.samples, is.probes
	_, exponent := math.Frexp(is.largest)
	n.unit = math.Ldexp(sign, max(exponent, -ratioBits)-ratioBits)

	size := n.samples * n.probes
	resize(&n.y, size)
	filled(&n.flow, size, 0)
	filled(&n.withFlow, size, blocked)
	resize(&n.a, n.samples)
	resize(&n.excess, n.probes)
	b, perUnit := filled(&n.b, n.probes, 0), 1/n.unit

	for s := range n.samples {
		y, sum := n.y[s*n.probes:][:n.probes], int64(0)
		for p, v := range is.sample(s) {
			if y[p] = -blocked; !math.IsNaN(v) {
				y[p] = int64(v * perUnit)
				sum += y[p]
			}
		}
		mean := sum / int64(is.perSample[s])
		for p, v := range y {
			if v != -blocked {
				b[p] += v - mean
			}
		}
	}
	for p, cells := range is.perProbe {
		b[p] /= int64(cells)
	}
	n.withRoom = append(n.withRoom[:0], n.y...)
}

// fill gives a sample its due, from its highest cell down.
func (n *network) fill(s int, due Tau) {
	withRoom := n.withRoom[s*n.probes:][:n.probes]
	for b := n.b[:len(withRoom)]; due > 0; due -= tauOne {
		top, height := 0, int64(-unreached)
		for p, y := range withRoom {
			if y-b[p] > height {
				top, height = p, y-b[p]
			}
		}
		n.a[s] = height
		n.add(s, top, min(due, tauOne))
	}
}

// add changes the flow of a cell.
func (n *network) add(s, p int, amount Tau) {
	cell := s*n.probes + p
	n.flow[cell] += amount
	n.excess[p] += int64(amount)

	withRoom, withFlow := n.y[cell], n.y[cell]
	if n.flow[cell] == tauOne {
		withRoom = -blocked
	}
	if n.flow[cell] == 0 {
		withFlow = blocked
	}
	n.withRoom[cell], n.withFlow[p*n.samples+s] = withRoom, withFlow
}

// augment moves all the flow that it can along the latest shortest path.
func (n *network) augment(source, sink int) {
	amount := Tau(min(n.excess[source], -n.excess[sink], int64(tauOne)))
	for q := sink; q != source; {
		s := n.search.viaSample[q]
		p := n.search.viaProbe[s]
		amount, q = min(amount, n.flow[s*n.probes+p], tauOne-n.flow[s*n.probes+q]), p
	}
	for q := sink; q != source; {
		s := n.search.viaSample[q]
		p := n.search.viaProbe[s]
		n.add(s, q, amount)
		n.add(s, p, -amount)
		q = p
	}
}
