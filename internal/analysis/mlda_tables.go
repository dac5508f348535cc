package analysis

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

func mldaTables(e *experiment.Experiment, scored []discriminant.SampleResult, comparison discriminant.Comparison) []table.Table {
	var (
		models  []discriminant.Model
		ratios  = table.Table{Name: likelihoodRatiosTable, Columns: e.Probes.Columns()}
		scores  = table.Table{Name: scoresTable, Columns: e.Probes.Columns()}
		rates   = make([][]discriminant.Cutoffs, len(scored))
		cutoffs = make([][]discriminant.Cutoffs, len(scored))
	)
	for i, result := range scored {
		sample := e.Samples[i]
		models = append(models, result.Models[:]...)
		rates[i], cutoffs[i] = result.Candidates, []discriminant.Cutoffs{result.Cutoffs}
		for j, array := range sample.Arrays {
			name := experiment.ArrayID{Sample: sample.Name, Array: array}.String()
			ratios.Columns = append(ratios.Columns, table.Column{Name: name, Group: "arrays", Values: table.Numbers(result.LikelihoodRatios[j])})
		}
		scores.Columns = append(scores.Columns, table.Column{Name: sample.Name, Group: "samples", Values: table.Fixed(result.Scores)})
	}
	criteriaMet := table.Of("criteria_met", scored, func(r discriminant.SampleResult) bool { return r.CriteriaMet })

	return []table.Table{
		{Name: modelsTable, Columns: modelColumns(e.ArrayIDs(), models)},
		ratios,
		{Name: ratesTable, Columns: cutoffColumns(e.Samples, rates)},
		{Name: cutoffsTable, Columns: append(cutoffColumns(e.Samples, cutoffs), criteriaMet)},
		scores,
		{Name: residualsTable, Columns: append(e.Probes.Pick(comparison.Probes).Columns(), residualColumns(comparison)...)},
		{Name: lociTable, Columns: lociColumns(e.Probes, comparison)},
	}
}

func modelColumns(ids []experiment.ArrayID, models []discriminant.Model) []table.Column {
	fitColumns := func(prefix string, fit func(discriminant.Model) discriminant.Fit) []table.Column {
		return []table.Column{
			table.Of(prefix+"intercept", models, func(m discriminant.Model) float64 { return m.CentredIntercept(fit(m)) }),
			table.Of(prefix+"slope", models, func(m discriminant.Model) float64 { return fit(m).Slope }),
			table.Of(prefix+"sigma", models, func(m discriminant.Model) float64 { return fit(m).Sigma }),
			table.Of(prefix+"r2", models, func(m discriminant.Model) float64 { return fit(m).R2 }),
		}
	}
	return slices.Concat(
		[]table.Column{
			table.Of("sample", ids, func(id experiment.ArrayID) string { return id.Sample }),
			table.Of("array", ids, func(id experiment.ArrayID) string { return id.Array }),
		},
		fitColumns("u_", func(m discriminant.Model) discriminant.Fit { return m.Unmethylated }),
		fitColumns("m_", func(m discriminant.Model) discriminant.Fit { return m.Methylated }),
		[]table.Column{
			table.Of("m_probes", models, func(m discriminant.Model) float64 { return float64(m.Methylated.Probes) }),
			table.Of("u_probes", models, func(m discriminant.Model) float64 { return float64(m.Unmethylated.Probes) }),
			table.Of("intermediate_offset", models, func(m discriminant.Model) float64 { return m.Offset }),
			table.Of("centring", models, discriminant.Model.Centring),
		},
	)
}

// cutoffColumns has a row for each pair of cut-offs of each sample.
func cutoffColumns(samples []experiment.Sample, bySample [][]discriminant.Cutoffs) []table.Column {
	rows := slices.Concat(bySample...)
	names := make(table.Texts, 0, len(rows))
	for i, sample := range samples {
		for range bySample[i] {
			names = append(names, sample.Name)
		}
	}
	return []table.Column{
		{Name: "sample", Values: names},
		table.Of("unmethylated", rows, func(c discriminant.Cutoffs) float64 { return c.Unmethylated }),
		table.Of("methylated", rows, func(c discriminant.Cutoffs) float64 { return c.Methylated }),
		table.Of("ir_methylated", rows, func(c discriminant.Cutoffs) float64 { return c.IRMethylated }),
		table.Of("ir_unmethylated", rows, func(c discriminant.Cutoffs) float64 { return c.IRUnmethylated }),
		table.Of("cr_methylated", rows, func(c discriminant.Cutoffs) float64 { return c.CRMethylated }),
		table.Of("cr_unmethylated", rows, func(c discriminant.Cutoffs) float64 { return c.CRUnmethylated }),
	}
}

func residualColumns(c discriminant.Comparison) []table.Column {
	return []table.Column{
		{Name: "baseline_score", Values: table.Numbers(c.BaselineMeans)},
		{Name: "case_score", Values: table.Numbers(c.CaseMeans)},
		{Name: "standardized_residual", Values: table.Numbers(c.StandardizedResiduals)},
	}
}

func lociColumns(probes experiment.Probes, c discriminant.Comparison) []table.Column {
	return slices.Concat(
		probes.Pick(table.Pick(c.Probes, c.Loci)).Columns(),
		[]table.Column{table.Of("direction", c.Loci, func(locus int) string { return direction(c.StandardizedResiduals[locus]) })},
		table.Table{Columns: residualColumns(c)}.Pick(c.Loci).Columns,
		[]table.Column{ranks(len(c.Loci))},
	)
}
