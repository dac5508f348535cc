package stats

import (
	"math"
	"slices"
	"sort"
)

// The settings of limma's within-array loess normalisation.
const (
	lowessSpan   = 0.3  // share of the points in each local fit
	lowessRefits = 3    // with weights that discount outliers
	lowessDelta  = 0.01 // share of x's range over which the curve is interpolated
)

// Cleveland's program rounds distances within these shares of its bandwidths to
// zero and to the whole, and fits a constant to points spread over less than
// nearZero of x's range.
const (
	nearZero = 0.001
	nearOne  = 0.999
)

// Lowess smooths y on x by robust locally weighted regression (Cleveland, JASA
// 1979), with the settings of limma's loessFit. It reuses its memory from one
// call to the next.
type Lowess struct {
	points    []lowessPoint // sorted by x
	sorter    Sorter
	blocks    []moments
	fitted    []float64
	residuals []float64
}

type lowessPoint struct {
	x, y, weight float64
}

// Detrend replaces each y by its residual from the curve. Points whose y is NaN
// take no part.
func (l *Lowess) Detrend(x, y []float64) {
	l.residuals = l.residuals[:0]
	for row := range x {
		l.residuals = append(l.residuals, x[row]+0*y[row]) // NaN where y is
	}
	sorted := l.sorter.Sort(l.residuals)
	l.points = slices.Grow(l.points[:0], len(sorted))
	for _, point := range sorted {
		l.points = append(l.points, lowessPoint{x: point.Value, y: y[point.Row], weight: 1})
	}
	if len(l.points) == 0 {
		return
	}
	l.fitted = slices.Grow(l.fitted[:0], len(l.points))[:len(l.points)]
	l.smooth()
	for refit := 0; refit < lowessRefits && l.reweigh(); refit++ {
		l.smooth()
	}
	for i, point := range sorted {
		y[point.Row] -= l.fitted[i]
	}
}

// smooth fits a line at points up to delta apart, and joins the fits.
func (l *Lowess) smooth() {
	points := l.points
	n := len(points)
	neighbours := min(max(int(lowessSpan*float64(n)+1e-7), 2), n)
	l.blocks = appendMoments(l.blocks[:0], points)
	width := points[n-1].x - points[0].x
	firstAbove := func(x float64) int { return sort.Search(n, func(i int) bool { return points[i].x > x }) }

	done := 0 // the points that have their fit
	at := 0   // the point of the next local fit
	for done < n {
		x := points[at].x
		left := sort.Search(n-neighbours, func(i int) bool { return x-points[i].x <= points[i+neighbours].x-x })
		fit := l.fitLocally(points[at], max(x-points[left].x, points[left+neighbours-1].x-x), width)

		from := max(done-1, 0)
		slope := (fit - l.fitted[from]) / (x - points[from].x)
		for ; done < n && points[done].x < x; done++ {
			l.fitted[done] = l.fitted[from] + slope*(points[done].x-points[from].x)
		}
		for ; done < n && points[done].x == x; done++ {
			l.fitted[done] = fit
		}
		at = max(done, firstAbove(x+lowessDelta*width)-1)
	}
}

// reweigh gives each point the biweight of its residual. It reports false if
// most residuals are zero, which leaves no scale to judge the others by.
func (l *Lowess) reweigh() bool {
	l.residuals = l.residuals[:0]
	total := 0.0
	for i, p := range l.points {
		size := math.Abs(p.y - l.fitted[i])
		l.residuals = append(l.residuals, size)
		total += size
	}
	limit := 6 * Median(l.residuals)
	if limit <= 1e-7*total/float64(len(l.points)) {
		return false
	}
	for i := range l.points {
		p := &l.points[i]
		switch share := math.Abs(p.y-l.fitted[i]) / limit; {
		case share <= nearZero:
			p.weight = 1
		case share <= nearOne:
			p.weight = (1 - share*share) * (1 - share*share)
		default:
			p.weight = 0
		}
	}
	return true
}
