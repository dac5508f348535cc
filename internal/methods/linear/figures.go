package linear

import (
	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
)

func figures() []analysis.Figure {
	return probewise.LogRatios.Figures()
}
