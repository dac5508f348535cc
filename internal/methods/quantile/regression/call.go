package regression

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

const (
	// MinIslands is the fewest fitted islands from which a null can be estimated.
	MinIslands = 200

	// A size class holds minClass islands or more, and there are at most maxClasses.
	minClass, maxClasses = 300, 30

	// madEfficiency is the share of a sample's degrees of freedom that the MAD keeps.
	madEfficiency = 0.37

	// The null is fitted to the islands within nullWindow of its own σ from its
	// centre, which leaves out most methylated ones. nullRounds is ample to settle.
	nullWindow, nullRounds = 2, 50
)

var errNoSpread = errors.New("most islands of one size have the same level")

// Calls says how far each island stands out. Entries are NaN where it is unknown.
type Calls struct {
	Levels  []float64 // the mean log2 ratio, from the arrays' centres
	Z       []float64 // positive on τ's side
	QValues []float64
}

// Call tests each island's level against those of islands of like size. centres
// holds each sample's typical ratio. The error says why there are only Levels.
//
// A level is the mean sample effect plus the mean residual. The effects alone sit
// at a quantile of the noise, so they rise with an island's size and noisiness
// where nothing is methylated; the mean residual is what that adds, negated.
func Call(fits []Fit, centres []float64, tau Tau) (Calls, error) {
	unknown := func() []float64 { return slices.Repeat([]float64{math.NaN()}, len(fits)) }
	calls := Calls{Levels: unknown(), Z: unknown(), QValues: unknown()}
	var fitted []int
	for i, fit := range fits {
		if fit.Status == OK {
			fitted, calls.Levels[i] = append(fitted, i), fit.level(centres)
		}
	}
	if len(fitted) < MinIslands {
		return calls, fmt.Errorf("%d islands were fitted, and calibration needs %d", len(fitted), MinIslands)
	}

	z, df := unknown(), unknown()
	for _, class := range sizeClasses(fits, fitted) {
		if err := standardise(z, class, fits, calls.Levels); err != nil {
			return calls, err
		}
		for _, i := range class {
			df[i] = madEfficiency * float64(len(class))
		}
	}
	null := fitNull(z)
	if !(null.Sigma > 0) {
		return calls, errNoSpread
	}

	// Student's tail allows for the error in each class's spread.
	p := unknown()
	for _, i := range fitted {
		calls.Z[i] = tau.Sign() * (z[i] - null.Mu) / null.Sigma
		if p[i] = stats.NewStudentT(df[i]).PValue(calls.Z[i]) / 2; calls.Z[i] < 0 {
			p[i] = 1 - p[i]
		}
	}
	calls.QValues = stats.QValues(p)
	return calls, nil
}

func (f Fit) level(centres []float64) float64 {
	sum := 0.0
	for s, effect := range f.Effects {
		if !math.IsNaN(effect) {
			sum += effect - centres[s]
		}
	}
	return sum/float64(f.Samples) + f.MeanResidual
}

// sizeClasses splits islands by their number of cells. Equal ones stay together.
func sizeClasses(fits []Fit, islands []int) (classes [][]int) {
	slices.SortFunc(islands, func(a, b int) int { return cmp.Compare(fits[a].Cells, fits[b].Cells) })
	least := max(minClass, len(islands)/maxClasses)
	for len(islands) > 0 {
		end := min(least, len(islands))
		for end < len(islands) && (fits[islands[end]].Cells == fits[islands[end-1]].Cells || len(islands)-end < least) {
			end++
		}
		classes, islands = append(classes, islands[:end]), islands[end:]
	}
	return classes
}

// standardise measures the levels of one class from their median, in MADs. Within
// the class, a level's noise is taken to fall with the root of its cells.
func standardise(z []float64, class []int, fits []Fit, levels []float64) error {
	scratch := make([]float64, len(class))
	for k, i := range class {
		scratch[k] = levels[i]
	}
	centre := stats.Median(scratch)
	for k, i := range class {
		z[i] = (levels[i] - centre) * math.Sqrt(float64(fits[i].Cells))
		scratch[k] = math.Abs(z[i])
	}
	spread := stats.MADToSD * stats.Median(scratch)
	if spread < minBandwidth {
		return errNoSpread
	}
	for _, i := range class {
		z[i] /= spread
	}
	return nil
}

// fitNull finds the normal distribution that explains the middle of z. Methylated
// islands pull the median and widen the MAD, which this largely undoes.
func fitNull(z []float64) distuv.Normal {
	sorted := slices.DeleteFunc(slices.Clone(z), math.IsNaN)
	slices.Sort(sorted)
	unit := distuv.UnitNormal
	truncatedSD := math.Sqrt(1 - 2*nullWindow*unit.Prob(nullWindow)/(1-2*unit.Survival(nullWindow)))

	null := unit
	for range nullRounds {
		from, _ := slices.BinarySearch(sorted, null.Mu-nullWindow*null.Sigma)
		to, _ := slices.BinarySearch(sorted, null.Mu+nullWindow*null.Sigma)
		mean, sd := stat.MeanStdDev(sorted[from:to], nil)
		null = distuv.Normal{Mu: mean, Sigma: sd / truncatedSD}
	}
	return null
}
