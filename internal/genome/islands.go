package genome

import (
	"fmt"
	"iter"
	"math"
	"sort"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
)

// DefaultIslandPadding takes in 99.9% of the probes of Agilent's CpG island array,
// of which 81.5% have their middle within an island.
const DefaultIslandPadding = 100

// place is where a probe lies.
type place struct {
	chrom    string // its key
	from, to float64
}

// places yields the rows of the probes that have coordinates.
func places(p experiment.Probes) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		var latest, key string // Probes of one chromosome are usually adjacent.
		for row, chrom := range p.Chrom {
			from, to := p.Extent(row)
			if chrom == "" || math.IsNaN(from) {
				continue
			}
			if chrom != latest {
				latest = chrom
				key = chromKey(chrom)
			}
			if !yield(row, place{chrom: key, from: from, to: to}) {
				return
			}
		}
	}
}

// CountPlaced returns the number of probes that have coordinates.
func CountPlaced(p experiment.Probes) int {
	count := 0
	for range places(p) {
		count++
	}
	return count
}

// IslandsAt returns for each probe the island nearest its middle, if that is within padding
// bases, and the number of probes that have one. Islands without distinct names are named by
// their places.
func (r *Regions) IslandsAt(p experiment.Probes, padding int) (islands []string, inside int) {
	if !r.hasDistinctNames() {
		r.nameByPlace()
	}
	reaching := r.furthestReaching()
	islands = make([]string, len(p.Names))
	for row, at := range places(p) {
		candidates := r.byChrom[at.chrom]
		middle := (at.from + at.to) / 2
		next := sort.Search(len(candidates), func(i int) bool { return candidates[i].start > middle })

		nearest := -1
		distance := math.Inf(1)
		if next > 0 {
			nearest = reaching[at.chrom][next-1]
			distance = middle - candidates[nearest].end
		}
		if next < len(candidates) && candidates[next].start-middle < distance {
			nearest = next
			distance = candidates[next].start - middle
		}
		if distance <= float64(padding) {
			islands[row] = candidates[nearest].name
			inside++
		}
	}
	return islands, inside
}

// hasDistinctNames is false for UCSC's names, which are only counts of CpGs.
func (r *Regions) hasDistinctNames() bool {
	seen := map[string]bool{"": true}
	for _, islands := range r.byChrom {
		for _, island := range islands {
			if seen[island.name] || strings.HasPrefix(island.name, "CpG:") || delimited.IsNumber(island.name) {
				return false
			}
			seen[island.name] = true
		}
	}
	return true
}

// nameByPlace names each region by its position, as the UCSC browser writes it.
func (r *Regions) nameByPlace() {
	for chrom, islands := range r.byChrom {
		if len(chrom) == 1 {
			chrom = strings.ToUpper(chrom)
		}
		for i := range islands {
			islands[i].name = fmt.Sprintf("chr%s:%.0f-%.0f", chrom, islands[i].start, islands[i].end)
		}
	}
}

// furthestReaching returns, for each region, the one that ends last of those up to it.
func (r *Regions) furthestReaching() map[string][]int {
	reaching := map[string][]int{}
	for chrom, regions := range r.byChrom {
		furthest := make([]int, len(regions))
		best := 0
		for i := range regions {
			if regions[i].end > regions[best].end {
				best = i
			}
			furthest[i] = best
		}
		reaching[chrom] = furthest
	}
	return reaching
}
