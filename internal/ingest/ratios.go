package ingest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/experiment"
)

// LogBase is the base of uploaded log ratios: 2, 10 or e.
type LogBase string

// Direction is the order of the channels in uploaded log ratios, such as test/reference.
type Direction string

// The factors that turn ratios into log2 ones in which positive means methylated.
var (
	toLog2       = map[LogBase]float64{"": 1, "2": 1, "10": math.Log2E / math.Log10E, "e": math.Log2E}
	toMethylated = map[Direction]float64{
		"": 1, "test/reference": 1, "undigested/digested": 1, "reference/test": -1, "digested/undigested": -1,
	}
)

// convertRatios applies the stated base and direction. GEO has no rule for either.
func (a *assembly) convertRatios(arrays []arrayColumns, kind experiment.Kind) {
	if kind != experiment.Ratios {
		if a.LogBase != "" || a.Direction != "" {
			a.add(Problem{Cause: "log_base and direction describe log ratios, and this upload holds intensities"})
		}
		return
	}
	factor := toLog2[a.LogBase] * toMethylated[a.Direction]
	for _, array := range arrays {
		if array.format == GEO && (a.LogBase == "" || a.Direction == "") {
			a.add(Position{File: array.at.File}.problem(
				"a series matrix does not say how its ratios were made; read its !Sample_data_processing, and state log_base (2, 10 or e) and direction (such as test/reference)"))
			return
		}
		if array.format != Stored && factor != 1 {
			floats.Scale(factor, array.fields[experiment.LogRatio].values)
			floats.AddConst(0, array.fields[experiment.LogRatio].values) // It turns −0 into 0.
		}
	}
}
