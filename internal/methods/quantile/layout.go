package quantile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regional"
	"dmh/internal/table"
)

// layout puts samples, islands and probes in an order that does not depend on the
// upload's, so that no result does. The tests on islands work in this order.
type layout struct {
	samples []int // indices of the study's, by name
	islands []int // indices of the experiment's, along the genome and then those with no place

	rows        [][]int         // of each of those islands, along it
	chromosomes []regional.Span // runs of those islands
}

func newLayout(samples []experiment.Sample, probes experiment.Probes, islands experiment.Islands) layout {
	l := layout{samples: experiment.ByName(samples, table.Indices(len(samples))), islands: table.Indices(len(islands.Rows))}

	chromosomes := chromosomeKeys(islands.Places)
	slices.SortFunc(l.islands, func(a, b int) int {
		if chromosomes[a] != chromosomes[b] {
			return compareChromosomes(chromosomes[a], chromosomes[b])
		}
		return compareAlong(islands.Places, a, b)
	})

	alongIsland := func(a, b int) int { return compareAlong(probes, a, b) }
	for place, i := range l.islands {
		rows := islands.Rows[i]
		if !slices.IsSortedFunc(rows, alongIsland) {
			rows = slices.SortedFunc(slices.Values(rows), alongIsland)
		}
		l.rows = append(l.rows, rows)

		if chromosomes[i] == "" {
			continue
		}
		if place == 0 || chromosomes[i] != chromosomes[l.islands[place-1]] {
			l.chromosomes = append(l.chromosomes, regional.Span{From: place})
		}
		l.chromosomes[len(l.chromosomes)-1].To = place + 1
	}
	return l
}

// chromosomeKeys returns each island's chromosome in lower case, or "" if it has no place.
func chromosomeKeys(places experiment.Probes) []string {
	keys := make([]string, len(places.Names))
	if places.Chrom == nil || places.Start == nil {
		return keys
	}
	for i, start := range places.Start {
		if !math.IsNaN(start) && !math.IsInf(start, 0) {
			keys[i] = strings.ToLower(places.Chrom[i])
		}
	}
	return keys
}

// compareChromosomes puts the islands with no chromosome last.
func compareChromosomes(a, b string) int {
	if a == "" || b == "" {
		return len(b) - len(a)
	}
	return compareNames(a, b)
}

// compareAlong orders two probes, or islands, by their starts and then by their names.
func compareAlong(places experiment.Probes, a, b int) int {
	if places.Start != nil {
		if order := cmp.Compare(places.Start[a], places.Start[b]); order != 0 {
			return order
		}
	}
	return compareNames(places.Names[a], places.Names[b])
}

// compareNames puts shorter names first, so that chr2 comes before chr10.
func compareNames(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// inverse returns, for each index, its place in an order.
func inverse(order []int) []int {
	places := make([]int, len(order))
	for place, i := range order {
		places[i] = place
	}
	return places
}
