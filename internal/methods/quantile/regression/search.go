package regression

import "dmh/internal/stats"

// search is the state of Dijkstra's algorithm. A path leaves a probe by a cell
// with flow, and that cell's sample by a cell with room; its length is the sum of
// the sizes of their residuals.
//
// Its inner loops are functions that are not inlined, which keeps them in registers.
type search struct {
	toProbe, toSample   []int64 // distances
	viaSample, viaProbe []int   // the step before each probe, and before each sample
	found               []int   // the samples that the latest scan reached sooner

	// handicaps break ties in favour of a probe that lacks flow, where the search
	// ends, and block those that have been scanned.
	handicaps []int64
}

// shortestPath returns the nearest probe that lacks flow, and moves the effects so
// that every cell on the way to it has a residual of zero.
func (n *network) shortestPath(source int) int {
	toProbe, toSample := filled(&n.search.toProbe, n.probes, unreached), filled(&n.search.toSample, n.samples, unreached)
	resize(&n.search.viaSample, n.probes)
	resize(&n.search.viaProbe, n.samples)
	resize(&n.search.found, n.samples)
	handicaps := resize(&n.search.handicaps, n.probes)
	for p, excess := range n.excess {
		handicaps[p] = int64(stats.Indicator(excess >= 0))
	}

	nearest := source
	for toProbe[source] = 0; handicaps[nearest] != 0; nearest = nearestOf(toProbe, handicaps) {
		handicaps[nearest] = blocked
		n.scan(nearest)
	}
	length := toProbe[nearest]
	for p, distance := range toProbe {
		n.b[p] += max(length-distance, 0)
	}
	for s, distance := range toSample {
		n.a[s] -= max(length-distance, 0)
	}
	return nearest
}

//go:noinline
func nearestOf(distances, handicaps []int64) int {
	nearest, least := 0, int64(blocked)
	for p, handicap := range handicaps[:len(distances)] {
		if key := 2*distances[p] + handicap; key < least {
			nearest, least = p, key
		}
	}
	return nearest
}

// scan tries every step from a probe, through a sample, to another probe.
func (n *network) scan(p int) {
	search, cells := &n.search, n.withFlow[p*n.samples:]
	start := search.toProbe[p] - n.b[p]
	for _, s := range search.nearer(cells, n.a, start) {
		search.toSample[s], search.viaProbe[s] = start+cells[s]-n.a[s], p
		search.relax(n.withRoom[s*n.probes:], n.b, start+cells[s], s)
	}
}

// nearer lists the samples to which a probe's cells shorten the way.
//
//go:noinline
func (s *search) nearer(cells, a []int64, start int64) []int {
	toSample, found, count := s.toSample, s.found, 0
	cells, a = cells[:len(toSample)], a[:len(toSample)]
	for i, known := range toSample {
		found[count] = i
		count += stats.Indicator(start+cells[i]-a[i] < known)
	}
	return found[:count]
}

// relax shortens the ways to probes by the cells of a sample. Always storing
// spares it a branch.
//
//go:noinline
func (s *search) relax(cells, b []int64, reached int64, sample int) {
	toProbe := s.toProbe
	cells, b, viaSample := cells[:len(toProbe)], b[:len(toProbe)], s.viaSample[:len(toProbe)]
	for q, best := range toProbe {
		via := viaSample[q]
		if distance := reached + b[q] - cells[q]; distance < best {
			best, via = distance, sample
		}
		toProbe[q], viaSample[q] = best, via
	}
}
