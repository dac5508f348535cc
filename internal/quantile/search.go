package quantile

import "dmh/internal/stats"

// search is the state of Dijkstra's algorithm. A path leaves a probe by a cell
// with flow, and that cell's sample by a cell with room; its length is the sum of
// the sizes of their residuals.
type search struct {
	toProbe, toSample   []int64 // distances
	viaSample, viaProbe []int   // the step before each probe, and before each sample
	found []int // the samples that the latest scan reached sooner
	settled             []int64 // per probe: blocked once its distance is final, else 0
}

// shortestPath returns the nearest probe that lacks flow, and moves the effects so
// that every cell on the way to it has a residual of zero.
func (n *network) shortestPath(source int) int {
	toProbe, toSample := filled(&n.search.toProbe, n.probes, unreached), filled(&n.search.toSample, n.samples, unreached)
	settled := filled(&n.search.settled, n.probes, 0)
	resize(&n.search.viaSample, n.probes)
	resize(&n.search.viaProbe, n.samples)
	resize(&n.search.found, n.samples)

	nearest, length, limit := source, int64(0), int64(unreached)
	for toProbe[source] = 0; n.excess[nearest] >= 0; {
		settled[nearest] = blocked
		limit = n.scan(nearest, limit)
		nearest, length = nearestOf(toProbe, settled)
	}
	for p, distance := range toProbe {
		n.b[p] += max(length-distance, 0)
	}
	for s, distance := range toSample {
		n.a[s] -= max(length-distance, 0)
	}
	return nearest
}

// nearestOf returns the unsettled probe with the least distance.
func nearestOf(distances, settled []int64) (nearest int, length int64) {
	length, settled = unreached, settled[:len(distances)]
	for p, distance := range distances {
		if distance += settled[p]; distance < length {
			nearest, length = p, distance
		}
	}
	return nearest, length
}

// scan tries every step from a probe, through a sample, to another probe. It skips
// those beyond limit, the distance of a known probe that lacks flow, and returns
// the new limit.
func (n *network) scan(p int, limit int64) int64 {
	search := &n.search
	start := search.toProbe[p] - n.b[p]
	for _, s := range search.nearer(n.withFlow[p*n.samples:], n.a, start, limit) {
		reached := start + n.withFlow[p*n.samples+s]
		search.toSample[s], search.viaProbe[s] = reached-n.a[s], p
		search.relax(n.withRoom[s*n.probes:], n.b, reached, s)
	}
	for q, distance := range search.toProbe {
		if n.excess[q] >= 0 {
			distance = unreached
		}
		limit = min(limit, distance)
	}
	return limit
}

// nearer lists the samples to which a probe's cells shorten the way.
//
//go:noinline
func (s *search) nearer(cells, a []int64, start, limit int64) []int {
	toSample, count := s.toSample, 0
	cells, a = cells[:len(toSample)], a[:len(toSample)]
	for i, known := range toSample {
		s.found[count] = i
		count += stats.Indicator(start+cells[i]-a[i] < min(known, limit))
	}
	return s.found[:count]
}

// relax shortens the ways to probes by the cells of a sample. On its own it keeps
// its loop in registers, and always storing spares it a branch.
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

