package linear

import (
	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
)

func figures() []analysis.Figure {
	tests := analysis.TestTable{Name: analysis.ScoresTable, Unit: experiment.ColumnProbe, Means: analysis.MeansGroup}
	return append(tests.Figures(), probewise.LogRatios.Figures()...)
}
