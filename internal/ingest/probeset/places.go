package probeset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/genome"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
)

// maxGeneStarts within reach of one probe is far more than any genome has.
const maxGeneStarts = 1000

// countPlaced finds fault with a file of regions if no probe has coordinates.
func countPlaced(p experiment.Probes, regions *genome.Regions, report *problem.Report) int {
	placed := genome.CountPlaced(p)
	if placed == 0 {
		report.Add(problem.In(regions.File).Problem("no probe has coordinates to look up here; " +
			"give them the columns chrom and start, in the table or in a probes file"))
	}
	return placed
}

// AssignIslands gives each probe the island nearest its middle, within the padding.
func AssignIslands(p *experiment.Probes, islands *genome.Regions, padding int, acceptLowOverlap bool, report *problem.Report) {
	placed := countPlaced(*p, islands, report)
	if placed == 0 {
		return
	}
	assigned, inside := islands.IslandsAt(*p, padding)
	share := fmt.Sprintf("%d of the %d probes with coordinates (%.1f%%) lie in an island", inside, placed, 100*float64(inside)/float64(placed))
	at := problem.In(islands.File)
	switch {
	case inside == 0:
		report.Add(at.Problem("only %s, so the file is probably of another genome build or species", share))
	case 2*inside < placed && !acceptLowOverlap:
		report.Add(at.Problem("only %s, so the file is probably of another genome build; "+
			"if the array is not one of CpG islands, state accept_low_overlap=true", share))
	case inside < placed:
		report.Warn("%s: %s; the others take no part in methods on islands", islands.File, share)
	}
	if p.Island != nil {
		report.Warn("%s replaces the islands that the probes had", islands.File)
	}
	p.Island = assigned
}

// AssignGenes adds to each probe's genes those that start near it.
func AssignGenes(ctx context.Context, p *experiment.Probes, genes *genome.Regions, b *budget.Budget, report *problem.Report) error {
	if countPlaced(*p, genes, report) == 0 {
		return nil
	}
	if p.Gene == nil {
		p.Gene = make([]string, len(p.Names))
	}
	at := problem.In(genes.File)
	hasAny := false
	for row, near := range genes.GenesNear(*p) {
		if len(near) > maxGeneStarts {
			return at.TooLarge("%d genes start near one probe, and the limit is %d", len(near), maxGeneStarts).Err()
		}
		hasAny = true
		names := experiment.Genes(p.Gene[row])
		for _, cell := range near {
			names = append(names, experiment.Genes(cell)...)
		}
		slices.Sort(names)
		joined := strings.Join(slices.Compact(names), ";")
		if err := cmp.Or(ctx.Err(), b.Keep(at, budget.Use{TextBytes: int64(len(joined))})); err != nil {
			return err
		}
		p.Gene[row] = joined
	}
	if !hasAny {
		report.Add(at.Problem("no gene starts within %d bases of any probe; check that the file is of the same genome", genome.GeneReach))
	}
	return nil
}
