package format

import (
	"context"
	"regexp"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// This file has what is common to the tables that people make and edit themselves.

// bindAnnotation finds the columns that describe the probes, by their headers.
func (in *input) bindAnnotation(t *parsed.Table) (*binding, error) {
	rows := in.rows
	b := bind(rows, t)
	var found problem.List
	for _, known := range header.Annotations {
		index := rows.Column(known.Keys...)
		if index < 0 && known.Name == experiment.ColumnProbe {
			index = 0
			in.checkFirstColumn(&found)
		} else if index >= 0 {
			again := slices.Index(rows.Keys[index+1:], rows.Keys[index])
			if again >= 0 && known.Name != experiment.ColumnBlock {
				found.Add(rows.At(index + 1 + again).Problem("the table has two columns of this name"))
			}
		}
		if known.Name == experiment.ColumnGene {
			index = in.preferSymbols(index)
		}
		b.annotation(index, known.Name)
	}
	rows.SummariesIn = t.Probes().At.Column - 1
	return b, found.Err()
}

// checkFirstColumn is for a table in which that must stand for the probes.
func (in *input) checkFirstColumn(found *problem.List) {
	first := in.rows.Cells[0]
	if header.NamesField(first) || header.IsAnnotation(in.rows.Keys[0]) {
		found.Add(in.rows.At(-1).Problem("the table has no column named probe"))
	} else if first != "" {
		in.Report.Warn("%s: no column is named probe, so column 1 (%s) is taken for it", in.text.File.Name, first)
	}
}

// preferSymbols passes over a column of genes for one of their symbols. Beside that it holds
// database ids, such as Entrez's.
func (in *input) preferSymbols(genes int) int {
	symbols := in.rows.Column("genesymbol", "symbol")
	if genes < 0 || symbols < 0 || len(in.heading.Cells) != len(in.rows.Cells) {
		return genes
	}
	for _, row := range in.heading.FirstRows() {
		if genes < len(row) && row[genes] != "" && row[genes] != "NA" && !delimited.IsWhole(row[genes]) {
			return genes
		}
	}
	return symbols
}

// parseEdited reads the rows, and warns of what work in a spreadsheet has left in them.
func (in *input) parseEdited(ctx context.Context, b *binding) (delimited.Outcome, error) {
	outcome, err := b.parse(ctx, in.Report)
	if err != nil {
		return outcome, err
	}
	if outcome.SummaryLine > 0 {
		in.Report.Warn("%s: line %d (%s) is taken for a summary of the others, and rows like it are ignored",
			b.table.File, outcome.SummaryLine, outcome.SummaryLabel)
	}
	warnOfDates(b.table, in.Report)
	return outcome, nil
}

// geneAsDate matches what Excel makes of SEPT2, MARCH1, OCT4 and DEC1, in its usual formats.
var geneAsDate = regexp.MustCompile(`^(?i:\d\d?[-. ]+(sep|mar|mrz|oct|okt|dec|dez)[-\d]*|(sep|mar|oct|dec)-\d\d|\d+[-/.]\d\d?[-/.]\d+)$`)

func warnOfDates(t *parsed.Table, report *problem.Report) {
	genes := t.Annotation(experiment.ColumnGene)
	if genes == nil {
		return
	}
	var dates []string
	for _, gene := range genes.Texts() {
		// This spares most genes the regular expression.
		mayBeDate := len(gene) >= len("2-Sep") && len(gene) <= len("02-Sep-2026") && (gene[0] <= '9' || gene[3] == '-')
		if mayBeDate && geneAsDate.MatchString(gene) {
			dates = append(dates, gene)
		}
	}
	if dates != nil {
		slices.Sort(dates)
		report.Warn("%s: a spreadsheet seems to have turned genes into dates, under which they are kept: %s",
			t.File, problem.Names(slices.Compact(dates)))
	}
}
