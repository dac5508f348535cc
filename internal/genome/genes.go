package genome

import (
	"iter"
	"sort"

	"dmh/internal/experiment"
)

// GeneReach is how near a probe a gene must start, in bases, as in the MLDA paper's Table 2.
const GeneReach = 5000

// GenesNear yields the rows of the probes that have genes starting within [GeneReach], and
// the names of those. The names last until the next row.
func (r *Regions) GenesNear(p experiment.Probes) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var names []string
		for row, at := range places(p) {
			genes := r.byChrom[at.chrom]
			first := sort.Search(len(genes), func(i int) bool { return genes[i].start >= at.from-GeneReach })
			end := sort.Search(len(genes), func(i int) bool { return genes[i].start > at.to+GeneReach })
			names = names[:0]
			for _, gene := range genes[first:end] {
				names = append(names, gene.name)
			}
			if len(names) > 0 && !yield(row, names) {
				return
			}
		}
	}
}
