package regression

import "dmh/internal/stats"

// search is the state of Dijkstra's algorithm on the probes. The length of a step from p
// to q is its loss less b_p − b_q, which is never negative.
//
// Its inner loops are functions that are not inlined, which keeps them in registers.
type search struct {
	distances []int64
	previous  []int // the probe before each on the way to it
	path      []step

	// handicaps break ties in favour of a probe that lacks flow, where the search
	// ends, and block those that have been left.
	handicaps []int64
}

// step moves flow between two cells of a sample.
type step struct {
	sample, from, to int
}

// shortestPath returns the nearest probe that lacks flow, and moves the effects so
// that every step on the way to it has a length of zero.
func (n *network) shortestPath(source int) int {
	distances := resize(&n.search.distances, n.probes)
	handicaps := resize(&n.search.handicaps, n.probes)
	resize(&n.search.previous, n.probes)
	for p, excess := range n.excess {
		distances[p] = unreached
		handicaps[p] = int64(stats.Indicator(excess >= 0))
	}

	nearest := source
	distances[source] = 0
	for handicaps[nearest] != 0 {
		handicaps[nearest] = blocked
		n.search.relax(n.row(n.losses, nearest), n.b, nearest)
		nearest = nearestOf(distances, handicaps)
	}
	length := distances[nearest]
	for p, distance := range distances {
		n.b[p] += max(length-distance, 0)
	}
	return nearest
}

// relax shortens the ways to probes by the steps from one. Always storing spares it a branch.
//
//go:noinline
func (s *search) relax(losses, b []int64, from int) {
	distances := s.distances
	losses = losses[:len(distances)]
	b = b[:len(distances)]
	previous := s.previous[:len(distances)]
	start := distances[from] - b[from]
	for to, best := range distances {
		via := previous[to]
		if distance := start + losses[to] + b[to]; distance < best {
			best = distance
			via = from
		}
		distances[to] = best
		previous[to] = via
	}
}

//go:noinline
func nearestOf(distances, handicaps []int64) int {
	nearest := 0
	least := int64(blocked)
	for p, handicap := range handicaps[:len(distances)] {
		if key := 2*distances[p] + handicap; key < least {
			nearest = p
			least = key
		}
	}
	return nearest
}

// highest returns the probe at which y − b is greatest.
//
//go:noinline
func highest(y, b []int64) int {
	top := 0
	greatest := int64(-unreached)
	for p, effect := range b[:len(y)] {
		if height := y[p] - effect; height > greatest {
			top = p
			greatest = height
		}
	}
	return top
}
