package ingest

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// The header is looked for within this much of a file's start.
	maxTitleLines = 1000
	maxTitleBytes = 8 << 20

	// lookahead is how many rows are checked against a possible header.
	lookahead = 3

	separators = "\t;,"
)

// heading is a header that has been found.
type heading struct {
	index     int // among the lines; −1 if none was found
	separator rune
	cells     []string // clean, and without unnamed columns at the end
}

// findHeading looks for the first line whose cells known accepts. If there is none,
// and byShape is set, it takes the first line of words above rows with numbers.
func findHeading(lines []string, known func(cells []string) bool, byShape bool) heading {
	isKnown := func(cells []string, _ func() [][]string) bool { return known(cells) }
	isAboveRows := func(cells []string, rows func() [][]string) bool { return known(cells) && headsRows(cells, rows()) }
	hasShape := func(cells []string, rows func() [][]string) bool {
		return byShape && !slices.ContainsFunc(cells, isNumber) && !slices.Contains(cells[1:], "") && headsRows(cells, rows())
	}
	// Titles have spaces too, so spaces separate cells only where rows bear that out.
	for _, pass := range []struct {
		separators string
		accepts    func(cells []string, rows func() [][]string) bool
	}{{separators, isKnown}, {" ", isAboveRows}, {separators + " ", hasShape}} {
		for index, line := range lines {
			best := heading{index: index}
			for _, separator := range pass.separators {
				cells := splitLine(line, separator)
				if len(cells) > len(best.cells) && pass.accepts(cells, func() [][]string { return rowsAfter(lines, index, separator) }) {
					best.cells, best.separator = cells, separator
				}
			}
			if best.cells != nil {
				return best
			}
		}
	}
	return heading{index: -1}
}

// splitLine returns clean cells, up to the last that is not blank.
func splitLine(line string, separator rune) []string {
	cells, _ := newCSVReader(strings.NewReader(strings.TrimRight(line, "\r\n")), separator).Read()
	for i := range cells {
		cells[i] = cleanText(cells[i])
	}
	return cells[:filled(cells)]
}

func rowsAfter(lines []string, index int, separator rune) (rows [][]string) {
	for _, line := range lines[index+1 : min(len(lines), index+1+3*lookahead)] {
		if cells := splitLine(line, separator); len(cells) > 0 && len(rows) < lookahead {
			rows = append(rows, cells)
		}
	}
	return rows
}

// headsRows reports whether rows have numbers, and cells to match a header's.
func headsRows(header []string, rows [][]string) bool {
	return slices.ContainsFunc(rows, func(row []string) bool {
		return len(row) >= max(len(header), 2) && slices.ContainsFunc(row[1:], isNumber)
	}) && !slices.ContainsFunc(rows, func(row []string) bool { return len(row) > len(header)+1 })
}

// lacksFirstCell recognises R's write.table, which has no header for its row names.
// Beside a probe column they must be R's row numbers or the probes again, or else
// it may be the header's last cell that is missing.
func lacksFirstCell(header []string, rows [][]string) bool {
	probe := slices.IndexFunc(keysOf(header), isProbeKey)
	longer := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return len(row) <= len(header) })
	return 2*len(longer) > len(rows) && !slices.ContainsFunc(longer, func(row []string) bool {
		return len(row) > len(header)+1 || probe >= 0 && !isWhole(row[0]) && row[0] != row[probe+1]
	})
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

func isWhole(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789") == ""
}

// filled returns the number of cells up to the last one that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}
