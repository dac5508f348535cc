package mlda

import (
	"slices"

	"dmh/internal/analysis"
)

// The tables that only this method has.
const (
	controlsTable         = "controls"
	modelsTable           = "models"
	likelihoodRatiosTable = "likelihood_ratios"
	ratesTable            = "rates"
	residualsTable        = "residuals"
)

// arraysGroup is the group of columns that has one for each array.
const arraysGroup = "arrays"

var tableInfo = []analysis.TableInfo{{
	Name: controlsTable, Description: "Each control, with its z among the others and whether it was used.",
	Columns: analysis.AboutProbes(
		analysis.Explain("z", "How much more digestion darkens it than the other controls, in robust standard deviations."),
		analysis.Explain("used", "Whether it served as an unmethylated control."),
	),
}, {
	Name: modelsTable, Description: "The unmethylated and the methylated line of each array.",
	Columns: aboutModels,
}, {
	Name: likelihoodRatiosTable, Description: "The likelihood ratio of each probe on each array; positive means methylated.",
	Columns: analysis.AboutProbes(analysis.Explain(arraysGroup, "The log likelihood ratio on this array; positive means methylated.")),
}, {
	Name: ratesTable, Description: "The inconsistency and consistency rates of every candidate pair of cut-offs.",
	Columns: aboutCutoffs,
}, {
	Name: analysis.CutoffsTable, Description: "The cut-offs chosen for each sample, with their rates.",
	Columns: append(slices.Clone(aboutCutoffs), analysis.Explain("criteria_met", "Whether the rates reach their targets.")),
}, {
	Name: analysis.ScoresTable, Description: "The score of each probe in each sample, from −1 (unmethylated) to 1 (methylated).",
	Columns: analysis.AboutProbes(aboutSampleScores),
}, {
	Name: residualsTable, Description: "The class means and the standardised residual of every tested probe.",
	Columns: analysis.AboutProbes(aboutResiduals...),
}, {
	Name: analysis.LociTable, Description: "The differentially methylated probes, best first.", Main: true,
	Columns: slices.Concat(analysis.AboutProbes(analysis.AboutDirection), aboutResiduals, []analysis.ColumnInfo{
		analysis.AboutRank,
		analysis.Explain("q_value", "The share of false loci to expect among those whose mean scores differ at least as much."),
		analysis.Explain("difference", "The mean log2 ratio in the case class less that in the baseline class."),
		aboutSampleScores,
	}),
}}

var aboutSampleScores = analysis.Explain(analysis.SamplesGroup, "The score in this sample, from −1 (unmethylated) to 1 (methylated).")

var aboutModels = []analysis.ColumnInfo{
	analysis.Explain("sample", "The sample."),
	analysis.Explain("array", "Which of its arrays."),
	analysis.Explain("u_intercept", "The intercept of the unmethylated line, on centred axes."),
	analysis.Explain("u_slope", "The slope of the unmethylated line: digested on undigested log2 intensity."),
	analysis.Explain("u_sigma", "The standard deviation of the spots about the unmethylated line."),
	analysis.Explain("u_r2", "The share of their variance that the unmethylated line explains."),
	analysis.Explain("m_intercept", "The intercept of the methylated line, on centred axes."),
	analysis.Explain("m_slope", "The slope of the methylated line."),
	analysis.Explain("m_sigma", "The standard deviation of the spots about the methylated line."),
	analysis.Explain("m_r2", "The share of their variance that the methylated line explains."),
	analysis.Explain("m_probes", "The number of spots that the methylated line was fitted to."),
	analysis.Explain("u_probes", "The number of controls that the unmethylated line was fitted to."),
	analysis.Explain("intermediate_offset", "The intercept of the line of slope 1 that picks the spots for the methylated line."),
	analysis.Explain("centring", "The shift that centres the axes."),
}

var aboutCutoffs = []analysis.ColumnInfo{
	analysis.Explain("sample", "The sample."),
	analysis.Explain("unmethylated", "The likelihood ratio below which a spot counts as unmethylated."),
	analysis.Explain("methylated", "The likelihood ratio above which a spot counts as methylated."),
	analysis.Explain("ir_methylated", "The inconsistency rate of methylated spots: how often the other array says unmethylated."),
	analysis.Explain("ir_unmethylated", "The inconsistency rate of unmethylated spots: how often the other array says methylated."),
	analysis.Explain("cr_methylated", "The consistency rate of methylated spots, where 2 is full agreement of the arrays."),
	analysis.Explain("cr_unmethylated", "The consistency rate of unmethylated spots, where 2 is full agreement of the arrays."),
}

var aboutResiduals = []analysis.ColumnInfo{
	analysis.Explain("baseline_score", "The mean score in the baseline class, from −1 (unmethylated) to 1 (methylated)."),
	analysis.Explain("case_score", "The mean score in the case class."),
	analysis.Explain("standardized_residual", "How far the case score lies from the line of no difference, in standard deviations."),
}
