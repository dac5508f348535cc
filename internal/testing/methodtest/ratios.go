package methodtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// OfRatios returns an experiment of log ratios with samples s1, s2, …. Each column of its sheet is
// written as "batch: 1 1 2 2".
func OfRatios(columns [][]float64, sheet ...string) *experiment.Experiment {
	e := &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Ratios, Scale: experiment.Log2},
		Arrays: map[experiment.ArrayID]experiment.Array{},
	}
	for row := range columns[0] {
		e.Probes.Names = append(e.Probes.Names, fmt.Sprint("p", row+1))
	}
	for i, column := range columns {
		id := experiment.ArrayID{Sample: fmt.Sprint("s", i+1), Array: "1"}
		e.Samples = append(e.Samples, experiment.Sample{Name: id.Sample, Arrays: []string{id.Array}, Metadata: map[string]string{}})
		e.Arrays[id] = experiment.Array{Values: map[experiment.Field][]float64{experiment.LogRatio: column}}
	}
	for _, column := range sheet {
		name, cells, _ := strings.Cut(column, ":")
		for i, cell := range strings.Fields(cells) {
			if name == "class" {
				e.Samples[i].Class = cell
			} else {
				e.Samples[i].Metadata[name] = cell
			}
		}
	}
	return e
}

// RatiosOf returns each sample's ratios under the default normalisation.
func RatiosOf(tb testing.TB, e *experiment.Experiment) [][]float64 {
	tb.Helper()
	study := analysis.Study{Cohort: analysis.Cohort{Samples: e.Samples}, Params: analysis.Params{}, Data: e}
	require.NoError(tb, analysis.ResolveRatios(e.Outline(), study.Params))
	ratios, err := study.Ratios(tb.Context(), analysis.NoProgress)
	require.NoError(tb, err)
	return ratios
}

// Matrix returns a table with nothing but the columns s1, s2, ….
func Matrix(columns [][]float64) table.Table {
	matrix := table.Table{Name: "ratios"}
	for i, column := range columns {
		matrix.Columns = append(matrix.Columns, table.Column{Name: fmt.Sprint("s", i+1), Values: table.Numbers(column)})
	}
	return matrix
}
