package mlda

import (
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

func tables(study *analysis.Study, scored Scored, loci listing) []table.Table {
	var (
		models     []discriminant.Model
		candidates [][]discriminant.Cutoffs
		chosen     [][]discriminant.Cutoffs
	)
	for _, result := range scored.results {
		models = append(models, result.Models[:]...)
		candidates = append(candidates, result.Candidates)
		chosen = append(chosen, []discriminant.Cutoffs{result.Cutoffs})
	}
	criteriaMet := table.Of("criteria_met", scored.results, func(r discriminant.SampleResult) bool { return r.CriteriaMet })

	probes := study.Data.Probes
	return []table.Table{
		scored.controls.table(probes),
		{Name: modelsTable, Columns: modelColumns(study.ArrayIDs(), models)},
		{Name: likelihoodRatiosTable, Columns: append(probes.Columns(), likelihoodRatioColumns(study.Samples, scored.results)...)},
		{Name: ratesTable, Columns: cutoffColumns(study.Samples, candidates)},
		{Name: analysis.CutoffsTable, Columns: append(cutoffColumns(study.Samples, chosen), criteriaMet)},
		{Name: analysis.ScoresTable, Columns: append(probes.Columns(), scoreColumns(study.Samples, scored.Scores)...)},
		{Name: residualsTable, Columns: append(probes.Pick(loci.Probes).Columns(), residualColumns(loci.Comparison)...)},
		{Name: analysis.LociTable, Columns: lociColumns(study, scored, loci)},
	}
}

func likelihoodRatioColumns(samples []experiment.Sample, results []discriminant.SampleResult) []table.Column {
	var columns []table.Column
	for i, sample := range samples {
		for j, array := range sample.Arrays {
			name := experiment.ArrayID{Sample: sample.Name, Array: array}.String()
			columns = append(columns, table.Column{Name: name, Group: arraysGroup, Values: table.Numbers(results[i].LikelihoodRatios[j])})
		}
	}
	return columns
}

func scoreColumns(samples []experiment.Sample, scores [][]discriminant.Score) []table.Column {
	columns := make([]table.Column, len(samples))
	for i, sample := range samples {
		columns[i] = table.Column{Name: sample.Name, Group: analysis.SamplesGroup, Values: table.Fixed(scores[i])}
	}
	return columns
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

func lociColumns(study *analysis.Study, scored Scored, l listing) []table.Column {
	directions := table.Of("direction", l.Loci, func(locus int) string { return analysis.Direction(l.StandardizedResiduals[locus]) })
	residuals := table.Table{Columns: residualColumns(l.Comparison)}
	scores := table.Table{Columns: scoreColumns(study.Samples, scored.Scores)}
	return slices.Concat(
		study.Data.Probes.Pick(l.rows()).Columns(),
		[]table.Column{directions},
		residuals.Pick(l.Loci).Columns,
		[]table.Column{
			analysis.Ranks(len(l.Loci)),
			{Name: "q_value", Values: table.Numbers(l.qValues)},
			{Name: "difference", Values: table.Numbers(l.differences)},
		},
		scores.Pick(l.rows()).Columns,
	)
}
