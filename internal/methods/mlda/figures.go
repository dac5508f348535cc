package mlda

import (
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/table"
)

func figures() []analysis.Figure {
	ofLoci := []analysis.Figure{{
		Name: "scores", Title: "Methylation scores of the two classes", Draw: drawScores, Applies: hasComparison,
		Caption: "Each probe's mean MLDA score in the two classes, from −1 (unmethylated) to 1 (methylated). Scores take few values, " +
			"so darker points stand for more probes. The dashed line is the robust regression of one class on the other, " +
			"and coloured points are the called loci.",
	}, {
		Name: "residuals", Title: "Residuals and thresholds", Draw: drawResiduals, Applies: hasComparison,
		Caption: "The probes' standardised residuals from the regression of one class's mean score on the other's, with the normal " +
			"curve fitted to the probes that do not differ. Only a probe beyond a threshold can be called. " +
			"Counts are on a log scale, so that single probes show.",
	}}
	ofArrays := []analysis.Figure{{
		Name: "intensities", Title: "Lines fitted to one array", Subject: analysis.OfArray, Draw: drawIntensities,
		Caption: "The McrBC-digested against the undigested intensity of each spot. Digestion dims methylated probes, so they fall below " +
			"the line through the unmethylated controls. The intermediate line selects the spots that the methylated line is fitted to.",
	}, {
		Name: "likelihood-ratios", Title: "Agreement of one sample's arrays", Subject: analysis.OfSample, Draw: drawLikelihoodRatios,
		Caption: "Each probe's log likelihood ratio of being methylated, on a sample's two arrays. Probes beyond both upper cut-offs " +
			"score 1, those beyond both lower ones score −1, and those in the other two corners are inconsistent. " +
			"The axes are compressed away from zero.",
	}, {
		Name: "rates", Title: "Consistency and inconsistency of replicate arrays", Draw: drawRates,
		Caption: "Each line runs through one sample's candidate cut-offs, with the rates of the methylated and unmethylated states " +
			"averaged, and a dot marks those chosen. The dashed lines are the targets. " +
			"A sample whose line passes well above their crossing has arrays that disagree.",
	}, {
		Name: "ratio-boxes", Title: "Log ratios of every array", Draw: drawRatioBoxes,
		Caption: "The median, quartiles, and 5th and 95th percentiles of the good spots on each array, before any normalisation. " +
			"MLDA fits each array by itself, so the boxes need not line up.",
	}, {
		Name: "ratio-histogram", Title: "Log ratios of one array", Subject: analysis.OfArray, Draw: drawRatioHistogram,
		Caption: "The distribution of the log ratios of one array's good spots. Methylation only raises the ratio, " +
			"so a sound array is skewed to the right.",
	}}
	return slices.Concat(ofLoci, scores.Figures(), ofArrays)
}

func hasComparison(job *analysis.Finished) bool {
	return job.Summary["compared"] == true
}

// scores are what MLDA compares between the classes.
var scores = probewise.Measure{Label: "methylation score", IsScore: true, Read: readScores}

func readScores(s *analysis.Source, rows []int) [][]float64 {
	stored := s.RowsAt(analysis.ScoresTable, rows)
	var columns [][]float64
	for _, sample := range s.Samples {
		columns = append(columns, table.Floats(stored.Values(analysis.SamplesGroup, sample.Name)))
	}
	return columns
}
