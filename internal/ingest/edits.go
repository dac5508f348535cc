package ingest

import (
	"regexp"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// This file recognises what work in a spreadsheet leaves in a table.

// The keys of the rows and columns that people work out from the others.
var (
	summaryKeys = []string{
		"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median",
		"sd", "stdev", "stddev", "standarddeviation", "variance", "minimum", "maximum",
	}
	// These could be genes, so a row counts as one only below another summary.
	doubtfulSummaryKeys = []string{"min", "max", "count", "sem"}

	statisticKeys = []string{"logfc", "log2fc", "foldchange", "log2foldchange", "aveexpr", "pvalue", "adjpval", "padj", "qvalue", "fdr"}
)

func isSummaryRow(probe string, isBelowSummary bool) bool {
	if strings.ContainsAny(probe, "0123456789") {
		return false // This spares most rows the rest.
	}
	key := keyOf(probe)
	return slices.Contains(summaryKeys, key) || isBelowSummary && slices.Contains(doubtfulSummaryKeys, key)
}

func isDerivedColumn(header string) bool {
	return isSummaryRow(header, true) || slices.Contains(statisticKeys, keyOf(header))
}

// geneAsDate matches what Excel makes of SEPT2, MARCH1, OCT4 and DEC1.
var geneAsDate = regexp.MustCompile(`^(?i:\d\d?-(sep|mar|oct|dec)|(sep|mar|oct|dec)-\d\d)$`)

func (u *Upload) warnOfDates(t *dataTable) {
	genes := t.annotation(experiment.ColumnGene)
	if genes == nil {
		return
	}
	dates := slices.DeleteFunc(slices.Clone(genes.texts), func(gene string) bool { return len(gene) > len("02-Sep") || !geneAsDate.MatchString(gene) })
	if slices.Sort(dates); len(dates) > 0 {
		u.warn("%s: a spreadsheet seems to have turned genes into dates, under which they are kept: %s", t.file, list(slices.Compact(dates)))
	}
}

// checkPastedOnce refuses a table whose second half is its first again. The rows would
// pass for replicate spots, and double the evidence.
func (a *assembly) checkPastedOnce(t *dataTable) {
	names := t.probes().texts
	half := len(names) / 2
	differs := func(c *dataColumn) bool {
		return len(c.values) > 0 && firstDifference(table.Numbers(c.values[:half]), table.Numbers(c.values[half:])) >= 0
	}
	if half > 1 && names[0] != names[half-1] && slices.Equal(names[:half], names[half:]) && !slices.ContainsFunc(t.data, differs) {
		a.add(Position{File: t.file}.problem("the first %d rows come again with the same values, as if they were pasted twice; remove the copy", half))
	}
}
