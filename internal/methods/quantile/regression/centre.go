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
		for q, bound := range n.row(bounds, p) {
			if bound >= unreached/2 {
				return false
			}
			sum += float64(bound - bounds[q*n.probes+p])
		}
		centre := sum / float64(2*n.probes)
		n.b[p] = int64(centre)
		b[p] = centre * n.unit
	}

	// A sample's fit lies on or below its cells with flow, and on or above those with room.
	ceilings := filled(&n.ceilings, n.samples, math.MaxInt64)
	for p, carriers := range n.carriers {
		for _, s := range carriers {
			ceilings[s] = min(ceilings[s], n.y[s*n.probes+p]-n.b[p])
		}
	}
	a := resize(&is.sampleEffects, n.samples)
	for s, ceiling := range ceilings {
		floor := int64(math.MinInt64)
		for p, y := range n.row(n.withRoom, s) {
			floor = max(floor, y-n.b[p])
		}
		a[s] = float64(floor+ceiling) / 2 * n.unit
	}
	return true
}

// tightestBounds turns the losses into d(q, p), at [p × probes + q]. The loss from p to q
// bounds b_p − b_q, and Floyd and Warshall's method chains such bounds.
func (n *network) tightestBounds(ctx context.Context) []int64 {
	bounds := n.losses
	for p := range n.probes {
		bounds[p*n.probes+p] = 0
	}
	for k := 0; k < n.probes && ctx.Err() == nil; k++ {
		onward := n.row(bounds, k)
		for p := range n.probes {
			chained := n.row(bounds, p)[:len(onward)]
			first := chained[k]
			for q, second := range onward {
				chained[q] = min(chained[q], first+second)
			}
		}
	}
	return bounds
}
