package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

const (
	// shownRows of a main table fit about two printed pages.
	shownRows = 50

	// mostInGroup is the most columns of one group, such as one per sample, that a page has room for.
	mostInGroup = 4

	// mostListed is the most names that are written in one cell.
	mostListed = 8
)

// Excerpt is the start of a main table.
type Excerpt struct {
	Name        string
	Description string

	// Total counts the table's findings, and Others the rest of its rows. If there may be
	// others, FDR is the greatest q-value of a finding.
	Total, Others int
	FDR           string

	Columns     []Column
	Definitions []Fact
	LeftOut     []string // the groups of columns that do not fit
}

// Column is the shown part of one.
type Column struct {
	Header string
	Group  string // set if a user gave the header, which may then be long
	Kind   CellKind
	Cells  []string
}

// CellKind says how a column is set. It is a class of the style sheet.
type CellKind string

// The kinds of cell.
const (
	numberCell CellKind = "number"
	wordCell   CellKind = "word" // short enough never to be broken
	textCell   CellKind = "text"
	placeCell  CellKind = "place" // broken only in a wide table
)

// Len returns the number of rows that are shown.
func (e Excerpt) Len() int {
	if len(e.Columns) == 0 {
		return 0
	}
	return len(e.Columns[0].Cells)
}

// readExcerpts returns the main tables that have rows, with the list that was asked for first.
func readExcerpts(ctx context.Context, job Job, results *analysis.Finished) ([]Excerpt, error) {
	var leading, others []Excerpt
	for _, info := range results.Method.Tables {
		if !info.Main || job.TableRows[info.Name] == 0 {
			continue
		}
		excerpt, err := readExcerpt(ctx, info, results)
		if err != nil {
			return nil, err
		}
		if info.Leads {
			leading = append(leading, excerpt)
		} else {
			others = append(others, excerpt)
		}
	}
	return append(leading, others...), nil
}

func readExcerpt(ctx context.Context, info analysis.TableInfo, results *analysis.Finished) (Excerpt, error) {
	stored, err := results.Storage.Table(ctx, info.Name)
	if err != nil {
		return Excerpt{}, err
	}
	excerpt := Excerpt{Name: info.Name, Description: info.Description}
	var filters []string
	if info.Significant {
		filters = append(filters, results.SignificantFilter())
		excerpt.FDR = inFull(results.FDR())
	}
	query, err := table.ParseQuery(stored.Fields, filters, "")
	if err != nil {
		return Excerpt{}, err
	}
	top, total, err := stored.Page(ctx, query, 0, shownRows)
	if err != nil {
		return Excerpt{}, err
	}
	excerpt.Total = total
	excerpt.Others = stored.Len - total
	excerpt.addColumns(analysis.Rows{Table: top}, info.Columns)
	return excerpt, nil
}

// addColumns takes what fits a page and is of use to a customer.
func (e *Excerpt) addColumns(rows analysis.Rows, described []analysis.ColumnInfo) {
	isPlaced := rows.Texts(experiment.ColumnChrom) != nil && rows.Numbers(experiment.ColumnStart) != nil
	for _, column := range rankFirst(rows.Columns) {
		info := describe(column, described)
		switch {
		case info.Technical:
		case column.Group != "" && len(rows.Group(column.Group)) > mostInGroup:
			e.LeftOut = withoutRepeats(append(e.LeftOut, words(column.Group)))
		case column.Group != "":
			shown := shownColumn(column.Name, column.Values)
			shown.Group = column.Group
			e.add(shown, words(column.Group)+" (a column each)", info.Description)
		case isPlaced && column.Name == experiment.ColumnChrom:
			e.add(placeColumn(rows), "place", "The chromosome, and the first and last base.")
		case isPlaced && (column.Name == experiment.ColumnStart || column.Name == experiment.ColumnEnd):
		default:
			e.add(shownColumn(words(column.Name), column.Values), words(column.Name), info.Description)
		}
	}
}

func (e *Excerpt) add(column Column, term, definition string) {
	e.Columns = append(e.Columns, column)
	fact := Fact{Name: term, Value: definition}
	if definition != "" && !slices.Contains(e.Definitions, fact) {
		e.Definitions = append(e.Definitions, fact)
	}
}

func rankFirst(columns []table.Column) []table.Column {
	i := slices.IndexFunc(columns, func(c table.Column) bool { return c.Group == "" && c.Name == analysis.AboutRank.Name })
	if i < 0 {
		return columns
	}
	return slices.Concat(columns[i:i+1], columns[:i], columns[i+1:])
}

// describe returns nothing for a column that only an earlier release had.
func describe(column table.Column, described []analysis.ColumnInfo) analysis.ColumnInfo {
	for _, info := range described {
		if info.Name == cmp.Or(column.Group, column.Name) {
			return info
		}
	}
	return analysis.ColumnInfo{}
}

func shownColumn(header string, values table.Values) Column {
	const longestWord = 12
	column := Column{Header: header, Kind: numberCell}
	if values.Kind() == table.KindText {
		column.Kind = wordCell
	}
	for row := range values.Len() {
		value := table.Value(values, row)
		cell := write(value, rounded)
		if text, isText := value.(string); isText {
			cell = shortList(text)
			if len(cell) > longestWord {
				column.Kind = textCell
			}
		}
		column.Cells = append(column.Cells, cell)
	}
	return column
}

// shortList lets a list of names with semicolons between them wrap, and counts the end of a long one.
func shortList(text string) string {
	names := strings.Split(text, ";")
	if len(names) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed-1], "; "), len(names)-mostListed+1)
	}
	return strings.Join(names, "; ")
}

// placeColumn joins the columns chrom, start and end as genome browsers take them.
func placeColumn(rows analysis.Rows) Column {
	column := Column{Header: "place", Kind: placeCell}
	ends := rows.Numbers(experiment.ColumnEnd)
	for row, start := range rows.Numbers(experiment.ColumnStart) {
		cell := cmp.Or(rows.Text(experiment.ColumnChrom, row), noValue)
		if !math.IsNaN(start) {
			cell += ":" + inFull(start)
		}
		if ends != nil && !math.IsNaN(ends[row]) {
			cell += "-" + inFull(ends[row])
		}
		column.Cells = append(column.Cells, cell)
	}
	return column
}
