// Package scan puts an upload's scanner files together: it names their spots, lines them
// up, and joins the files that hold one dye each.
package scan

import (
	"cmp"
	"fmt"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// Align puts the spots of every scan in the order of their places on the first, which undoes
// any sorting in a spreadsheet. The first scan then describes the probes of all.
//
// Scans of another print run have the same probes in other places. They are joined by their
// ids, if those are unique.
func Align(scans []*parsed.Table, report *problem.Report) {
	if len(scans) == 0 {
		return
	}
	first := scans[0]
	firstOrder := orderOfPlaces(first.Scan.Spots)
	a := aligner{file: first.File, spots: pick(first.Scan.Spots, firstOrder), report: report}
	a.hasBlocks = a.spots.HasBlocks && parsed.AreBlocks(a.spots.Places[0])

	orders := map[*parsed.Spots][]int{first.Scan.Spots: firstOrder}
	for _, t := range scans {
		order, isKnown := orders[t.Scan.Spots]
		if !isKnown {
			order = a.orderOf(t)
			orders[t.Scan.Spots] = order
		}
		if order != nil {
			t.Pick(order)
		}
	}
	if a.hasBlocks {
		blocks := &parsed.Annotation{At: first.Probes().At, Name: experiment.ColumnBlock, Values: table.Numbers(a.spots.Places[0])}
		first.Annotations = append(first.Annotations, blocks)
	}
}

// orderOfPlaces returns nil if the spots are in that order.
func orderOfPlaces(spots *parsed.Spots) []int {
	order := make([]int, len(spots.Names))
	for i := range order {
		order[i] = i
	}
	byPlace := func(a, b int) int {
		for _, place := range spots.Places {
			if place[a] != place[b] {
				return cmp.Compare(place[a], place[b])
			}
		}
		return cmp.Compare(a, b)
	}
	if slices.IsSortedFunc(order, byPlace) {
		return nil
	}
	slices.SortFunc(order, byPlace)
	return order
}

func pick(spots *parsed.Spots, order []int) *parsed.Spots {
	if order == nil {
		return spots
	}
	picked := &parsed.Spots{Names: table.Pick(spots.Names, order), HasBlocks: spots.HasBlocks}
	for _, place := range spots.Places {
		picked.Places = append(picked.Places, table.Pick(place, order))
	}
	return picked
}

// aligner compares scans with the first.
type aligner struct {
	file      string
	spots     *parsed.Spots
	hasBlocks bool // that all scans so far agree on
	report    *problem.Report
}

// orderOf returns the rows of a scan that match the first's, or nil if there is nothing to reorder.
func (a *aligner) orderOf(t *parsed.Table) []int {
	spots := t.Scan.Spots
	order := orderOfPlaces(spots)
	difference := a.differenceFrom(pick(spots, order))
	if difference == "" {
		return order
	}
	order = a.orderOfIDs(spots.Names)
	if order == nil {
		a.report.Add(problem.In(t.File).Problem("the spots do not line up with those of %s: %s; "+
			"an experiment's arrays must have the same spots, in the same places unless their ids are unique", a.file, difference))
		return nil
	}

	a.report.Warn("%s has its spots in other places than %s, and is joined to it by their ids", t.File, a.file)
	if a.hasBlocks && (!spots.HasBlocks || !parsed.SameNumbers(a.spots.Places[0], table.Pick(spots.Places[0], order))) {
		a.hasBlocks = false
		a.report.Warn("%s has its probes in other blocks than %s, so the experiment keeps no blocks", t.File, a.file)
	}
	return order
}

// differenceFrom describes the first way in which sorted spots differ from the first scan's.
func (a *aligner) differenceFrom(other *parsed.Spots) string {
	ours, theirs := a.spots.Names, other.Names
	switch {
	case len(ours) != len(theirs):
		return fmt.Sprintf("it has %d spots, and that has %d", len(theirs), len(ours))
	case !slices.Equal(ours, theirs):
		row := parsed.FirstDifference(table.Texts(ours), table.Texts(theirs))
		return fmt.Sprintf("spot %d is %s here, and %s there", row+1, problem.Quote(theirs[row]), problem.Quote(ours[row]))
	case !slices.EqualFunc(a.spots.Places, other.Places, parsed.SameNumbers):
		return "they are in other places"
	default:
		return ""
	}
}

// orderOfIDs returns nil unless the names are the first scan's, each once.
func (a *aligner) orderOfIDs(names []string) []int {
	if len(names) != len(a.spots.Names) {
		return nil
	}
	rowOf := make(map[string]int, len(names))
	for row, name := range names {
		rowOf[name] = row
	}
	order := make([]int, len(names))
	for i, name := range a.spots.Names {
		row, isUnused := rowOf[name]
		if !isUnused {
			return nil
		}
		order[i] = row
		delete(rowOf, name)
	}
	return order
}
