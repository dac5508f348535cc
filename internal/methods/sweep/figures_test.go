package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/table"
)

func TestEveryQuantileThatTiesIsMarked(t *testing.T) {
	taus, _ := bestQuantiles(analysis.Rows{Table: table.Table{Columns: []table.Column{
		{Name: "tau", Values: table.Numbers{0.9, 0.9, 0.7, 0.7, 0.8, 0.8}},
		{Name: "auc", Values: table.Numbers{0.7, 0.9, 0.8, 0.8, 0.9, 0.6}},
	}}})
	assert.Equal(t, []float64{0.7, 0.9}, taus)
}

func TestCurvesThatLookAlikeShareALine(t *testing.T) {
	curves := distinctCurves(analysis.Rows{Table: table.Table{Columns: []table.Column{
		{Name: "tau", Values: table.Numbers{0.6, 0.6, 0.6, 0.7, 0.7, 0.7, 0.7, 0.8, 0.8}},
		{Name: "fpr", Values: table.Numbers{0, 0, 1, 0, 0, 0, 1, 0, 1}},
		{Name: "tpr", Values: table.Numbers{0, 1, 1, 0, 0.5, 1, 1, 0, 1}},
	}}})
	require.Len(t, curves, 2)
	assert.Equal(t, []float64{0.6, 0.7}, curves[0].taus)
}
