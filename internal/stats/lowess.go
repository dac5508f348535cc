package stats

import (
	"cmp"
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
	rows      []int32       // where each came from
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
	l.sort(x, y)
	if len(l.points) == 0 {
		return
	}
	l.fitted = slices.Grow(l.fitted[:0], len(l.points))[:len(l.points)]
	l.smooth()
	for refit := 0; refit < lowessRefits && l.reweigh(); refit++ {
		l.smooth()
	}
	for i, row := range l.rows {
		y[row] -= l.fitted[i]
	}
}

// sort deals the points into buckets of x first, which leaves little to compare.
func (l *Lowess) sort(x, y []float64) {
	low, high, n := math.Inf(1), math.Inf(-1), 0
	for row, v := range y {
		if !math.IsNaN(v) {
			low, high, n = min(low, x[row]), max(high, x[row]), n+1
		}
	}
	ends := make([]int32, n/2+2)
	scale := float64(len(ends)-2) / max(high-low, 1e-300)
	bucket := func(row int) int { return int((x[row] - low) * scale) }
	for row, v := range y {
		if !math.IsNaN(v) {
			ends[bucket(row)+1]++
		}
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	l.rows = slices.Grow(l.rows[:0], n)[:n]
	for row, v := range y {
		if !math.IsNaN(v) {
			l.rows[ends[bucket(row)]] = int32(row)
			ends[bucket(row)]++
		}
	}

	start := int32(0)
	for _, end := range ends {
		slices.SortFunc(l.rows[start:end], func(a, b int32) int { return cmp.Compare(x[a], x[b]) })
		start = end
	}
	l.points = slices.Grow(l.points[:0], n)
	for _, row := range l.rows {
		l.points = append(l.points, lowessPoint{x: x[row], y: y[row], weight: 1})
	}
}

// smooth fits a line at points up to delta apart, and joins the fits.
func (l *Lowess) smooth() {
	points, n := l.points, len(l.points)
	neighbours := min(max(int(lowessSpan*float64(n)+1e-7), 2), n)
	l.blocks = appendMoments(l.blocks[:0], points)
	width := points[n-1].x - points[0].x
	firstAbove := func(x float64) int { return sort.Search(n, func(i int) bool { return points[i].x > x }) }

	for done, at := 0, 0; done < n; at = max(done, firstAbove(points[at].x+lowessDelta*width)-1) {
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
	}
}

// reweigh gives each point the biweight of its residual. It reports false if
// most residuals are zero, which leaves no scale to judge the others by.
func (l *Lowess) reweigh() bool {
	l.residuals = l.residuals[:0]
	total := 0.0
	for i, p := range l.points {
		size := math.Abs(p.y - l.fitted[i])
		l.residuals, total = append(l.residuals, size), total+size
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
