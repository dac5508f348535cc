package report

import (
	"fmt"
	"strings"
)

const (
	dai        = "Dai et al., BMC Bioinformatics 2008"
	sun        = "Sun et al., BMC Bioinformatics 2011"
	tusher     = "Tusher, Tibshirani and Chu, 2001"
	tibshirani = "Tibshirani, Hastie, Narasimhan and Chu, 2002"
)

// The sentences take the job's parameters and summary by name, in braces.
const (
	twoClassFinding = "{loci} of {tested_probes} tested probes differ between the classes: {hyper} are more methylated in {case} than in {baseline}, and {hypo} less."
	mldaProse       = "Arrays were analysed by Methylation Linear Discriminant Analysis (" + dai + "). Cut-offs aimed at an inconsistency rate of {inconsistency_rate} " +
		"and a consistency rate of {consistency_rate}, and loci were called at p ≤ {p_value}. "
	ratioProse = "Log2 ratios (normalisation: {normalization}) were averaged over each sample's arrays. "
	samProse   = "Significance Analysis of Microarrays (" + tusher + ") was run with up to {permutations} permutations, and loci were called at a false discovery rate of {fdr}. "
	pamProse   = "Prediction Analysis of Microarrays (" + tibshirani + ") chose its shrinkage by {folds}-fold cross-validation. "
	ruleProse  = "The fixed rule called the probes whose class means lie on opposite sides of {threshold}. "
)

var prose = map[string]struct{ finding, method string }{
	"mlda":  {twoClassFinding, mldaProse},
	"sam":   {twoClassFinding, ratioProse + samProse},
	"pam":   {"{loci} of {tested_probes} tested probes are kept to tell {case} from {baseline}. They misclassify {cv_errors} of {samples} samples in cross-validation.", ratioProse + pamProse},
	"ratio": {"{loci} of {tested_probes} tested probes cross the threshold between {baseline} and {case}. This rule takes no account of noise.", ratioProse + ruleProse},
	"compare": {
		"Between {baseline} and {case}, the numbers of loci are: MLDA {mlda_loci}, SAM {sam_loci}, PAM {pam_loci}, and the fixed rule {ratio_loci}.",
		ratioProse + samProse + pamProse + ruleProse + "Misclassification was estimated from {bootstraps} resamples, as in " + dai + ". ",
	},
	"quantile": {
		"{loci} of {fitted_islands} fitted CpG islands are {direction}methylated across the {samples} samples, compared with islands of their size, at a false discovery rate of {fdr}.",
		ratioProse + "Each CpG island was fitted by quantile regression at τ = {tau} with sample and probe effects (" + sun + "), with kernel standard errors. " +
			"The score counts samples with p < {p_cutoff}. Islands were called by their mean level against islands of like size, at a Benjamini–Hochberg false discovery rate of {fdr}. ",
	},
	"quantile-sweep": {
		"τ = {recommended_tau} best tells the known methylated genes from the unmethylated ones, with a mean AUC of {recommended_mean_auc}.",
		ratioProse + "The islands of the known genes were fitted by quantile regression (" + sun + ") at τ = {taus}, and scored at p < {p_cutoffs}. ",
	},
}

// Finding says what was found, in a sentence or two.
func (r *Report) Finding() string {
	summary, text := r.Job.Summary, prose[r.Job.Method].finding
	switch {
	case summary["compared"] == false:
		text = "{probes} probes were scored in {samples} samples. No loci were sought."
	case summary["calibrated"] == false:
		text = "{fitted_islands} CpG islands were fitted. They could not be calibrated, so none is called."
	}
	if summary["differential_loci"] != nil {
		text += " {differential_loci} islands differ between {baseline} and {case}."
	}
	return r.fill(text, r.Job.Params, summary)
}

// Methods returns a paragraph for a paper.
func (r *Report) Methods() string {
	text := prose[r.Job.Method].method
	if r.Job.Summary["label_check"] != nil {
		text = mldaProse + text
	}
	return r.fill(text+"Background correction, where backgrounds were measured, was: {background}. Samples or arrays left out: {exclude}.", r.Job.Summary, r.Job.Params)
}

// fill replaces names in one pass, so that braces in a user's text stay as they are.
// Where two sources have a name, the later one counts.
func (*Report) fill(text string, first, second map[string]any) string {
	var pairs []string
	for _, source := range []map[string]any{second, first} {
		for name, value := range source {
			pairs = append(pairs, fmt.Sprintf("{%s}", name), show(value))
		}
	}
	return strings.NewReplacer(append(pairs, "{mlda_loci}", "not run")...).Replace(text)
}
