package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// The ways to normalise an array's log ratios.
const (
	ByLoess         = "loess"
	ByPrintTip      = "print-tip"
	ByControls      = "controls"
	ByMedian        = "median"
	NoNormalization = "none"
)

// NormalizationParam chooses how [Study.Ratios] are normalised.
var NormalizationParam = Param{
	Name: "normalization", Type: String, Choices: []string{ByLoess, ByPrintTip, ByControls, ByMedian, NoNormalization},
	Description: "What to subtract from each array's log ratios: a loess curve on intensity, such a curve for each print-tip block, " +
		"the median of the controls, the median of all probes, or nothing. Defaults to loess for test/reference intensities. " +
		"Otherwise it is controls if there are any, and else median for digested/undigested intensities and none for log ratios.",
}

var errNoPrintTips = errors.New("normalization print-tip needs each probe's block, and this experiment has none; " +
	"upload GenePix scans, or a table with a block column, or use loess")

// ResolveRatios settles the parameters of [Study.Ratios].
func ResolveRatios(outline experiment.Outline, params Params) error {
	params.SetDefault(NormalizationParam, defaultNormalization(outline))
	chosen := params.Text(NormalizationParam)
	var fault error
	switch {
	case (chosen == ByLoess || chosen == ByPrintTip) && outline.Kind == experiment.Ratios:
		fault = fmt.Errorf("normalization by %s needs intensities, and this experiment has only log ratios", chosen)
	case chosen == ByControls && outline.Controls == 0:
		fault = errors.New("normalization by controls needs probes that are marked as controls, and this experiment has none")
	}
	return errors.Join(ResolveBackground(outline.Kind, params), fault)
}

// defaultNormalization is the same for every method.
//
// Intensities always need one, since the two dyes are never equally bright. Loess does not suit
// digestion, where methylation itself dims a spot, and the curve would take it for dye bias. Log
// ratios were computed elsewhere, and are taken to have been normalised there.
func defaultNormalization(outline experiment.Outline) string {
	switch {
	case outline.Kind == experiment.Reference:
		return ByLoess
	case outline.Controls > 0:
		return ByControls
	case outline.Kind == experiment.Digestion:
		return ByMedian
	}
	return NoNormalization
}

// normalizer normalises one array after another of the same experiment, and reuses its memory.
type normalizer struct {
	lowess    stats.Lowess
	scratch   []float64
	printTips [][]int // the rows of each block
}

// normalize returns the normalised ratios. It overwrites those that came from intensities. Its
// error is to follow the array's name.
func (n *normalizer) normalize(way string, e *experiment.Experiment, spots experiment.Spots, ratios []float64) ([]float64, error) {
	switch way {
	case ByLoess:
		n.lowess.Detrend(spots.Brightness(), ratios)
		return ratios, nil
	case ByPrintTip:
		n.detrendPrintTips(e.Probes.Block, spots.Brightness(), ratios)
		return ratios, nil
	case ByControls:
		n.scratch = e.Probes.OfControls(ratios)
		if len(n.scratch) == 0 {
			return nil, errors.New("has no usable control to be normalised by; leave it out with exclude, or change normalization")
		}
	case ByMedian:
		n.scratch = stats.AppendPresent(n.scratch[:0], ratios)
	default:
		return ratios, nil
	}
	if e.Kind == experiment.Ratios {
		ratios = slices.Clone(ratios)
	}
	floats.AddConst(-stats.Median(n.scratch), ratios)
	return ratios, nil
}

// detrendPrintTips fits a curve to each block on its own, as limma's printtiploess does.
func (n *normalizer) detrendPrintTips(blocks, brightness, ratios []float64) {
	if n.printTips == nil {
		n.printTips = rowsByBlock(blocks)
	}
	for _, rows := range n.printTips {
		block := table.Pick(ratios, rows)
		n.lowess.Detrend(table.Pick(brightness, rows), block)
		for i, row := range rows {
			ratios[row] = block[i]
		}
	}
}

// rowsByBlock puts the probes without a block together, in one of their own.
func rowsByBlock(blocks []float64) [][]int {
	var rows [][]int
	indexOf := map[float64]int{}
	for row, block := range blocks {
		if math.IsNaN(block) {
			block = math.Inf(1) // No NaN equals another, as a key must.
		}
		if _, seen := indexOf[block]; !seen {
			indexOf[block] = len(rows)
			rows = append(rows, nil)
		}
		rows[indexOf[block]] = append(rows[indexOf[block]], row)
	}
	return rows
}
