package ingest

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"dmh/internal/experiment"
)

const (
	// DefaultIslandPadding takes in 99.9% of the probes of Agilent's CpG island array,
	// of which 81.5% have their middle within an island.
	DefaultIslandPadding = 100

	// geneReach is how near a probe a gene must start, as in the MLDA paper's Table 2.
	geneReach = 5000

	// maxGeneStarts within reach of one probe is far more than any genome has.
	maxGeneStarts = 1000
)

// eachPlaced calls visit for the probes that have coordinates, and counts them.
func (a *assembly) eachPlaced(p experiment.Probes, file string, visit func(row int, chrom string, from, to float64)) (placed int) {
	for row, chrom := range p.Chrom {
		if from, to := p.Extent(row); chrom != "" && !math.IsNaN(from) {
			visit(row, chromKey(chrom), from, to)
			placed++
		}
	}
	if placed == 0 {
		a.add(Position{File: file}.problem("no probe has coordinates to look up here; give them the columns chrom and start, in the table or in a probes file"))
	}
	return placed
}

// assignIslands gives each probe the island nearest its middle, within the padding.
func (a *assembly) assignIslands(p *experiment.Probes, islands *regions) {
	if islands == nil {
		return
	}
	if !islands.hasDistinctNames() {
		islands.nameByPlace()
	}
	reaching := islands.furthestReaching()
	assigned, inside := make([]string, len(p.Names)), 0
	placed := a.eachPlaced(*p, islands.file, func(row int, chrom string, from, to float64) {
		candidates, middle := islands.byChrom[chrom], (from+to)/2
		next := sort.Search(len(candidates), func(i int) bool { return candidates[i].start > middle })
		nearest, distance := -1, math.Inf(1)
		if next > 0 {
			nearest = reaching[chrom][next-1]
			distance = middle - candidates[nearest].end
		}
		if next < len(candidates) && candidates[next].start-middle < distance {
			nearest, distance = next, candidates[next].start-middle
		}
		if distance <= float64(a.IslandPadding) {
			assigned[row] = candidates[nearest].name
			inside++
		}
	})

	share := fmt.Sprintf("%d of the %d probes with coordinates (%.1f%%) lie in an island", inside, placed, 100*float64(inside)/float64(placed))
	switch {
	case placed == 0:
	case inside == 0 || 2*inside < placed && !a.AcceptLowOverlap:
		a.add(Position{File: islands.file}.problem("only %s, so the file is probably of another genome build; if the array is not one of CpG islands, state accept_low_overlap=true", share))
	case inside < placed:
		a.warn("%s: %s; the others take no part in methods on islands", islands.file, share)
	}
	if p.Island != nil {
		a.warn("%s replaces the islands that the probes had", islands.file)
	}
	p.Island = assigned
}

// nameByPlace names each region by its position, as the UCSC browser writes it.
func (r *regions) nameByPlace() {
	for chrom, each := range r.byChrom {
		if len(chrom) == 1 {
			chrom = strings.ToUpper(chrom)
		}
		for i := range each {
			each[i].name = fmt.Sprintf("chr%s:%.0f-%.0f", chrom, each[i].start, each[i].end)
		}
	}
}

// hasDistinctNames is false for UCSC's names, which are only counts of CpGs.
func (r *regions) hasDistinctNames() bool {
	seen := map[string]bool{"": true}
	for _, each := range r.byChrom {
		for _, island := range each {
			if seen[island.name] || strings.HasPrefix(island.name, "CpG:") || isNumber(island.name) {
				return false
			}
			seen[island.name] = true
		}
	}
	return true
}

// furthestReaching returns, for each region, the one that ends last of those up to it.
func (r *regions) furthestReaching() map[string][]int {
	reaching := map[string][]int{}
	for chrom, each := range r.byChrom {
		best := 0
		for i := range each {
			if each[i].end > each[best].end {
				best = i
			}
			reaching[chrom] = append(reaching[chrom], best)
		}
	}
	return reaching
}

// assignGenes adds to each probe's genes those that start within reach of it.
func (a *assembly) assignGenes(p *experiment.Probes, genes *regions) {
	if genes == nil {
		return
	}
	if p.Gene == nil {
		p.Gene = make([]string, len(p.Names))
	}
	most := 0
	placed := a.eachPlaced(*p, genes.file, func(row int, chrom string, from, to float64) {
		near := genes.byChrom[chrom]
		near = near[:sort.Search(len(near), func(i int) bool { return near[i].start > to+geneReach })]
		near = near[sort.Search(len(near), func(i int) bool { return near[i].start >= from-geneReach }):]
		if most = max(most, len(near)); len(near) == 0 || most > maxGeneStarts {
			return
		}
		names := experiment.Genes(p.Gene[row])
		for _, gene := range near {
			names = append(names, experiment.Genes(gene.name)...)
		}
		slices.Sort(names)
		p.Gene[row] = strings.Join(slices.Compact(names), ";")
	})
	if at := (Position{File: genes.file}); most > maxGeneStarts {
		a.add(at.tooLarge("%d genes start near one probe, and the limit is %d", most, maxGeneStarts))
	} else if most == 0 && placed > 0 {
		a.add(at.problem("no gene starts within %d bases of any probe; check that the file is of the same genome", geneReach))
	}
}
