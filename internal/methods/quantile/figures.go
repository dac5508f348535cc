package quantile

import (
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
)

func figures() []analysis.Figure {
	tests := analysis.TestTable{Name: differentialTable, Unit: experiment.ColumnIsland, Means: analysis.MeansGroup, Applies: hasTest}
	return slices.Concat(tests.Figures(), []analysis.Figure{{
		Name: "heatmap", Title: "Heatmap of the islands that differ most", Draw: drawHeatmap, Applies: hasSampleMeans,
		Caption: "The mean log2 ratio, less the island's own mean, of the most significant islands (rows) in each sample (columns). " +
			analysis.HeatmapCaption,
	}, {
		Name: "island", Title: "One island", Subject: analysis.OfIsland, Draw: drawIsland, Applies: hasFits,
		Caption: "The normalised log2 ratios of one CpG island's probes, before any correction for copy number; higher values mean more " +
			"methylation. The first panel follows each sample along the island, with the mean of each group in bold. The second shows each " +
			"sample's probes and its fitted effect: the upper quantile of its ratios (the lower, for hypomethylation) once each probe's " +
			"own effect is removed. Noise alone moves that quantile, so on a large island an unchanged sample may count towards the score. " +
			"If the island was called, triangles mark the samples that more likely than not have the change.",
	}, {
		Name: "size", Title: "Score and z by island size", Draw: drawSize, Applies: hasFits,
		Caption: "The score of Sun et al. (2011) rises with an island's number of probes whether or not it is methylated. " +
			"The statistic z is calibrated for size, and decides which islands are called (coloured). " +
			"Points are jittered so that equal values show.",
	}, {
		Name: "copy-number", Title: "Regional shifts that were removed", Draw: drawCopyNumber, Applies: correctedCopyNumber,
		Caption: "The amount subtracted from each sample's log2 ratios along the genome. A shift that many neighbouring islands share " +
			"is taken to be a gain (vermilion) or a loss (blue) of DNA, and not a change in methylation.",
	}, {
		Name: "ma", Title: "One array before and after loess normalisation", Subject: analysis.OfArray, Draw: drawMA, Applies: usedLoess,
		Caption: "Each spot's log2 ratio against its mean log2 intensity (an MA plot). The orange line is the trend that loess removed, " +
			"which the dyes cause. Darker grey means more overlapping spots.",
	}})
}

func hasFits(job *analysis.Finished) bool {
	return job.Number("fitted_islands") > 0
}

func hasTest(job *analysis.Finished) bool {
	return hasFits(job) && job.Summary["differential_loci"] != nil
}

func hasDifferences(job *analysis.Finished) bool {
	return job.Number("differential_loci") > 0
}

// hasSampleMeans is false of the first release's jobs, whose table differential has no column per sample.
func hasSampleMeans(job *analysis.Finished) bool {
	return hasDifferences(job) && job.Summary["test"] != nil
}

// hasCalls is false of the first release's jobs, which had neither that table nor this key.
func hasCalls(job *analysis.Finished) bool {
	return job.Summary["copy_number_corrected"] != nil
}

func correctedCopyNumber(job *analysis.Finished) bool {
	return job.Summary["copy_number_corrected"] == true
}

func usedLoess(job *analysis.Finished) bool {
	chosen := job.Params.Text(analysis.NormalizationParam)
	return chosen == analysis.ByLoess || chosen == analysis.ByPrintTip
}
