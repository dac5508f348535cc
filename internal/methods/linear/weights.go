package linear

import (
	"context"
	"fmt"
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/stats"
	"dmh/internal/stats/linmod"
	"dmh/internal/table"
)

const (
	// weightProbes is enough to fix the samples' weights to about 1%, and linkProbes to measure a
	// correlation to about 0.02.
	weightProbes = 20_000
	linkProbes   = 3000

	// A probe with missing values takes time in samples × terms², so a large model, as of a hundred
	// pairs, gets only as many probes as this many operations allow, down to the fewest.
	weightOperations   = 200_000_000
	fewestWeightProbes = 1000

	// Two samples are linked if both weigh less than this, and their residuals' correlation is
	// further from what is expected than this, and than this many standard errors.
	reducedWeight = 0.75
	strongLink    = 0.3
	linkErrors    = 6
)

// weighing holds the units' weights. It is empty if they were not asked for.
type weighing struct {
	weights []float64

	// linked names two units that the weights take for noisy, but that vary together. It is nil
	// unless there are such, which puts the weights in doubt.
	linked []string
}

// weigh estimates the weights, and checks that what lowers them is noise. Samples that stand
// apart for a shared reason, such as a batch that the sheet lacks, get low weights too. Leaning on
// the other samples can then turn that reason into a difference between the classes.
func weigh(ctx context.Context, d design.Design, columns [][]float64, probes []string) (weighing, error) {
	terms := len(d.Units) - d.DF()
	affordable := max(weightOperations/(len(d.Units)*terms*terms), fewestWeightProbes)
	rows := stats.Subset(probes, min(weightProbes, affordable))
	columns = pickRows(columns, rows)
	model := d.Model
	var err error
	model.Weights, err = linmod.SampleWeights(ctx, columns, model)
	if err != nil {
		return weighing{}, err
	}

	w := weighing{weights: model.Weights}
	reduced := analysis.AtMost(w.weights, reducedWeight)
	rows = stats.Subset(table.Pick(probes, rows), linkProbes)
	link, err := linmod.StrongestLink(ctx, pickRows(columns, rows), model, reduced)
	if link.Excess > max(strongLink, linkErrors/math.Sqrt(float64(len(rows)))) {
		w.linked = []string{d.Units[link.First].Name, d.Units[link.Second].Name}
	}
	return w, err
}

func (w weighing) warnings() []string {
	if w.linked == nil {
		return nil
	}
	const message = "samples %s have low weights, but vary together, as if from a batch that the design leaves out; " +
		"each probe's p-value is therefore the weaker of its tests with and without weights; " +
		"look for the batch with the method overview, and add it to blocks"
	return []string{fmt.Sprintf(message, analysis.Series(w.linked))}
}

func pickRows(columns [][]float64, rows []int) [][]float64 {
	picked := make([][]float64, len(columns))
	for i, column := range columns {
		picked[i] = table.Pick(column, rows)
	}
	return picked
}
