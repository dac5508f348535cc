package ingest

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// region is a stretch of a chromosome, counted from 1 with both ends included.
type region struct {
	name       string
	start, end float64
}

// regions holds those of a file, by chromosome and sorted by start.
type regions struct {
	file    string
	byChrom map[string][]region
}

// chromKey makes chr1, Chr1 and 1 the same.
func chromKey(chrom string) string {
	key := strings.TrimPrefix(strings.ToLower(chrom), "chr")
	if key == "mt" {
		return "m"
	}
	return key
}

// regionLayout places the columns of a table that counts from 0, as UCSC's do. With
// a strand, a row stands for its first base in that direction.
type regionLayout struct {
	chrom, start, name, strand int // the end follows the start
}

// The layouts are tried in order, on the first row that fits any.
var (
	islandLayouts = layouts{"row with a chromosome, a start and an end, as in a BED file or a UCSC table", []regionLayout{
		{chrom: 0, start: 1, name: 3, strand: -1},
		{chrom: 1, start: 2, name: 4, strand: -1}, // after UCSC's column bin
	}}
	geneLayouts = layouts{"row with a gene's name, place and strand, as in a BED6 or refFlat file", []regionLayout{
		{chrom: 0, start: 1, name: 3, strand: 5},
		{chrom: 2, start: 4, name: 0, strand: 3},
	}}
)

type layouts struct {
	expected   string
	candidates []regionLayout
}

// parse returns the column that does not fit, or −1.
func (l regionLayout) parse(cells []string) (chrom string, r region, misfit int) {
	if last := max(l.start+1, l.strand); len(cells) <= last {
		return "", r, len(cells)
	}
	start, startErr := strconv.ParseFloat(cells[l.start], 64)
	end, endErr := strconv.ParseFloat(cells[l.start+1], 64)
	switch {
	case startErr != nil || !(start >= 0):
		return "", r, l.start
	case endErr != nil || !(end >= start && end < 1<<53):
		return "", r, l.start + 1
	case l.strand < 0:
		r = region{start: start + 1, end: end}
	case cells[l.strand] == "+":
		r = region{start: start + 1, end: start + 1}
	case cells[l.strand] == "-":
		r = region{start: end, end: end}
	default:
		return "", r, l.strand
	}
	if l.name < len(cells) && cells[l.name] != "." {
		r.name = cells[l.name]
	}
	return cells[l.chrom], r, -1
}

// find returns the first line that some layout fits, or −1.
func (l layouts) find(lines []string) (index int, layout regionLayout, split func(string) []string) {
	for index, line := range lines {
		for _, separator := range separators + " " {
			split := func(line string) []string { return splitLine(line, separator) }
			for _, layout := range l.candidates {
				if _, _, misfit := layout.parse(split(line)); misfit < 0 && !isRemark(line) {
					return index, layout, split
				}
			}
		}
	}
	return -1, layout, nil
}

func isRemark(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "track") || strings.HasPrefix(line, "browser")
}

func readRegions(rows *rowReader, l layouts) (*regions, error) {
	index, layout, split := l.find(rows.start)
	if index < 0 {
		return nil, rows.noHeader(l.expected)
	}
	var (
		found problems
		all   = &regions{file: rows.content.name, byChrom: map[string][]region{}}
		lines = bufio.NewScanner(rows.linesFrom(index))
	)
	lines.Buffer(nil, int(rows.budget.LineBytes)+4*bufferBytes)
	for rows.line = index + 1; !found.full() && lines.Scan(); rows.line++ {
		if rows.lineBytes = 0; rows.line > rows.maxRows {
			return nil, refuse(rows.at(-1).tooLarge("the table passes the limit of %d rows", rows.maxRows))
		}
		cells := split(lines.Text())
		if len(cells) == 0 || isRemark(lines.Text()) {
			continue
		}
		chrom, r, misfit := layout.parse(cells)
		name, err := rows.text(r.name)
		if misfit >= 0 || err != nil || strings.ContainsRune(chrom, 0) {
			found.add(rows.at(misfit).problem("the row is unlike that on line %d; expected a %s", index+1, l.expected))
			continue
		}
		r.name, chrom = name, chromKey(decode(chrom))
		all.byChrom[chrom] = append(all.byChrom[chrom], r)
	}
	if err := lines.Err(); err != nil {
		return nil, refuse(rows.content.explain(rows.line, err))
	}
	for _, each := range all.byChrom {
		slices.SortFunc(each, func(a, b region) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.name, b.name))
		})
	}
	return all, found.err()
}
