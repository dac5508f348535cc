package compare

import (
	"context"
	"fmt"
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/analysis/twoclass"
	"dmh/internal/experiment"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/methods/mlda"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

// The contenders' names, as the tables have them.
const (
	mldaName  = "mlda"
	samName   = "sam"
	pamName   = "pam"
	ratioName = "ratio"
)

// titles are their names in a sentence.
var titles = map[string]string{mldaName: "MLDA", samName: "SAM", pamName: "PAM", ratioName: "the fixed rule"}

// contender is one method of a comparison, with what is measured of it.
type contender struct {
	evidence.Study

	name        string
	ownWarnings []string
	failure     error

	loci              []evidence.Locus
	misclassification float64
	leaveOneOut       float64
}

// enterContenders prepares each method to be run on any of the samples. MLDA is first.
func enterContenders(
	ctx context.Context, study *analysis.Study, classes probewise.Classes, data twoclass.Data, progress analysis.Progress,
) ([]*contender, error) {
	enter := func(name string, values twoclass.Data, choose evidence.Selector) *contender {
		return &contender{
			Study:             evidence.Study{Data: values, Select: choose, Resamples: study.Params.Int(bootstrapsParam), Seed: study.Params.Seed()},
			name:              name,
			misclassification: math.NaN(),
			leaveOneOut:       math.NaN(),
		}
	}
	onRatios := ratioSelectors{data: data, names: study.Data.Probes.Names, params: study.Params}
	contenders := []*contender{
		enter(samName, data, onRatios.sam),
		enter(pamName, data, onRatios.pam),
		enter(ratioName, data, onRatios.rule),
	}
	if study.Data.Kind != experiment.Digestion {
		return contenders, nil
	}

	// A sample's scores do not depend on the others' classes, so they are made once.
	scored, failure := mlda.ScoreSamples(ctx, study, progress)
	scores := table.Pick(scored.Scores, classes.Samples)
	var columns [][]float64
	for _, sample := range scores {
		columns = append(columns, inOwnUnits(sample))
	}
	first := enter(mldaName, classes.With(columns), mldaSelector(study.Data.Probes.Names, scores, mlda.Options(study.Params)))
	first.failure = failure
	first.ownWarnings = scored.Warnings
	return append([]*contender{first}, contenders...), ctx.Err()
}

// inOwnUnits keeps scores as whole numbers, whose distances are exact. No clustering
// depends on the unit.
func inOwnUnits(scores []discriminant.Score) []float64 {
	values := make([]float64, len(scores))
	for probe, score := range scores {
		values[probe] = float64(score)
		if score == discriminant.NoScore {
			values[probe] = math.NaN()
		}
	}
	return values
}

// measure runs the method and judges its list. That the method fails is no error.
func (c *contender) measure(ctx context.Context, progress analysis.Progress) error {
	if c.failure == nil {
		c.loci, c.failure = c.Select(ctx, c.All(), c.Labels)
	}
	if c.failure != nil {
		return ctx.Err()
	}
	var err error
	c.misclassification, err = c.Misclassification(ctx, c.loci)
	if err != nil {
		return err
	}
	c.leaveOneOut, err = c.LeaveOneOut(ctx, progress.Ticker(len(c.Rounds())))
	return err
}

// lociCount is NaN if the method failed.
func (c *contender) lociCount() float64 {
	if c.failure != nil {
		return math.NaN()
	}
	return float64(len(c.loci))
}

func (c *contender) warnings() []string {
	if c.failure == nil {
		return c.ownWarnings
	}
	return append(c.ownWarnings, fmt.Sprintf("%s failed, and takes no part: %v", c.name, c.failure))
}

// countCalled counts the probes that any method calls.
func countCalled(contenders []*contender) int {
	called := map[int]bool{}
	for _, c := range contenders {
		for _, locus := range c.loci {
			called[locus.Probe] = true
		}
	}
	return len(called)
}
