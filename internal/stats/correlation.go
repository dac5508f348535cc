package stats

import "math"

// Correlation is Pearson's, over the rows where neither column is NaN. It is NaN if there are
// fewer than two such rows, or if either column is constant on them.
func Correlation(a, b []float64) float64 {
	first := 0
	for first < len(a) && math.IsNaN(a[first]+b[first]) {
		first++
	}
	// Measuring from the first row keeps the sums small, and a constant column's at exactly 0.
	var n, sumX, sumY, sumXX, sumYY, sumXY float64
	for row := first; row < len(a); row++ {
		x := a[row] - a[first]
		y := b[row] - b[first]
		if math.IsNaN(x + y) {
			continue
		}
		n++
		sumX += x
		sumY += y
		sumXX += x * x
		sumYY += y * y
		sumXY += x * y
	}
	r := (sumXY - sumX*sumY/n) / math.Sqrt((sumXX-sumX*sumX/n)*(sumYY-sumY*sumY/n))
	return min(max(r, -1), 1)
}
