package analysis

import (
	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/design"
	"dmh/internal/table"
)

// MeansGroup is the group of a table's columns that has one for each value of a factor.
const MeansGroup = "means"

// Effects is what a linear model of a design found. Each slice has a value for each feature.
type Effects struct {
	Means        [][]float64 // of each of the design's groups
	Coefficients [][]float64 // of each tested term
	Statistics   []float64   // t for one tested term, and F for several
}

// Columns returns those that depend on the kind of test. With no test they are those of two
// classes. If nothing was tested they are empty.
func (e Effects) Columns(d design.Design) []table.Column {
	var columns []table.Column
	switch d.Kind {
	case design.Factor:
		for i, group := range d.Groups {
			// The suffix keeps a value such as f, for female, from colliding with a column in a file.
			columns = append(columns, table.Column{Name: group + "_mean", Group: MeansGroup, Values: numbersAt(e.Means, i)})
		}
		return append(columns, table.Column{Name: "f", Values: e.fStatistics()})
	case design.TwoClasses, design.NoTest:
		columns = []table.Column{
			{Name: "baseline_mean", Values: numbersAt(e.Means, 0)},
			{Name: "case_mean", Values: numbersAt(e.Means, 1)},
		}
	}
	differences := numbersAt(e.Coefficients, 0)
	return append(columns,
		table.Column{Name: "difference", Values: differences},
		table.Of("direction", differences, Direction),
		table.Column{Name: "t", Values: table.Numbers(e.Statistics)},
	)
}

// fStatistics squares the t that a factor of only two values gives.
func (e Effects) fStatistics() table.Numbers {
	if len(e.Coefficients) != 1 {
		return e.Statistics
	}
	return floats.MulTo(make([]float64, len(e.Statistics)), e.Statistics, e.Statistics)
}

func numbersAt(columns [][]float64, i int) table.Numbers {
	if len(columns) == 0 {
		return nil
	}
	return columns[i]
}
