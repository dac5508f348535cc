package stats

import (
	"errors"
	"math"
)

// ErrVerticalLine reports points whose left and right thirds have one median x.
var ErrVerticalLine = errors.New("the resistant line is vertical")

// Line is y = Intercept + Slope·x.
type Line struct {
	Intercept, Slope float64
}

// Residual returns the height of the point (x, y) above the line.
func (l Line) Residual(x, y float64) float64 {
	return y - l.Intercept - l.Slope*x
}

// ResistantLine fits Tukey's resistant line in one pass, without polishing.
//
// The slope joins the medians of x and of y in the left and right thirds of the
// points, ordered by x; points tied on a boundary belong to the outer third.
// The intercept is the median of y − slope·x. The result does not depend on the
// order of the points, and x and y are left as they are.
func ResistantLine(x, y []float64) (Line, error) {
	if len(x) < 2 {
		return Line{}, ErrVerticalLine
	}
	scratch := append([]float64(nil), x...)
	leftEnd := tercile(scratch, 1)
	rightStart := tercile(scratch, 2)

	// medianWhere is the median of the values whose x lies in [low, high].
	medianWhere := func(values []float64, low, high float64) float64 {
		n := 0
		for i, v := range values {
			scratch[n] = v
			n += Indicator(x[i] >= low) & Indicator(x[i] <= high)
		}
		return Median(scratch[:n])
	}
	inf := math.Inf(1)
	run := medianWhere(x, rightStart, inf) - medianWhere(x, -inf, leftEnd)
	if run == 0 {
		return Line{}, ErrVerticalLine
	}
	slope := (medianWhere(y, rightStart, inf) - medianWhere(y, -inf, leftEnd)) / run

	for i := range x {
		scratch[i] = y[i] - slope*x[i]
	}
	return Line{Intercept: Median(scratch), Slope: slope}, nil
}

// tercile is the mean of the sorted values on either side of (n−1)·thirds/3.
func tercile(x []float64, thirds int) float64 {
	position := (len(x) - 1) * thirds
	low := Select(x, position/3)
	if position%3 == 0 {
		return low
	}
	return (low + smallest(x[position/3+1:])) / 2
}
