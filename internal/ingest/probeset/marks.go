package probeset

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/pattern"
	"dmh/internal/ingest/problem"
)

const (
	// genePrefix turns an item of a list from probes to their genes.
	genePrefix = "gene:"

	// maxWildcards bounds the patterns in a list, each of which is tried on every probe.
	maxWildcards = 100
)

// Mark returns the marks with those of the probes that a field of the upload lists.
func Mark(p experiment.Probes, marks []bool, field, listed string, report *problem.Report) []bool {
	list := pattern.Parse(listed)
	if list.Items == nil {
		return marks
	}
	if len(list.Wildcards) > maxWildcards {
		report.Add(problem.Position{}.TooLarge("%s has %d patterns, and the limit is %d", field, len(list.Wildcards), maxWildcards))
		return marks
	}
	if marks == nil {
		marks = make([]bool, len(p.Names))
	}

	isGene := func(item string) bool { return strings.HasPrefix(item, genePrefix) }
	ofProbes := pattern.Of(slices.DeleteFunc(slices.Clone(list.Items), isGene))
	ofGenes := pattern.Of(slices.DeleteFunc(slices.Clone(list.Items), func(item string) bool { return !isGene(item) }))
	isUsed := map[string]bool{}
	try := func(list pattern.List, name string, row int) {
		item := list.Match(name)
		if item != "" {
			marks[row] = true
			isUsed[item] = true
		}
	}
	for row, name := range p.Names {
		try(ofProbes, name, row)
		try(ofProbes, withoutReplicateNumber(name), row)
		if p.Gene != nil && ofGenes.Items != nil {
			for _, gene := range experiment.Genes(p.Gene[row]) {
				try(ofGenes, genePrefix+gene, row)
			}
		}
	}

	unused := slices.DeleteFunc(list.Items, func(item string) bool { return isUsed[item] })
	if len(isUsed) == 0 {
		report.Add(problem.Position{}.Problem("%s matches no probe; it takes names or patterns such as mito*, and the probes are %s",
			field, problem.Names(p.Names)))
	} else if len(unused) > 0 {
		report.Warn("in %s, these match no further probe: %s", field, problem.Names(unused))
	}
	return marks
}
