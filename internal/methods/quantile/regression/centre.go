package regression

import (
	"context"
	"math"
)

// centralOptimum sets the island's effects to the centre of its optimal set,
// which is the same whichever optimal flow was found. It reports false if the
// cells do not connect all the probes, since the set then has no bounds.
//
// With d(q, p) the most that b_p may exceed b_q by, b_p is the mean over q of
// (d(q, p) − d(p, q))/2, and a_s is the middle of its interval given b.
func (n *network) centralOptimum(ctx context.Context, is *island) bool {
	bounds := n.tightestBounds(ctx)
	b := resize(&is.probeEffects, n.probes)
	for p := range b {
		sum := 0.0
		for q, bound := range bounds[p*n.probes:][:n.probes] {
			if bound >= unreached/2 {
				return false
			}
			sum += float64(bound - bounds[q*n.probes+p])
		}
		b[p] = sum / float64(2*n.probes)
	}

	a := resize(&is.sampleEffects, n.samples)
	for s := range a {
		low, high := int64(math.MinInt64), int64(math.MaxInt64)
		for p, y := range n.withRoom[s*n.probes:][:n.probes] {
			low, high = max(low, y-int64(b[p])), min(high, n.withFlow[p*n.samples+s]-int64(b[p]))
		}
		a[s] = float64(low+high) / 2 * n.unit
	}
	for p := range b {
		b[p] *= n.unit
	}
	return true
}

// tightestBounds returns d(q, p) at [p × probes + q]. A sample's cells with flow
// lie on or above its fit and those with room on or below, which bounds
// b_p − b_q by y_p − y_q for each such pair; Floyd and Warshall's method chains them.
func (n *network) tightestBounds(ctx context.Context) []int64 {
	bounds := filled(&n.bounds, n.probes*n.probes, unreached)
	row := func(p int) []int64 { return bounds[p*n.probes:][:n.probes] }
	for p := range n.probes {
		direct := row(p)
		direct[p] = 0
		for s, above := range n.withFlow[p*n.samples:][:n.samples] {
			if above == blocked {
				continue
			}
			for q, below := range n.withRoom[s*n.probes:][:len(direct)] {
				direct[q] = min(direct[q], above-below)
			}
		}
	}
	for k := 0; k < n.probes && ctx.Err() == nil; k++ {
		onward := row(k)
		for p := range n.probes {
			chained := row(p)[:len(onward)]
			first := chained[k]
			for q, second := range onward {
				chained[q] = min(chained[q], first+second)
			}
		}
	}
	return bounds
}
