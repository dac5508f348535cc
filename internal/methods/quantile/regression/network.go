package regression

import (
	"context"
	"math"
	"slices"
)

const (
	// ratioBits is the precision to which an island's ratios are held, relative to
	// the largest. It leaves room to add up a path through MaxProbes probes.
	ratioBits = 44

	// unreached exceeds the length of any path, and blocked puts a cell beyond it.
	unreached = 1 << 59
	blocked   = 1 << 61
)

// network solves the dual of an island's regression, a transport problem. Each
// cell carries a flow from 0 to tauOne; each sample and each probe must carry
// 1 − τ of what its cells can; and the sum of ratio × flow is to be greatest.
//
// Every sample carries its due from the start, and flow then moves between its cells
// until the probes carry theirs. Throughout, no cell with flow has a lower y − b than
// a cell of its sample with room, so the flow is optimal as soon as every probe is in
// balance. All of it is in integers, where ties stay ties.
type network struct {
	samples, probes int

	// unit is the ratio that 1 stands for. It is negative for a lower quantile,
	// which is solved as the upper one of the negated ratios: few cells then have flow.
	unit float64

	y        []int64 // sample by sample; −blocked where missing
	withRoom []int64 // y again, but −blocked where a cell is full
	flow     []Tau   // sample by sample
	carriers [][]int // for each probe, the samples whose cell has flow

	b      []int64 // the probes' effects
	excess []int64 // each probe's flow beyond its due

	// losses has, at [p × probes + q], the least y_p − y_q among the samples that can move
	// flow from probe p to probe q, or unreached if none can. It does not depend on the
	// effects, so it changes only where a cell fills or empties.
	losses []int64

	search   search
	ceilings []int64 // of the samples' effects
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
	resize(&n.losses, n.probes*n.probes)
	for p := range n.probes {
		n.findLosses(p)
	}
	for p := range n.excess {
		for n.excess[p] > 0 && ctx.Err() == nil {
			n.augment(p, n.shortestPath(p))
		}
	}
}

// row returns one row of a matrix that has a column for each probe.
func (n *network) row(matrix []int64, i int) []int64 {
	return matrix[i*n.probes:][:n.probes]
}

// load starts each probe's effect at its mean distance from the samples' means.
func (n *network) load(is *island, sign float64) {
	n.samples = is.samples
	n.probes = is.probes
	_, exponent := math.Frexp(is.largest)
	n.unit = math.Ldexp(sign, max(exponent, -ratioBits)-ratioBits)

	size := n.samples * n.probes
	resize(&n.y, size)
	clear(resize(&n.flow, size))
	resize(&n.excess, n.probes)
	for p := range resize(&n.carriers, n.probes) {
		n.carriers[p] = n.carriers[p][:0]
	}

	b := filled(&n.b, n.probes, 0)
	perUnit := 1 / n.unit
	for s := range n.samples {
		y := n.row(n.y, s)
		var sum int64
		for p, v := range is.sample(s) {
			if math.IsNaN(v) {
				y[p] = -blocked
				continue
			}
			y[p] = int64(v * perUnit)
			sum += y[p]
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
	withRoom := n.row(n.withRoom, s)
	for ; due > 0; due -= tauOne {
		top := highest(withRoom, n.b)
		amount := min(due, tauOne)
		n.flow[s*n.probes+top] = amount
		n.excess[top] += int64(amount)
		n.carriers[top] = append(n.carriers[top], s)
		if amount == tauOne {
			withRoom[top] = -blocked
		}
	}
}

// augment moves all the flow that it can along the latest shortest path.
func (n *network) augment(source, sink int) {
	amount := Tau(min(n.excess[source], -n.excess[sink], int64(tauOne)))
	path := n.search.path[:0]
	for to := sink; to != source; to = n.search.previous[to] {
		from := n.search.previous[to]
		s := n.cheapestCarrier(from, to)
		amount = min(amount, n.flow[s*n.probes+from], tauOne-n.flow[s*n.probes+to])
		path = append(path, step{sample: s, from: from, to: to})
	}
	for _, step := range path {
		n.withdraw(step.sample, step.from, amount)
		n.deposit(step.sample, step.to, amount)
	}
	n.excess[source] -= int64(amount)
	n.excess[sink] += int64(amount)
	n.search.path = path
}

// cheapestCarrier returns a sample that has the least loss from one probe to another.
func (n *network) cheapestCarrier(from, to int) int {
	loss := n.losses[from*n.probes+to]
	carriers := n.carriers[from]
	i := 0
	for n.y[carriers[i]*n.probes+from]-n.withRoom[carriers[i]*n.probes+to] != loss {
		i++
	}
	return carriers[i]
}

// withdraw takes flow from a cell.
func (n *network) withdraw(s, p int, amount Tau) {
	y := n.row(n.y, s)
	flow := n.flow[s*n.probes:][:len(y)]
	if flow[p] == tauOne {
		n.withRoom[s*n.probes+p] = y[p]
		for from, carried := range flow {
			if carried > 0 {
				n.losses[from*n.probes+p] = min(n.losses[from*n.probes+p], y[from]-y[p])
			}
		}
	}
	flow[p] -= amount
	if flow[p] == 0 {
		carriers := n.carriers[p]
		last := len(carriers) - 1
		carriers[slices.Index(carriers, s)] = carriers[last]
		n.carriers[p] = carriers[:last]
		n.findLosses(p)
	}
}

// deposit adds flow to a cell.
func (n *network) deposit(s, p int, amount Tau) {
	y := n.row(n.y, s)
	flow := n.flow[s*n.probes:][:len(y)]
	if flow[p] == 0 {
		n.carriers[p] = append(n.carriers[p], s)
		lower(n.row(n.losses, p), y[p], n.row(n.withRoom, s))
	}
	flow[p] += amount
	if flow[p] == tauOne {
		n.withRoom[s*n.probes+p] = -blocked
		for from, carried := range flow {
			if carried > 0 && n.losses[from*n.probes+p] == y[from]-y[p] {
				n.findLoss(from, p)
			}
		}
	}
}

// findLosses works out the losses from a probe to all the others.
func (n *network) findLosses(from int) {
	losses := n.row(n.losses, from)
	for to := range losses {
		losses[to] = unreached
	}
	for _, s := range n.carriers[from] {
		lower(losses, n.y[s*n.probes+from], n.row(n.withRoom, s))
	}
}

func (n *network) findLoss(from, to int) {
	loss := int64(unreached)
	for _, s := range n.carriers[from] {
		loss = min(loss, n.y[s*n.probes+from]-n.withRoom[s*n.probes+to])
	}
	n.losses[from*n.probes+to] = loss
}

// lower brings each bound down to height − below, if that is less.
func lower(bounds []int64, height int64, below []int64) {
	below = below[:len(bounds)]
	for i, bound := range bounds {
		bounds[i] = min(bound, height-below[i])
	}
}
