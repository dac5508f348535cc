package design

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
)

// ClassColumn is the column of the sheet that holds the samples' classes.
const ClassColumn = "class"

const (
	externalIDColumn = "external_id"

	// maxListed is the number of names that a message spells out.
	maxListed = 10

	// largestNumber keeps the squares of a column's values finite.
	largestNumber = 1e100
)

// groupedThousands matches a number such as 1,250, whose comma may or may not be a decimal one.
var groupedThousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

// Columns lists the columns of the samples' sheet, but for their names, in alphabetical order.
func Columns(samples []experiment.Sample) []string {
	columns := map[string]bool{}
	for _, sample := range samples {
		if sample.Class != "" {
			columns[ClassColumn] = true
		}
		if sample.ExternalID != "" {
			columns[externalIDColumn] = true
		}
		for key := range sample.Metadata {
			columns[key] = true
		}
	}
	return slices.Sorted(maps.Keys(columns))
}

// findColumn matches a name in any letter case, and prefers the exact one.
func findColumn(columns []string, parameter, name string) (string, error) {
	if slices.Contains(columns, name) {
		return name, nil
	}
	for _, column := range columns {
		if strings.EqualFold(column, strings.TrimSpace(name)) {
			return column, nil
		}
	}
	known := "the samples have no columns; give them some with a sample sheet or by relabelling"
	if len(columns) > 0 {
		known = "its columns are " + strings.Join(columns, ", ")
	}
	return "", fmt.Errorf("%s names %q, which is not a column of the sample sheet; %s", parameter, name, known)
}

// Cell returns a sample's value in a column of the sheet, or "" if it has none. NA, which is
// how R writes a missing value, is none.
func Cell(sample experiment.Sample, column string) string {
	value := strings.TrimSpace(sample.Metadata[column])
	switch {
	case column == ClassColumn:
		return sample.Class
	case column == externalIDColumn:
		return sample.ExternalID
	case value == "NA":
		return ""
	}
	return value
}

// Number reads a cell as a finite number, with a decimal point or an unambiguous decimal comma.
func Number(cell string) (value float64, ok bool) {
	if groupedThousands.MatchString(cell) {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return value, err == nil && math.Abs(value) < largestNumber
}

// Levels reads a column as categories. It returns its distinct values in alphabetical order, and
// each sample's index among them, which is −1 for a sample without a value. Values that differ
// only in letter case are one.
func Levels(samples []experiment.Sample, column string) (levels []string, indices []int) {
	spellings := map[string]string{}
	for _, sample := range samples {
		value := Cell(sample, column)
		key := strings.ToLower(value)
		if value != "" && (spellings[key] == "" || value < spellings[key]) {
			spellings[key] = value
		}
	}
	keys := slices.Sorted(maps.Keys(spellings))
	for _, key := range keys {
		levels = append(levels, spellings[key])
	}
	for _, sample := range samples {
		index, found := slices.BinarySearch(keys, strings.ToLower(Cell(sample, column)))
		if !found {
			index = -1
		}
		indices = append(indices, index)
	}
	return levels, indices
}

// categories is a column of the sheet that sorts the samples into levels.
type categories struct {
	name    string
	levels  []string
	indices []int // for each sample, into levels
}

func readCategories(samples []experiment.Sample, column string) (categories, error) {
	levels, indices := Levels(samples, column)
	return categories{name: column, levels: levels, indices: indices}, requireValues(samples, column)
}

// indicators returns a term for each level but the first: 1 for its samples, and 0 for the rest.
func (c categories) indicators() [][]float64 {
	terms := make([][]float64, len(c.levels)-1)
	for i := range terms {
		terms[i] = make([]float64, len(c.indices))
	}
	for sample, level := range c.indices {
		if level > 0 {
			terms[level-1][sample] = 1
		}
	}
	return terms
}

// numbers is a column of the sheet with a number for each sample.
type numbers struct {
	name   string
	values []float64
}

func readNumbers(samples []experiment.Sample, column string) (numbers, error) {
	read := numbers{name: column}
	var texts []string
	for _, sample := range samples {
		cell := Cell(sample, column)
		value, isNumber := Number(cell)
		if !isNumber && cell != "" {
			texts = append(texts, fmt.Sprintf("%.40q for %s", cell, sample.Name))
		}
		read.values = append(read.values, value)
	}
	err := requireValues(samples, column)
	if texts != nil {
		const message = "the column %q must hold plain numbers, such as 1250 or 1.25, and has %s; a column of categories belongs in blocks or factor"
		err = errors.Join(err, fmt.Errorf(message, column, listed(texts)))
	}
	return read, err
}

// term returns the values less the smallest, so that dates and the like lose no digits in the fit.
func (n numbers) term() []float64 {
	smallest := slices.Min(n.values)
	term := make([]float64, len(n.values))
	for i, value := range n.values {
		term[i] = value - smallest
	}
	return term
}

func requireValues(samples []experiment.Sample, column string) error {
	var without []string
	for _, sample := range samples {
		if Cell(sample, column) == "" {
			without = append(without, sample.Name)
		}
	}
	if without == nil {
		return nil
	}
	return fmt.Errorf("the column %q has no value for %s; fill it in by relabelling, or leave those samples out with exclude", column, listed(without))
}

// listed joins the first few of some names, in alphabetical order.
func listed(names []string) string {
	names = slices.Sorted(slices.Values(names))
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
