package header

import (
	"bytes"
	"slices"
)

// The keys of the rows and columns that people work out from the others in a spreadsheet.
var (
	summaryKeys = []string{
		"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median",
		"sd", "stdev", "stddev", "standarddeviation", "variance", "minimum", "maximum",
	}
	// These could be genes, so a row counts as a summary only below another one.
	doubtfulSummaryKeys = []string{"min", "max", "count", "sem"}

	statisticKeys = []string{
		"logfc", "log2fc", "foldchange", "log2foldchange", "aveexpr", "pvalue", "adjpval", "padj", "qvalue", "fdr",
	}
)

// IsSummaryRow reports whether a probe's name is rather the label of a summary, such as Total.
func IsSummaryRow(name []byte, isBelowSummary bool) bool {
	if bytes.ContainsFunc(name, isDigit) {
		return false // This spares most rows the rest.
	}
	key := Key(string(name))
	return slices.Contains(summaryKeys, key) || isBelowSummary && slices.Contains(doubtfulSummaryKeys, key)
}

func isDigit(r rune) bool {
	return '0' <= r && r <= '9'
}

// IsDerived reports whether a column was worked out from the samples, as Mean or logFC are.
func IsDerived(header string) bool {
	return IsSummaryRow([]byte(header), true) || slices.Contains(statisticKeys, Key(header))
}
