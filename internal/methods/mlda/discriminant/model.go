package discriminant

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

const (
	// minControls is the fewest controls that give a usable line and σ.
	minControls = 10

	// minSpread keeps rounding error from passing for a standard deviation.
	minSpread = 1e-9

	// onLine keeps the spots that the resistant line passes through, whose
	// residual is zero but for rounding, out of σ_m.
	onLine = 1e-9

	// Digestion only removes DNA, so spots stray below the unmethylated line and
	// hardly above it. More than swappedShare of them over farSigmas above it
	// means that the channels are mislabelled.
	farSigmas    = 3
	swappedShare = 0.1
)

// Fit is a line of digested on undigested log2 intensity.
type Fit struct {
	stats.Line

	Sigma  float64 // trimmed standard deviation of the residuals
	R2     float64
	Probes int // spots that the line was fitted to
}

// Model holds the two lines of one array.
type Model struct {
	Unmethylated, Methylated Fit
	Offset                   float64 // of the intermediate line, y = x + Offset
}

// Centring returns the shift of the axes on which the paper reports intercepts:
// half the unmethylated intercept, which its authors round to four decimals.
func (m Model) Centring() float64 {
	return inUnits(m.Unmethylated.Intercept) / unitsPerOne / 2
}

// CentredIntercept returns the intercept of one of the model's lines on the axes
// x + Centring and y − Centring.
func (m Model) CentredIntercept(f Fit) float64 {
	return f.Intercept - (1+f.Slope)*m.Centring()
}

// fitModel runs steps 1 to 5.
func fitModel(array Array, controlRows []int, trim float64, work *workspace) (Model, error) {
	unmethylated, err := fitUnmethylated(array, controlRows, trim, work)
	if err != nil {
		return Model{}, err
	}
	residuals := work.a[:0]
	for i, quality := range array.Quality {
		if quality != experiment.Missing {
			residuals = append(residuals, unmethylated.Residual(array.Undigested[i], array.Digested[i]))
		}
	}
	if err := checkChannelOrder(residuals, unmethylated.Sigma); err != nil {
		return Model{}, err
	}
	offset := intermediateOffset(array, unmethylated, residuals, work.b)
	methylated, err := fitMethylated(array, offset, unmethylated.Sigma, work)
	return Model{Unmethylated: unmethylated, Methylated: methylated, Offset: offset}, err
}

// fitUnmethylated runs steps 1 and 2.
func fitUnmethylated(array Array, controlRows []int, trim float64, work *workspace) (Fit, error) {
	x, y := work.a[:0], work.b[:0]
	for _, row := range controlRows {
		if array.Quality[row] != experiment.Missing {
			x = append(x, array.Undigested[row])
			y = append(y, array.Digested[row])
		}
	}
	if len(x) < minControls {
		return Fit{}, fmt.Errorf("step 1 (unmethylated line): %d controls have values and at least %d are needed; "+
			"mark more controls, or leave the sample out with exclude",
			len(x), minControls)
	}
	if !hasSpread(stat.StdDev(x, nil)) {
		return Fit{}, errors.New("step 1 (unmethylated line): every control has the same undigested intensity; " +
			"check that column, or leave the sample out with exclude")
	}
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	fit := newFit(stats.Line{Intercept: intercept, Slope: slope}, x, y)

	residuals := work.c[:len(x)]
	for i := range x {
		residuals[i] = fit.Residual(x[i], y[i])
	}
	low := stats.Quantile(residuals, trim)
	high := stats.Quantile(residuals, 1-trim)
	fit.Sigma = stat.StdDev(stats.Between(residuals, low, high), nil)
	if !hasSpread(fit.Sigma) {
		return Fit{}, errors.New("step 2 (unmethylated σ): the controls have no spread about their line; " +
			"check that the two channels hold different data, or lower trim")
	}
	return fit, nil
}

func checkChannelOrder(residuals []float64, sigma float64) error {
	var above, below int
	for _, r := range residuals {
		above += stats.Indicator(r > farSigmas*sigma)
		below += stats.Indicator(r < -farSigmas*sigma)
	}
	n := float64(len(residuals))
	if float64(above) > swappedShare*n && above > below {
		return fmt.Errorf("step 3 (intermediate line): the channels look swapped, "+
			"with %.0f%% of spots far above the unmethylated line and %.0f%% far below it; "+
			"exchange this array's digested and undigested columns, or leave the sample out with exclude",
			100*float64(above)/n, 100*float64(below)/n)
	}
	return nil
}

// intermediateOffset runs step 3: it returns c of the line y = x + c.
// residuals are those of the spots that are not missing, in their order.
func intermediateOffset(array Array, unmethylated Fit, residuals, scratch []float64) float64 {
	rank := (len(residuals) + 39) / 40 // ⌈0.025 n⌉ without rounding error
	extreme := stats.Select(append(scratch[:0], residuals...), rank-1)

	difference := math.Inf(1)
	next := 0
	for i, quality := range array.Quality {
		if quality == experiment.Missing {
			continue
		}
		if residuals[next] == extreme {
			difference = min(difference, array.Digested[i]-array.Undigested[i])
		}
		next++
	}
	return difference + 1.96*unmethylated.Sigma
}

// fitMethylated runs steps 4 and 5.
func fitMethylated(array Array, offset, unmethylatedSigma float64, work *workspace) (Fit, error) {
	n := 0
	for i, quality := range array.Quality {
		x, y := array.Undigested[i], array.Digested[i]
		work.a[n] = x
		work.b[n] = y
		n += stats.Indicator(quality == experiment.Good) & stats.Indicator(y-x-offset < 2*unmethylatedSigma)
	}
	line, err := stats.ResistantLine(work.a[:n], work.b[:n])
	if err != nil {
		return Fit{}, fmt.Errorf("step 4 (methylated line): %w through the %d good spots that look methylated; "+
			"check the array's flags and undigested column, or leave the sample out with exclude", err, n)
	}
	fit := newFit(line, work.a[:n], work.b[:n])

	n = 0
	for i, quality := range array.Quality {
		residual := line.Residual(array.Undigested[i], array.Digested[i])
		work.c[n] = residual
		n += stats.Indicator(quality == experiment.Good) & stats.Indicator(residual < -onLine)
	}
	below := work.c[:n]
	fit.Sigma = stat.StdDev(stats.Between(below, stats.Quantile(below, 0.05), 0), nil)
	if !hasSpread(fit.Sigma) {
		return Fit{}, fmt.Errorf("step 5 (methylated σ): the %d good spots below the methylated line have no spread; "+
			"upload the whole array, or leave the sample out with exclude", n)
	}
	return fit, nil
}

func newFit(line stats.Line, x, y []float64) Fit {
	return Fit{Line: line, R2: stat.RSquared(x, y, nil, line.Intercept, line.Slope), Probes: len(x)}
}

// hasSpread is false for NaN too, the standard deviation of under two values.
func hasSpread(sd float64) bool {
	return sd > minSpread
}

// likelihoodRatios runs step 6.
func (m Model) likelihoodRatios(array Array) []float64 {
	unmethylated := m.Unmethylated.Line
	methylated := m.Methylated.Line
	perSigmaU := 1 / m.Unmethylated.Sigma
	perSigmaM := 1 / m.Methylated.Sigma
	ratios := make([]float64, len(array.Quality))
	for i, quality := range array.Quality {
		if quality == experiment.Missing {
			ratios[i] = math.NaN()
			continue
		}
		x, y := array.Undigested[i], array.Digested[i]
		fromU := unmethylated.Residual(x, y) * perSigmaU
		fromM := methylated.Residual(x, y) * perSigmaM
		ratios[i] = fromU*fromU - fromM*fromM
	}
	return ratios
}
