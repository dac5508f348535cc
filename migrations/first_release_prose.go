package migrations

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// This file describes the methods as the first release ran them. It must not follow
// later changes to them, and so shares no code with them.

const (
	dai        = "Dai et al., BMC Bioinformatics 2008"
	sun        = "Sun et al., BMC Bioinformatics 2011"
	tusher     = "Tusher, Tibshirani and Chu, 2001"
	tibshirani = "Tibshirani, Hastie, Narasimhan and Chu, 2002"
)

// The sentences take the job's parameters and summary by name, in braces.
const (
	twoClassFinding = "{loci} of {tested_probes} tested probes differ between the classes: " +
		"{hyper} are more methylated in {case} than in {baseline}, and {hypo} less."
	pamFinding = "{loci} of {tested_probes} tested probes are kept to tell {case} from {baseline}. " +
		"They misclassify {cv_errors} of {samples} samples in cross-validation."
	ruleFinding = "{loci} of {tested_probes} tested probes cross the threshold between {baseline} and {case}. " +
		"This rule takes no account of noise."
	compareFinding = "Between {baseline} and {case}, the numbers of loci are: " +
		"MLDA {mlda_loci}, SAM {sam_loci}, PAM {pam_loci}, and the fixed rule {ratio_loci}."
	quantileFinding = "{loci} of {fitted_islands} fitted CpG islands are {direction}methylated across the {samples} samples, " +
		"compared with islands of their size, at a false discovery rate of {fdr}."
	sweepFinding = "τ = {recommended_tau} best tells the known methylated genes from the unmethylated ones, " +
		"with a mean AUC of {recommended_mean_auc}."

	mldaProse = "Arrays were analysed by Methylation Linear Discriminant Analysis (" + dai + "). " +
		"Cut-offs aimed at an inconsistency rate of {inconsistency_rate} and a consistency rate of {consistency_rate}, " +
		"and loci were called at p ≤ {p_value}. "
	ratioProse = "Log2 ratios (normalisation: {normalization}) were averaged over each sample's arrays. "
	samProse   = "Significance Analysis of Microarrays (" + tusher + ") was run with up to {permutations} permutations, " +
		"and loci were called at a false discovery rate of {fdr}. "
	pamProse       = "Prediction Analysis of Microarrays (" + tibshirani + ") chose its shrinkage by {folds}-fold cross-validation. "
	ruleProse      = "The fixed rule called the probes whose class means lie on opposite sides of {threshold}. "
	bootstrapProse = "Misclassification was estimated from {bootstraps} resamples, as in " + dai + ". "
	quantileProse  = "Each CpG island was fitted by quantile regression at τ = {tau} with sample and probe effects (" + sun + "), " +
		"with kernel standard errors. The score counts samples with p < {p_cutoff}. " +
		"Islands were called by their mean level against islands of like size, at a Benjamini–Hochberg false discovery rate of {fdr}. "
	sweepProse = "The islands of the known genes were fitted by quantile regression (" + sun + ") at τ = {taus}, " +
		"and scored at p < {p_cutoffs}. "
	closingProse = "Background correction, where backgrounds were measured, was: {background}. Samples or arrays left out: {exclude}."
)

// The cautions say what has been put right since.
const (
	quantileCaution = "This job's q-values came before the calls were made robust to sequence bias, copy number, batches and " +
		"unequal noise, so its lists may hold more false calls than they state."
	mldaCaution = "This job's list came before MLDA had q-values, so it says nothing of how many of its loci are false."
	dyeCaution  = "This job's list came before ratios against a common reference were normalised by default, " +
		"so it may hold probes that differ by dye bias alone."

	runAgain           = " To run it again, post its params as a new job."
	runAgainNormalised = " To run it again, post its params as a new job, leaving out normalization to get today's default."
)

var firstReleaseProse = map[string]struct{ finding, methods string }{
	"mlda":           {twoClassFinding, mldaProse},
	"sam":            {twoClassFinding, ratioProse + samProse},
	"pam":            {pamFinding, ratioProse + pamProse},
	"ratio":          {ruleFinding, ratioProse + ruleProse},
	"compare":        {compareFinding, ratioProse + samProse + pamProse + ruleProse + bootstrapProse},
	"quantile":       {quantileFinding, ratioProse + quantileProse},
	"quantile-sweep": {sweepFinding, ratioProse + sweepProse},
}

// firstReleaseJob is a job that succeeded, with the kind of its experiment.
type firstReleaseJob struct {
	ID      string         `json:"id"`
	Method  string         `json:"method"`
	Kind    string         `json:"kind"`
	Params  map[string]any `json:"params"`
	Summary map[string]any `json:"summary"`
}

func (j firstReleaseJob) findings() []string {
	text := firstReleaseProse[j.Method].finding
	switch {
	case j.Summary["compared"] == false:
		text = "{probes} probes were scored in {samples} samples. No loci were sought."
	case j.Summary["calibrated"] == false:
		text = "{fitted_islands} CpG islands were fitted. They could not be calibrated, so none is called."
	}
	if j.Summary["differential_loci"] != nil {
		text += " {differential_loci} islands differ between {baseline} and {case}."
	}
	findings := []string{fill(text, j.Summary, j.Params)}

	caution := j.caution()
	if caution != "" {
		findings = append(findings, caution)
	}
	return findings
}

// caution returns "" for a job whose list still stands.
func (j firstReleaseJob) caution() string {
	switch j.Method {
	case "quantile":
		return quantileCaution + runAgain
	case "mlda":
		if j.Summary["compared"] != false {
			return mldaCaution + runAgain
		}
	case "sam", "pam", "ratio", "compare":
		if j.Kind == "test_reference" && j.Params["normalization"] == "none" {
			return dyeCaution + runAgainNormalised
		}
	}
	return ""
}

func (j firstReleaseJob) methods() string {
	text := firstReleaseProse[j.Method].methods + closingProse
	if j.Summary["label_check"] != nil {
		text = mldaProse + text
	}
	return fill(text, j.Params, j.Summary)
}

// fill replaces names in one pass, so that braces in a user's text stay as they are.
// Where two sources have a name, the first counts.
func fill(text string, sources ...map[string]any) string {
	var pairs []string
	for _, source := range sources {
		for name, value := range source {
			pairs = append(pairs, "{"+name+"}", show(name, value))
		}
	}
	pairs = append(pairs, "{mlda_loci}", "not run")
	return strings.NewReplacer(pairs...).Replace(text)
}

// show writes a value for reading. Of the numbers that the sentences take, only the AUC is
// a measurement, and is rounded. The others are counts and settings.
func show(name string, value any) string {
	switch v := value.(type) {
	case nil:
		return "–"
	case float64:
		text := strconv.FormatFloat(v, 'g', -1, 64)
		if v == math.Trunc(v) {
			text = fmt.Sprintf("%.0f", v)
		} else if name == "recommended_mean_auc" {
			text = fmt.Sprintf("%.3g", v)
		}
		return strings.ReplaceAll(text, "-", "−") // A hyphen would let the line break.
	case []any:
		if len(v) == 0 {
			return "none"
		}
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = show(name, item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}
