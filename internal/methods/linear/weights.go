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

	// Two samples are reported if both weigh less than this, and their residuals' correlation is
	// further from what is expected than this, and than this many standard errors.
	reducedWeight = 0.75
	strongLink    = 0.3
	linkErrors    = 6
)

// weighing holds the units' weights. It is empty if they were not asked for.
type weighing struct {
	weights        []float64
	weightWarnings []string
}

// weigh estimates the weights, and checks that what lowers them is noise. Samples that stand
// apart for a shared reason, such as a batch that the sheet lacks, get low weights too. Leaning on
// the other samples can then turn that reason into a difference between the classes.
func weigh(ctx context.Context, d design.Design, columns [][]float64, probes []string) (weighing, error) {
	rows := stats.Subset(probes, weightProbes)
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
		const message = "samples %s and %s were given low weights as noisy, but they vary together, as if from a batch that the design " +
			"leaves out, and weights can turn such a batch into false loci; look for it with the method overview and add it to blocks, " +
			"or trust only the loci that sample_weights false finds too"
		w.weightWarnings = []string{fmt.Sprintf(message, d.Units[link.First].Name, d.Units[link.Second].Name)}
	}
	return w, err
}

func pickRows(columns [][]float64, rows []int) [][]float64 {
	picked := make([][]float64, len(columns))
	for i, column := range columns {
		picked[i] = table.Pick(column, rows)
	}
	return picked
}
