package genome

import (
	"regexp"
	"strconv"
	"strings"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
)

// Kind is a kind of table.
type Kind struct {
	Expected string   // as in "found no …"
	layouts  []layout // tried in order, on the first row that fits any
	nameKeys []string // the headers that outweigh a layout's place for the name
}

// none stands for a column that a layout lacks.
const none = -1

// layout places the columns of a table that counts from 0, as UCSC's do. With a strand, a
// row stands for its first base in that direction.
type layout struct {
	chrom, start, name, strand int // the end follows the start

	hasBin     bool // the first column is UCSC's index, a whole number
	minColumns int
}

// The kinds of table.
var (
	Islands = Kind{
		Expected: "row with a chromosome, a start and an end, as in a BED file or a UCSC table",
		layouts: []layout{
			{chrom: 0, start: 1, name: 3, strand: none}, // BED
			{chrom: 1, start: 2, name: 4, strand: none}, // cpgIslandExt, after UCSC's column bin
		},
	}
	Genes = Kind{
		Expected: "row with a gene's name, place and strand, as in a BED6, refFlat or refGene file",
		layouts: []layout{
			{chrom: 0, start: 1, name: 3, strand: 5},                                // BED6
			{chrom: 2, start: 4, name: 12, strand: 3, hasBin: true, minColumns: 13}, // refGene
			{chrom: 2, start: 4, name: 1, strand: 3, hasBin: true},                  // with transcripts only
			{chrom: 2, start: 4, name: 0, strand: 3},                                // refFlat
			{chrom: 1, start: 3, name: 11, strand: 2, minColumns: 15},               // refGene without its bin
		},
		nameKeys: []string{"name2", "genename", "genesymbol", "symbol"},
	}
)

// cellsOf appends the cells of a row that the layout reads, and blanks for the others.
func (l layout) cellsOf(row *delimited.Row, cells []string) []string {
	for column := range min(row.Len(), max(l.start+1, l.name, l.strand)+1) {
		switch column {
		case l.name, l.chrom:
			cells = append(cells, row.Seen(column))
		case l.start, l.start + 1, l.strand:
			cells = append(cells, row.Value(column))
		default:
			cells = append(cells, "")
		}
	}
	return cells
}

// parse returns a row's region, and the column that does not fit, or −1.
func (l layout) parse(cells []string) (r region, misfit int) {
	if len(cells) <= max(l.start+1, l.strand) {
		return r, len(cells)
	}
	start, startErr := strconv.ParseFloat(cells[l.start], 64)
	end, endErr := strconv.ParseFloat(cells[l.start+1], 64)
	switch {
	case startErr != nil || !(start >= 0):
		return r, l.start
	case endErr != nil || !(end >= start && end < 1<<53):
		return r, l.start + 1
	case l.strand == none:
		r = region{start: start + 1, end: end}
	case cells[l.strand] == "+":
		r = region{start: start + 1, end: start + 1}
	case cells[l.strand] == "-":
		r = region{start: end, end: end}
	default:
		return r, l.strand
	}
	if l.name < len(cells) && cells[l.name] != "." && cells[l.name] != "NA" {
		r.name = cells[l.name]
	}
	return r, -1
}

func (l layout) fits(cells []string) bool {
	_, misfit := l.parse(cells)
	return misfit < 0 && len(cells) >= l.minColumns && (!l.hasBin || delimited.IsWhole(cells[0])) && !isRemark(cells[0])
}

// firstRow is the first line of a file that fits a layout.
type firstRow struct {
	index     int
	separator byte
	layout    layout
	header    []string // the line above it, if that has as many cells
}

// Fits reports whether a file with these first lines is of the kind.
func (k Kind) Fits(head []string) bool {
	_, found := k.findFirstRow(head)
	return found
}

func (k Kind) findFirstRow(head []string) (firstRow, bool) {
	for index, line := range head {
		for _, separator := range []byte(delimited.Separators + " ") {
			cells := delimited.SplitLine(line, separator)
			for _, l := range k.layouts {
				if l.fits(cells) {
					first := firstRow{index: index, separator: separator, layout: l}
					k.readHeader(&first, head, len(cells))
					return first, first.isOfGenome(cells)
				}
			}
		}
	}
	return firstRow{}, false
}

// genomeKey matches the headers of chromosomes and of starts, and those that R makes up.
var genomeKey = regexp.MustCompile(`chr|seq|contig|scaffold|start|begin|from|^[vx]\d+$`)

// isOfGenome tells a table of regions from any other that has two rising numbers in a row.
func (f firstRow) isOfGenome(cells []string) bool {
	if f.header == nil || strings.HasPrefix(strings.ToLower(cells[f.layout.chrom]), "chr") {
		return true
	}
	return genomeKey.MatchString(header.Key(f.header[f.layout.chrom])) || genomeKey.MatchString(header.Key(f.header[f.layout.start]))
}

func (k Kind) readHeader(first *firstRow, head []string, columns int) {
	if first.index == 0 {
		return
	}
	cells := delimited.SplitLine(head[first.index-1], first.separator)
	if len(cells) != columns || cells[0] == "" || delimited.IsNumber(cells[first.layout.start]) {
		return
	}
	first.header = cells
	named := delimited.Heading{Keys: header.Keys(cells)}.Column(k.nameKeys...)
	if named >= 0 {
		first.layout.name = named
	}
}
