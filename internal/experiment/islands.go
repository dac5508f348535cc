package experiment

import (
	"math"
	"slices"
	"strings"

	"dmh/internal/table"
)

// Islands groups probes by their CpG island, in order of first appearance.
type Islands struct {
	// Places has an entry per island: its name in Names, the genes of all its
	// probes, and the stretch that they cover.
	Places Probes

	Rows      [][]int // of each island's probes
	Scattered []bool  // whether they lie on several chromosomes, and so have no place
}

// Islands groups the probes. Those in no island are left out.
func (p Probes) Islands() Islands {
	var (
		islands Islands
		indexOf = map[string]int{}
	)
	// An island's probes are usually adjacent, so they are taken a run at a time.
	all := make([]int, len(p.Island))
	for to := 0; to < len(all); {
		from := to
		name := p.Island[from]
		for ; to < len(all) && p.Island[to] == name; to++ {
			all[to] = to
		}
		if i, ok := indexOf[name]; ok {
			islands.Rows[i] = append(islands.Rows[i], all[from:to]...)
		} else if name != "" {
			indexOf[name] = len(islands.Rows)
			islands.Places.Names = append(islands.Places.Names, name)
			islands.Rows = append(islands.Rows, all[from:to:to])
		}
	}
	for _, rows := range islands.Rows {
		islands.place(p, rows)
	}
	return islands
}

// place adds the genes and the stretch of the island that has some probes.
func (is *Islands) place(p Probes, rows []int) {
	if p.Gene != nil {
		is.Places.Gene = append(is.Places.Gene, genesOf(p.Gene, rows))
	}
	chrom, scattered := p.chromosomeOf(rows)
	is.Scattered = append(is.Scattered, scattered)
	if p.Chrom != nil {
		is.Places.Chrom = append(is.Places.Chrom, chrom)
	}
	if p.Start == nil {
		return
	}
	start, end := p.stretchOf(rows)
	if scattered {
		start = math.NaN()
		end = math.NaN()
	}
	is.Places.Start = append(is.Places.Start, start)
	is.Places.End = append(is.Places.End, end)
}

// chromosomeOf returns no name if the probes lie on several chromosomes.
func (p Probes) chromosomeOf(rows []int) (chrom string, several bool) {
	for _, row := range rows {
		if p.Chrom == nil || p.Chrom[row] == "" {
			continue
		}
		if chrom != "" && !strings.EqualFold(chrom, p.Chrom[row]) {
			return "", true
		}
		chrom = p.Chrom[row]
	}
	return chrom, false
}

// stretchOf is infinite, and so missing in a table, if none of the probes has a start.
func (p Probes) stretchOf(rows []int) (start, end float64) {
	start = math.Inf(1)
	end = math.Inf(-1)
	for _, row := range rows {
		if from, to := p.Extent(row); !math.IsNaN(from) {
			start = min(start, from)
			end = max(end, to)
		}
	}
	return start, end
}

// Extent returns a probe's first and last base, or NaN if it has no start.
func (p Probes) Extent(row int) (from, to float64) {
	if p.Start == nil {
		return math.NaN(), math.NaN()
	}
	if p.End == nil || math.IsNaN(p.End[row]) {
		return p.Start[row], p.Start[row]
	}
	return min(p.Start[row], p.End[row]), max(p.Start[row], p.End[row])
}

// Genes splits a cell of the gene column.
func Genes(cell string) []string {
	genes := strings.Split(cell, ";")
	for i := range genes {
		genes[i] = strings.TrimSpace(genes[i])
	}
	return slices.DeleteFunc(genes, func(gene string) bool { return gene == "" })
}

// genesOf joins the genes of some probes, sorted and without repeats.
func genesOf(cells []string, rows []int) string {
	var genes []string
	for i, row := range rows {
		if i == 0 || cells[row] != cells[rows[i-1]] {
			genes = append(genes, Genes(cells[row])...)
		}
	}
	slices.Sort(genes)
	return strings.Join(slices.Compact(genes), ";")
}

// Columns returns the islands' names and places. Every table of islands starts
// with these.
func (is Islands) Columns() []table.Column {
	columns := is.Places.Columns()
	columns[0].Name = ColumnIsland
	return columns
}
