package ingest_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

// bzipped is a table of two probes. Go can read bzip2, but not write it.
var bzipped, _ = hex.DecodeString("425a68393141592653590aa28f9d0000075d8000300002300020001200f000200022980d3210340d0d3a00b0de252fae1772453850900aa28f9d")

func TestBzip2(t *testing.T) {
	assert.Equal(t, tsv("probe|A.1.log_ratio / p|-1 / q|2"), wideText(t, one(string(bzipped))))
	_, err := one(string(bzipped[:len(bzipped)-5])).read()
	assert.ErrorContains(t, err, "the bzip2 file is truncated")
}

// formatted is a number with the format that it is shown in.
type formatted struct {
	number float64
	format string
}

func workbookOf(t *testing.T, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	w, err := book.NewStreamWriter("Sheet1")
	require.NoError(t, err)
	for i, row := range rows {
		for column, cell := range row {
			if f, ok := cell.(formatted); ok {
				style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &f.format})
				require.NoError(t, err)
				row[column] = excelize.Cell{StyleID: style, Value: f.number}
			}
		}
		require.NoError(t, w.SetRow(fmt.Sprint("A", 2*i+1), row))
	}
	require.NoError(t, w.Flush())
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestWorkbookGivesNamesAsShownAndMeasurementsInFull(t *testing.T) {
	u := upload{
		tables: []string{workbookOf(t,
			[]any{"probe", "gene", formatted{42, "0000"}},
			[]any{formatted{7, "000"}, formatted{46267, "d-mmm"}, formatted{-0.123456789012, "0.0"}})},
		sheet: workbookOf(t, []any{"sample", "class", "dose"}, []any{formatted{42, "0000"}, 1.1000000000000003, formatted{0.05, "0%"}}),
	}
	assert.Equal(t, tsv("probe|gene|0042.1.log_ratio / 007|2-Sep|-0.123456789012"), wideText(t, u))
	assert.Equal(t, tsv("sample|class|dose / 0042|1.1|5%"), sheetText(t, u))
	assert.Regexp(t, "turned genes into dates.*2-Sep", u.must(t).Warnings)

	_, err := one(workbookOf(t, []any{"probe", "A"}, []any{"p", -1}, []any{"q", excelize.Cell{Formula: "B3*2"}})).read()
	assert.ErrorContains(t, err, "line 5, column 2: cell B5 holds a formula without a stored value")
	_, err = one(workbookOf(t, []any{"probe", "A"}, []any{"p", -1}, []any{"q", formatted{46143, "d-mmm"}})).read()
	assert.ErrorContains(t, err, `"1-May" is not a number`)
}

func TestArraysWhoseNamesRunTogetherAreRefused(t *testing.T) {
	_, err := one(tsv("probe|sample|array|log_ratio / p|P1|2.1|-1 / p|P1.2|1|-2")).read()
	assert.ErrorContains(t, err, "P1.2.1 could be array 2.1 of sample P1, or array 1 of sample P1.2")

	holds(t, one(tsv("probe|sample|array|log_ratio / p|P1|2.1|-1 / p|P2|1|-2")))
}

func TestTargetsWithTheLabsOwnColumns(t *testing.T) {
	u := upload{named: twoScans, opts: ingest.Options{Reference: "Input"}}
	u.sheet = tsv("FileName|Name|Cy3|Cy5|Group|Stage / a.gpr|P1|Input|MeDIP|tumour|II / b.gpr|P1|MeDIP|Input|tumour|II")
	sample := u.must(t).Experiment.Samples[0]
	assert.Equal(t, []any{"P1", "tumour", []string{"1", "2"}}, []any{sample.Name, sample.Class, sample.Arrays})
	assert.Equal(t, map[string]string{"1": "cy5", "2": "cy3"}, sample.Dyes)

	u.opts.ClassColumn = "stage"
	assert.Equal(t, "II", u.must(t).Experiment.Samples[0].Class)
	u.sheet = strings.Replace(u.sheet, "II", "I", 1)
	_, err := u.read()
	assert.ErrorContains(t, err, `is of class "II" here, and of class "I" on line 2`)
}

func TestSDRFWithPoolsUnitsAndComments(t *testing.T) {
	u := upload{named: twoScans, opts: ingest.Options{Reference: "pool*"}, sheet: tsv("# made by hand" +
		" / Source Name|Label|Array Data File|Factor Value[time]|Unit[TimeUnit]" +
		" / A|Cy5|a.gpr|1|hour / pool 1|Cy3|a.gpr|| / pool 2|Cy3|a.gpr|| / # the second day|||| " +
		" / C|Cy3|b.gpr|1|day / B|Cy3|b.gpr|1|day / pool 1|Cy5|b.gpr||")}
	assert.Equal(t, tsv("sample|class|Factor Value[time] / A|1 hour|1 hour / B + C|1 day|1 day"), sheetText(t, u))
	u.opts.ClassColumn = "time"
	assert.Empty(t, u.must(t).Warnings)
}

func TestPrintRunsAreJoinedByTheirIDs(t *testing.T) {
	moved := replace("1\t1\t1\tWnt1", "2\t1\t1\tWnt1")(otherScan)
	result := upload{named: map[string]string{"a.gpr": genePix, "b.gpr": moved}, sheet: sdrf}.must(t)
	same := upload{named: twoScans, sheet: sdrf}.must(t).Experiment
	assert.Equal(t, same.Arrays, result.Experiment.Arrays)
	assert.Equal(t, same.SHA256(), result.Experiment.SHA256())
	assert.Equal(t, []float64{1, 1}, same.Probes.Block)
	assert.Nil(t, result.Experiment.Probes.Block, "a probe has no one block")
}

func TestBlocksThatAreNoPrintTipsAreIgnored(t *testing.T) {
	assert.Equal(t, []float64{3}, one(tsv("probe|Block|A / p|3|-1")).must(t).Experiment.Probes.Block)
	for _, text := range []string{"probe|block|A / p|left|-1", "probe|sample|block|log_ratio / p|A|1|-1 / p|B|2|-2"} {
		result := one(tsv(text)).must(t)
		assert.Nil(t, result.Experiment.Probes.Block)
		assert.Regexp(t, `\(block\) is ignored`, result.Warnings)
	}
}

func TestSampleMayBeCalledBlock(t *testing.T) {
	assert.Equal(t, tsv("probe|Block.1.log_ratio|A.1.log_ratio / p|-0.5|-1 / q|2|1"), wideText(t, one(tsv("probe|Block|A / p|-0.5|-1 / q|2|1"))))
}

func TestLongIDsShownWithAnExponentStayApart(t *testing.T) {
	book := workbookOf(t, []any{"probe", "A"}, []any{formatted{1234567, "0.00E+00"}, -1}, []any{formatted{1234568, "0.00E+00"}, 1})
	assert.Equal(t, []string{"1234567", "1234568"}, one(book).must(t).Experiment.Probes.Names)
}

func TestGroupThatOverrulesTheDyesSaysSo(t *testing.T) {
	u := upload{named: twoScans, sheet: strings.Replace(targets, "Date", "Group", 1), opts: ingest.Options{Reference: "mock"}}
	assert.Regexp(t, "classes come from the column Group, and not from the dyes' words normal, tumour", u.must(t).Warnings)
}

func TestTableOfOtherNumbersIsNoIslandsFile(t *testing.T) {
	scan := tsv("indexs|grid.r|grid.c|area / 1|1|2000|90")
	_, err := upload{tables: []string{placed}, islands: scan, opts: ingest.Options{AcceptLowOverlap: true}}.read()
	assert.ErrorContains(t, err, "found no row with a chromosome, a start and an end")
	identity, err := ingest.Identify("", strings.NewReader(scan))
	require.NoError(t, err)
	assert.NotEqual(t, ingest.Islands, identity.Part)
}

func TestTheLongerWavelengthIsRed(t *testing.T) {
	for _, lasers := range [][2]string{{"594", "488"}, {"700", "650"}} {
		scan := replace("635", lasers[0], "532", lasers[1])(genePix)
		assert.Equal(t, wideText(t, upload{tables: []string{genePix}, opts: cy5Test}), wideText(t, upload{tables: []string{scan}, opts: cy5Test}))
	}
}

func TestAgilentHasNoQuoting(t *testing.T) {
	quoted := replace("RASSF1", `"open`, "A_2\tchrX:5-9", "A_2\tshut\"")(agilent)
	assert.Equal(t, []string{"", `"open`, `shut"`}, upload{tables: []string{quoted}, opts: cy5Test}.must(t).Experiment.Probes.Gene)
}

func TestRefGeneNamesGenesByTheirSymbols(t *testing.T) {
	const (
		header = "#bin|name|chrom|strand|txStart|txEnd|cdsStart|cdsEnd|exonCount|exonStarts|exonEnds|score|name2|cdsStartStat|cdsEndStat|exonFrames / "
		row    = "585|NM_1|chr1|+|900|4000|950|3900|1|900,|4000,|0|GENEA|cmpl|cmpl|0,"
	)
	for _, genes := range []string{header + row, row, strings.TrimPrefix(row, "585|"), "bin|name|chrom|strand|txStart|txEnd|name2 / 585|NM_1|chr1|+|900|4000|GENEA"} {
		assert.Equal(t, "GENEA", upload{tables: []string{placed}, genes: tsv(genes)}.must(t).Experiment.Probes.Gene[0], genes)
	}
}

func TestOtherFormatsAreToldSoAndGetNoAdviceToStateTheScale(t *testing.T) {
	var bright, places, betas string
	for i := range 12 {
		bright += fmt.Sprintf(" / %d|1|%d|%d", i, i%4, 900+i)
		places += fmt.Sprintf(" / %d|1|%d|-0.%d", i, i%4, i+1)
		betas += fmt.Sprintf(" / cg%d|0.%d1|0.%d2|0.%d3", i, i, i, i)
	}
	const header = "indexs|grid.r|spot.c|Gmedian"
	for name, text := range map[string]string{
		"intensities": tsv(header + bright),
		"places":      tsv(header + places),
		"with an id":  tsv("Probe|grid.r|spot.c|Gmedian" + bright),
		"beta values": tsv("TargetID|A|B|C" + betas),
		"binary":      "IDAT\x03\x00\x00\x00\xff\xfe",
		"in a zip":    labfiles.Zip(t, "a.spot", tsv(header+bright)),
	} {
		_, err := one(text).read()
		assert.ErrorContains(t, err, "format that dmh reads (", name)
		assert.ErrorContains(t, err, "GenePix results", name)
		assert.NotContains(t, fmt.Sprint(err), "state ", name)
	}
	_, err := upload{tables: []string{tsv(header + places)}, opts: ingest.Options{Scale: experiment.Log2}}.read()
	assert.ErrorContains(t, err, "only whole numbers")
}

func TestNoFieldIsIgnoredInSilence(t *testing.T) {
	table := func(options ingest.Options) upload { return upload{tables: []string{clean}, opts: options} }
	ratios := func(sheet string, options ingest.Options) upload {
		return upload{tables: []string{tsv("probe|A / p|-1")}, sheet: tsv(sheet), opts: options}
	}
	base := func(options ingest.Options) upload {
		options.Base = one(tsv("probe|A / p|-1")).must(t).Experiment
		return upload{opts: options}
	}
	for want, u := range map[string]upload{
		"cy5 has no effect":                table(cy5Test),
		"reference has no effect":          table(ingest.Options{Reference: "Input"}),
		"undigested has no effect":         {named: twoScans, sheet: sdrf, opts: ingest.Options{Undigested: "mock"}},
		"platform has no effect":           table(ingest.Options{Platform: "GPL1"}),
		"island_padding has no effect":     table(ingest.Options{IslandPadding: new(5)}),
		"accept_low_overlap has no effect": table(ingest.Options{AcceptLowOverlap: true}),
		"log_base has no effect":           base(ingest.Options{LogBase: "10"}),
		"direction has no effect":          base(ingest.Options{Direction: "reference/test"}),
		"scale has no effect":              base(ingest.Options{Scale: experiment.Raw}),
		"decimal has no effect":            base(ingest.Options{Decimal: "comma"}),
		"cy5 is stated as digested, but sheet says undigested for b.gpr.gz": {named: twoScans, sheet: sdrf, opts: ingest.Options{Cy5: experiment.Digested}},
		"cy5 is stated as test, but sheet says reference for a.gpr":         {named: twoScans, sheet: tsv("sample|cy5 / a|reference / b|"), opts: cy5Test},
		"the column direction is ignored":                                   {tables: []string{clean}, sheet: tsv("sample|direction / A|reference/test")},
		"the column direction is only kept as metadata":                     ratios("sample|direction / A|-1", ingest.Options{}),
		"the column cy5 is only kept as metadata":                           ratios("sample|cy5 / A|reference", ingest.Options{}),
		"is followed where the sheet gives another class: A":                ratios("sample|class|stage / A|x|y", ingest.Options{ClassColumn: "stage"}),
		"data1/s is ignored, as sheet is the sample sheet":                  {tables: []string{labfiles.Zip(t, "d", clean, "s", cleanSheet)}, sheet: cleanSheet},
	} {
		assert.Contains(t, strings.Join(u.must(t).Warnings, "\n"), want)
	}

	commas := upload{tables: []string{strings.Replace(genePix, "\t300\t", "\t1,300\t", 1)}, opts: ingest.Options{Cy5: experiment.Test, Decimal: "point"}}
	assert.Contains(t, wideText(t, commas), "\t1300\t", "decimal applies to scans too")
}

func TestWarningsOfMissingClassesFollowTheSamples(t *testing.T) {
	result := upload{tables: []string{tsv("probe|note|A|B|C / p|x|-1|-2|-3")}, sheet: tsv("sample|class / A|x")}.must(t)
	samples := result.Experiment.Samples
	assert.Equal(t, result.Warnings, ingest.CurrentWarnings(result.Warnings, samples))
	samples[1].Class = "y"
	assert.Equal(t, []string{result.Warnings[0], "these samples have no class: C"}, ingest.CurrentWarnings(result.Warnings, samples))
	samples[2].Class = "y"
	assert.Equal(t, result.Warnings[:1], ingest.CurrentWarnings(result.Warnings, samples))
}
