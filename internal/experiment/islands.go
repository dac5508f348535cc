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
	for from, to := 0, 0; from < len(all); from = to {
		name := p.Island[from]
		for ; to < len(all) && p.Island[to] == name; to++ {
			all[to] = to
		}
		if i, ok := indexOf[name]; ok {
			islands.Rows[i] = append(islands.Rows[i], all[from:to]...)
		} else if name != "" {
			indexOf[name] = len(islands.Rows)
			islands.Places.Names, islands.Rows = append(islands.Places.Names, name), append(islands.Rows, all[from:to:to])
		}
	}
	for _, rows := range islands.Rows {
		islands.place(p, rows)
	}
	return islands
}

func (is *Islands) place(p Probes, rows []int) {
	if p.Gene != nil {
		is.Places.Gene = append(is.Places.Gene, genesOf(p.Gene, rows))
	}
	chrom, start, end, scattered := "", math.Inf(1), math.Inf(-1), false
	for _, row := range rows {
		if p.Chrom != nil && p.Chrom[row] != "" {
			scattered = scattered || chrom != "" && !strings.EqualFold(chrom, p.Chrom[row])
			chrom = p.Chrom[row]
		}
		if from, to := p.Extent(row); !math.IsNaN(from) {
			start, end = min(start, from), max(end, to)
		}
	}
	if scattered {
		chrom, start, end = "", math.NaN(), math.NaN()
	}
	is.Scattered = append(is.Scattered, scattered)
	if p.Chrom != nil {
		is.Places.Chrom = append(is.Places.Chrom, chrom)
	}
	if p.Start != nil {
		is.Places.Start, is.Places.End = append(is.Places.Start, start), append(is.Places.End, end)
	}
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
