package stats

import (
	"math"
	"slices"
	"sort"
)

const (
	// blockSize balances the blocks in a window against the points at its edges.
	blockSize = 512

	// The tricube is of degree 9 on either side of zero, and a line's sums add 2.
	powers = 12
)

// moments holds Σ w dᵏ and Σ w y dᵏ over a block of points, with w the weight and
// d the distance from its first point. They give the block's part of any local
// fit exactly, so that most points are visited once and not once for each fit.
type moments struct {
	plain, timesY [powers]float64
}

func appendMoments(blocks []moments, points []lowessPoint) []moments {
	for block := range slices.Chunk(points, blockSize) {
		var m moments
		// Four powers at a time fit in registers.
		for k := 0; k < powers; k += 4 {
			var p0, p1, p2, p3, y0, y1, y2, y3 float64
			for _, p := range block {
				d := p.x - block[0].x
				w := p.weight
				for range k / 4 {
					w *= d * d * (d * d)
				}
				w1 := w * d
				w2 := w * (d * d)
				w3 := w * d * (d * d)
				p0 += w
				p1 += w1
				p2 += w2
				p3 += w3
				y0 += w * p.y
				y1 += w1 * p.y
				y2 += w2 * p.y
				y3 += w3 * p.y
			}
			copy(m.plain[k:], []float64{p0, p1, p2, p3})
			copy(m.timesY[k:], []float64{y0, y1, y2, y3})
		}
		blocks = append(blocks, m)
	}
	return blocks
}

// window gathers the sums of one local fit. u is a point's distance from the
// centre as a share of the reach, and its weight is multiplied by (1 − |u|³)³.
type window struct {
	centre, perReach float64
	w, u, uu, y, uy  float64
}

func (s *window) addPoints(points []lowessPoint) {
	for _, p := range points {
		u := (p.x - s.centre) * s.perReach
		cube := 1 - math.Abs(u*u*u)
		w := cube * cube * cube * p.weight
		s.w += w
		s.u += w * u
		s.uu += w * u * u
		s.y += w * p.y
		s.uy += w * u * p.y
	}
}

// addBlock adds a block that starts at x, and lies on one side of the centre.
func (s *window) addBlock(m moments, x float64) {
	// Scaling and Taylor's shift turn the powers of d into those of u.
	scale := 1.0
	for k := 1; k < powers; k++ {
		scale *= s.perReach
		m.plain[k] *= scale
		m.timesY[k] *= scale
	}
	start := (x - s.centre) * s.perReach
	for from := 1; from < powers; from++ {
		for k := powers - 1; k >= from; k-- {
			m.plain[k] += start * m.plain[k-1]
			m.timesY[k] += start * m.timesY[k-1]
		}
	}
	side := math.Copysign(1, start)
	tricube := func(u []float64) float64 { return u[0] + 3*u[6] - side*(3*u[3]+u[9]) }
	s.w += tricube(m.plain[:])
	s.u += tricube(m.plain[1:])
	s.uu += tricube(m.plain[2:])
	s.y += tricube(m.timesY[:])
	s.uy += tricube(m.timesY[1:])
}

// fitLocally returns the height at a point of the weighted line through those
// within reach of it.
func (l *Lowess) fitLocally(at lowessPoint, reach, width float64) float64 {
	points := l.points
	from := sort.Search(len(points), func(i int) bool { return at.x-points[i].x <= nearOne*reach })
	to := sort.Search(len(points), func(i int) bool { return points[i].x-at.x > nearOne*reach })

	s := window{centre: at.x}
	if reach > 0 {
		s.perReach = 1 / reach
	}
	for from < to {
		part := points[from:min(to, (from/blockSize+1)*blockSize)]
		if len(part) == blockSize && (part[0].x > at.x || part[blockSize-1].x < at.x) {
			s.addBlock(l.blocks[from/blockSize], part[0].x)
		} else {
			s.addPoints(part)
		}
		from += len(part)
	}
	if s.w <= 0 {
		return at.y
	}
	meanU := s.u / s.w
	meanY := s.y / s.w
	variance := s.uu/s.w - meanU*meanU
	if !(math.Sqrt(variance)*reach > nearZero*width) {
		return meanY
	}
	return meanY - meanU*(s.uy/s.w-meanU*meanY)/variance
}
