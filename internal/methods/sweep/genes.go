package sweep

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/table"
)

// knownGene is one name in a sweep's lists.
type knownGene struct {
	name     string
	list     string // the parameter that named it
	islands  []int  // in knownGenes.islands
	unscored bool   // in some evaluation, since none of its islands was fitted
}

// knownGenes ties a sweep's lists to the islands that they name.
type knownGenes struct {
	genes   []knownGene
	islands experiment.Islands // only those named, without their places
}

func geneKey(name string) string {
	return strings.ToLower(strings.TrimSpace(name))
}

func checkKnownGenes(params analysis.Params) error {
	var faults []error
	listOf := map[string]string{}
	for _, param := range []analysis.Param{methylatedParam, unmethylatedParam} {
		if len(params.List(param)) < 2 {
			faults = append(faults, fmt.Errorf("%s must list at least two genes or islands", param.Name))
		}
		for _, name := range params.List(param) {
			if list, ok := listOf[geneKey(name)]; ok && list != param.Name {
				faults = append(faults, fmt.Errorf("%q is listed as both methylated and unmethylated", name))
			}
			listOf[geneKey(name)] = param.Name
		}
	}
	return errors.Join(faults...)
}

// matchKnownGenes matches names in any letter case. One that is repeated counts once.
func matchKnownGenes(all experiment.Islands, params analysis.Params) (*knownGenes, error) {
	known := &knownGenes{}
	indexOf := map[string]int{}
	for _, param := range []analysis.Param{methylatedParam, unmethylatedParam} {
		for _, name := range params.List(param) {
			if _, repeated := indexOf[geneKey(name)]; !repeated {
				indexOf[geneKey(name)] = len(known.genes)
				known.genes = append(known.genes, knownGene{name: name, list: param.Name})
			}
		}
	}

	for i, island := range all.Places.Names {
		names := []string{island}
		matched := false
		if all.Places.Gene != nil {
			names = append(names, experiment.Genes(all.Places.Gene[i])...)
		}
		for _, name := range names {
			if k, ok := indexOf[geneKey(name)]; ok {
				known.genes[k].islands = slices.Compact(append(known.genes[k].islands, len(known.islands.Rows)))
				matched = true
			}
		}
		if matched {
			known.islands.Rows = append(known.islands.Rows, all.Rows[i])
			known.islands.Scattered = append(known.islands.Scattered, all.Scattered[i])
		}
	}

	var faults []error
	for _, param := range []analysis.Param{methylatedParam, unmethylatedParam} {
		if n := known.matches(param); n < 2 {
			faults = append(faults, fmt.Errorf("%d of the names in %s match a gene or an island, and at least two must", n, param.Name))
		}
	}
	if faults != nil {
		return nil, errors.Join(append(faults, fmt.Errorf("these match none: %s", strings.Join(known.unmatched(), ", ")))...)
	}
	return known, nil
}

func (k *knownGenes) names(passes func(knownGene) bool) []string {
	names := []string{}
	for _, gene := range k.genes {
		if passes(gene) {
			names = append(names, gene.name)
		}
	}
	return names
}

func (k *knownGenes) matches(list analysis.Param) int {
	return len(k.names(func(g knownGene) bool { return g.list == list.Name && g.islands != nil }))
}

func (k *knownGenes) unmatched() []string {
	return k.names(func(g knownGene) bool { return g.islands == nil })
}

// evaluate gives each gene the best score of its islands, of those that are not NaN.
func (k *knownGenes) evaluate(score func(island int) float64) regression.Evaluation {
	scores := map[string][]float64{}
	for i, gene := range k.genes {
		best := math.Inf(-1)
		for _, island := range gene.islands {
			if s := score(island); s > best {
				best = s
			}
		}
		if best >= 0 {
			scores[gene.list] = append(scores[gene.list], best)
		} else if gene.islands != nil {
			k.genes[i].unscored = true
		}
	}
	return regression.Evaluate(scores[methylatedParam.Name], scores[unmethylatedParam.Name])
}

func (k *knownGenes) summary() map[string]any {
	return map[string]any{
		"methylated": k.matches(methylatedParam), "unmethylated": k.matches(unmethylatedParam),
		"unmatched": k.unmatched(), "islands": len(k.islands.Rows),
	}
}

func (k *knownGenes) warnings() (warnings []string) {
	if names := k.unmatched(); len(names) > 0 {
		warnings = append(warnings, "these names match no gene and no island, and take no part: "+strings.Join(names, ", "))
	}
	if names := k.names(func(g knownGene) bool { return g.unscored }); len(names) > 0 {
		warnings = append(warnings, "these take no part at some or all quantiles, where none of their islands could be fitted: "+strings.Join(names, ", "))
	}
	return warnings
}

func (k *knownGenes) table() table.Table {
	return table.Table{Name: genesTable, Columns: []table.Column{
		table.Of("name", k.genes, func(g knownGene) string { return g.name }),
		table.Of("list", k.genes, func(g knownGene) string { return g.list }),
		table.Of("islands", k.genes, func(g knownGene) float64 { return float64(len(g.islands)) }),
	}}
}
