package ingest_test

import (
	"archive/tar"
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

var (
	genePix = tsv(`ATF|1.0 / 1|10 / "Type=GenePix Results 3" / Block|Column|Row|Name|ID|F532 Median|B532 Median|F635 Median|B635 Median|Flags` +
		" / 1|1|1|Wnt1|p|900|40|300|30|0 / 1|2|1||q|500|41|700|31|-50")
	otherScan = strings.Replace(genePix, "900", "950", 1)
	agilent   = tsv("TYPE|text / FEPARAMS|Protocol_Name / DATA|CGH / * / TYPE|integer" +
		" / FEATURES|Row|Col|ControlType|ProbeName|GeneName|SystematicName|rMedianSignal|gMedianSignal|IsManualFlag|rIsFeatNonUnifOL|gIsWellAboveBG|rIsWellAboveBG|gIsSaturated" +
		" / DATA|1|1|-1|Dark|Dark|Dark|50|60|0|0|0|0|0" +
		" / DATA|1|2|0|A_1|RASSF1|chr3:000001000-000001044|1.5e+002|65200|0|0|1|0|1" +
		" / DATA|1|3|0|A_2|chrX:5-9|chrX:5-9|70|80|0|1|1|1|0")
	long = tsv("Probe|Sample|Array|gene|test|reference / p|A|1|G|100|200 / p|A|2|G|110|210 / q|A|2||300|400 / q|A|2||500|600")
	geo  = tsv("!Series_title|\"A study\nprobe\tof breaks\" / !Sample_title|\"a\"|\"b\" / !series_matrix_table_begin" +
		` / "ID_REF"|"GSM1"|"GSM2" / "p"|0.5|null / "q"|-1|2 / !series_matrix_table_end`)
	targets = tsv("FileName|Cy3|Cy5|Date / a.gpr|mock|tumour|1 / B.GPR|normal|mock|2")
	sdrf    = tsv("Source Name|Term Source REF|Label|Term Source REF|Array Data File|Factor Value[state]|Factor Value[enzyme]" +
		" / L1|MO|Cy5|MO|a.gpr|resistant|digested / L1|MO|Cy3|MO|a.gpr|resistant|undigested" +
		" / L1|MO|Cy3|MO|b.gpr|resistant|digested / L1|MO|Cy5|MO|b.gpr|resistant|undigested")
	twoScans = map[string]string{"a.gpr": genePix, "b.gpr.gz": gzipped(otherScan)}

	placed  = tsv("probe|chrom|start|end|A / in|chr1|1000|1050|-1 / padded|1|2050|2150|1 / between|chr1|2101|2180|2 / out|chr1|9000|9010|3 / lost||||4")
	bed     = "track name=islands\nchr1\t999\t2000\tCpG: 7\nchr1\t2210\t2300\tCpG: 9\n"
	refFlat = tsv("NEAR|NM_1|chr1|+|6049|9999 / FAR|NM_2|chr1|+|6050|9999 / BACK|NM_3|chr1|-|0|14000")
)

func wideText(t *testing.T, u upload) string {
	t.Helper()
	return asText(t, u.must(t).Experiment.Wide())
}

func tarred(tb testing.TB, name, text string) string {
	tb.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	require.NoError(tb, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}))
	_, err := w.Write([]byte(text))
	require.NoError(tb, err)
	require.NoError(tb, w.Close())
	return packed.String()
}

func TestScansWithEachKindOfSheet(t *testing.T) {
	const want = "probe|gene|block|L1.1.digested|L1.1.undigested|L1.1.digested_background|L1.1.undigested_background|L1.1.flag|L1.1.saturated" +
		"|L1.2.digested|L1.2.undigested|L1.2.digested_background|L1.2.undigested_background|L1.2.flag|L1.2.saturated" +
		" / p|Wnt1|1|300|900|30|40|0|0|950|300|40|30|0|0 / q|NA|1|700|500|31|41|-50|0|500|700|41|31|-50|0"
	ours := tsv("sample|class|file|cy5|cy3 / L1|resistant|C:\\scans\\a.gpr|Digested|undigested / L1||b|undigested|")
	header, rows, _ := strings.Cut(otherScan, "Flags\n")
	first, second, _ := strings.Cut(rows, "\n")
	for name, u := range map[string]upload{
		"ours":      {named: twoScans, sheet: ours},
		"SDRF":      {named: twoScans, sheet: sdrf},
		"own words": {named: twoScans, sheet: replace("undigested", "mock 7", "digested", "McrBC", "Digested", "McrBC")(ours), opts: ingest.Options{Undigested: "x, MOCK*"}},
		"one zip":   one(labfiles.Zip(t, "run/a.gpr", genePix, "run/sheet.txt", ours, "run/b.gpr.gz", gzipped(otherScan), "run/notes.txt", "Scanned on Monday")),
		"tar":       {named: map[string]string{"a": genePix, "raw.tar.gz": gzipped(tarred(t, "b.gpr", otherScan))}, sheet: ours},
		"re-sorted": {named: map[string]string{"a": genePix, "b": header + "Flags\n" + second + first + "\n"}, sheet: ours},
	} {
		assert.Equal(t, tsv(want), wideText(t, u), name)
		assert.Equal(t, "resistant", u.must(t).Experiment.Samples[0].Class, name)
	}

	e := upload{named: twoScans, sheet: targets, opts: ingest.Options{Reference: "mock"}}.must(t).Experiment
	assert.Equal(t, tsv("sample|class|Date / a|tumour|1 / B|normal|2"), asText(t, experiment.Sheet(e.Samples)))
	assert.Equal(t, []float64{950, 500}, e.Arrays[e.ArrayIDs()[1]].Values[experiment.Test])
}

func TestAgilentFlagsControlsAndCoordinates(t *testing.T) {
	assert.Equal(t, tsv("probe|gene|chrom|start|end|excluded|data1.1.test|data1.1.reference|data1.1.flag|data1.1.saturated"+
		" / Dark|NA|NA|NA|NA|true|50|60|-50|0 / A_1|RASSF1|chr3|1000|1044|false|150|65200|0|1 / A_2|NA|chrX|5|9|false|70|80|-100|0"),
		wideText(t, upload{tables: []string{agilent}, opts: ingest.Options{Cy5: experiment.Test}}))
}

func TestLongTables(t *testing.T) {
	assert.Equal(t, tsv("probe|gene|A.1.test|A.1.reference|A.2.test|A.2.reference / p|G|100|200|110|210 / q|NA|NA|NA|300|400 / q#2|NA|NA|NA|500|600"), wideText(t, one(long)))
	assert.Equal(t, tsv("probe|A.1.test|A.1.reference / p|100|200"), wideText(t, one(tsv("sample|probe|channel|value / A|p|Reference|200 / A|p|test|100"))))
}

func TestSheetMapsALabsOwnColumns(t *testing.T) {
	result := upload{
		tables: []string{tsv("Clone|Remark|R_1|G_1|R_2|G_2|Spot no / p|odd|100|200|300|400|1")},
		sheet:  tsv("sample|digested|undigested / A|R_1|G_1 / A|g_2|R_2"),
	}.must(t)
	assert.Equal(t, tsv("probe|A.1.digested|A.1.undigested|A.2.digested|A.2.undigested / p|100|200|400|300"), asText(t, result.Experiment.Wide()))
	assert.Len(t, result.Warnings, 3)
	assert.Equal(t, map[experiment.Field]string{experiment.Digested: "G_2", experiment.Undigested: "R_2"}, result.Origins[1].Columns)
}

func TestRowNamesAreTheProbes(t *testing.T) {
	for _, text := range []string{"\"A\" \"B\"\n\"p 1\" -1 NA\n\"q\" 2 -3\n", ",A,B\np 1,-1,\nq,2,-3\n", "A;B\np 1;-1,0;NaN\nq;2;-3\nTotal;1;-3\n"} {
		assert.Equal(t, tsv("probe|A.1.log_ratio|B.1.log_ratio / p 1|-1|NA / q|2|-3"), wideText(t, one(text)), text)
	}
}

func TestSeriesMatrixTakesItsBaseAndDirection(t *testing.T) {
	e := upload{tables: []string{geo}, opts: ingest.Options{LogBase: "10", Direction: "reference/test"}}.must(t).Experiment
	assert.Equal(t, []string{"p", "q"}, e.Probes.Names)
	assert.InDeltaSlice(t, []float64{-1.660964047443681, 3.321928094887362}, e.Arrays[e.ArrayIDs()[0]].Values[experiment.LogRatio], 1e-14)
}

func TestWindows1252FarIntoAFile(t *testing.T) {
	for _, name := range []string{"café", "caf\xe9"} {
		result := one("probe\tA\n" + strings.Repeat("p\t-1\n", 20_000) + name + "\t1\n").must(t)
		assert.Equal(t, "café", result.Experiment.Probes.Names[20_000])
		assert.Equal(t, name != "café", len(result.Warnings) > 0)
	}
}

func TestEachColumnHasItsOwnDecimalMark(t *testing.T) {
	assert.Equal(t, tsv("probe|A.1.digested|A.1.undigested / p|9.5|-0.25"), wideText(t, one(tsv("probe|A.digested|A.undigested / p|9,5|-0.25"))))
}

func TestWorkbookGivesEachPartItsWorksheet(t *testing.T) {
	book := labfiles.Workbook(t, "Notes", cleanSheet, clean, "More")
	result := upload{tables: []string{book}, sheet: book}.must(t)
	assert.Equal(t, upload{tables: []string{clean}, sheet: cleanSheet}.must(t).Experiment.Design, result.Experiment.Design)
	assert.Contains(t, result.Warnings[0], "only the worksheet Sheet3 is read, and not Sheet1, Sheet2, Sheet4")
}

func TestIslandsAndGenesByCoordinates(t *testing.T) {
	for _, islands := range []string{bed, "585\tchr1\t999\t2000\tCpG: 7\n585\tchr1\t2210\t2300\tCpG: 9\n", "chrom,chromStart,chromEnd\n1,2210,2300\n1,999,2000\n"} {
		p := upload{tables: []string{placed}, islands: islands}.must(t).Experiment.Probes
		assert.Equal(t, []string{"chr1:1000-2000", "chr1:1000-2000", "chr1:2211-2300", "", ""}, p.Island, islands)
	}
	p := upload{tables: []string{placed}, islands: "chr1 999 2000 mine\n", opts: ingest.Options{IslandPadding: new(0), AcceptLowOverlap: true}}.must(t).Experiment.Probes
	assert.Equal(t, []string{"mine", "", "", "", ""}, p.Island)

	for _, genes := range []string{refFlat, tsv("chr1|6049|9999|NEAR|0|+ / chr1|6050|9999|FAR|0|+ / chr1|0|14000|BACK|0|-")} {
		p := upload{tables: []string{placed}, genes: genes}.must(t).Experiment.Probes
		assert.Equal(t, []string{"NEAR", "FAR;NEAR", "FAR;NEAR", "BACK;FAR;NEAR", ""}, p.Gene)
	}
}

func TestProbesAreAnnotatedAndMarkedWithTheirReplicates(t *testing.T) {
	result := upload{
		tables: []string{tsv("probe|A / Mito/1|-1 / p|1 / EMPTY|2 / EMPTY|3 / p|4 / q|5")},
		probes: tsv("probe|gene / unused|X / p|MT-CO1; other / q|MTOR"),
		opts:   ingest.Options{Controls: "mito*\ngene:mt-*", Excluded: "empty, 3XSSC"},
	}.must(t)
	assert.Equal(t, []bool{true, true, false, false, true, false}, result.Experiment.Probes.Control)
	assert.Equal(t, []bool{false, false, true, true, false, false}, result.Experiment.Probes.Excluded)
	assert.Regexp(t, "does not describe 3 of the probes.*3xssc", result.Warnings)
}

func TestExtendingWithASampleSecondArray(t *testing.T) {
	sheet := tsv("sample|class|file|cy5 / L1|x|a.gpr|digested")
	more := sheet + tsv("L1|x|b.gpr|undigested")
	base := upload{named: map[string]string{"a.gpr": genePix}, sheet: sheet, opts: ingest.Options{Controls: "p"}}.must(t).Experiment
	got := upload{named: map[string]string{"b.gpr": otherScan}, sheet: more, opts: ingest.Options{Base: base}}.must(t).Experiment
	want := upload{named: twoScans, sheet: more, opts: ingest.Options{Controls: "p"}}.must(t).Experiment
	assert.Equal(t, want.Design, got.Design)
	assert.Equal(t, want.SHA256(), got.SHA256())
}

func TestRefusalsOfLabFiles(t *testing.T) {
	scans := func(b string) upload {
		return upload{named: map[string]string{"a.gpr": genePix, "b.gpr": b}, sheet: sdrf}
	}
	sheet := func(text string) upload { return upload{named: twoScans, sheet: text} }
	extend := func(text string) upload {
		return upload{tables: []string{text}, opts: ingest.Options{Base: one(clean).must(t).Experiment}}
	}
	mapped := func(text string) upload {
		return upload{tables: []string{tsv("probe|R|G / p|n.d.|900")}, sheet: tsv(text)}
	}
	book, packed := labfiles.Workbook(t, clean), labfiles.Zip(t, "a", clean)

	for want, u := range map[string]upload{
		`b.gpr: the spots do not line up with those of a.gpr: spot 2 is "r" here`: scans(strings.Replace(otherScan, "\tq\t", "\tr\t", 1)),
		"it has 3 spots, and that has 2":                                          scans(otherScan + tsv("1|3|1||r|1|1|1|1|0")),
		"they are in other places":                                                {named: map[string]string{"a.gpr": replace("\tq\t", "\tp\t")(genePix), "b.gpr": replace("\tq\t", "\tp\t", "1\t2\t1", "2\t1\t1")(otherScan)}},
		`b.gpr, line 5, column 6 (F532 Median): "Error" is not a number`:          scans(strings.Replace(otherScan, "950", "Error", 1)),
		"b.gpr, line 4: this scan has only one colour":                            scans(strings.ReplaceAll(otherScan, "635 Median", "635 Mean")),
		"array L1.2 has the same values as array L1.1":                            scans(replace("532", "635", "635", "532")(genePix)),
		"a.gpr: nothing says what this scan's dyes carried":                       sheet(""),
		`nothing says which channel is which, with "tumour" in Cy5 and "mock"`:    sheet(targets),
		"Cy5 carried both the test and the reference channel":                     sheet(replace("mock", "test", "tumour", "test")(targets)),
		`line 2, column 5 (Array Data File): the upload has no file "c.gpr"`:      sheet(strings.ReplaceAll(sdrf, "a.gpr", "c.gpr")),
		"line 3, column 3 (Label): both channels of a.gpr are labelled Cy3":       sheet(strings.Replace(sdrf, "Cy5", "Cy3", 1)),
		`the column "Red" seems to record dye swaps`:                              {named: twoScans, sheet: tsv("sample|file|Red / A|a|test / A|b|reference"), opts: ingest.Options{Cy5: experiment.Test}},
		`"a" is already used on line 2`:                                           sheet(tsv("sample|file|cy5 / A|a|test / B|a|test / C|b|test")),
		`sample "A" is of class "y" here, and of class "x" on line 2`:             sheet(tsv("sample|class|file|cy5 / A|x|a|test / A|y|b|test")),
		`sheet, line 2, column 3 (reference): the data has no column "Green"`:     mapped("sample|test|reference / A|R|Green"),
		`data1, line 2, column 2 (R): "n.d." is not a number`:                     mapped("sample|test|reference / A|R|G"),
		"line 3, column 4 (gene): the probe has another value here on line 2":     one(strings.Replace(long, "2\tG", "2\tH", 1)),
		`"Cy5" is none of digested`:                                               one(tsv("sample|probe|channel|value / A|p|Cy5|200")),
		"state log_base (2, 10 or e) and direction":                               one(geo),
		"ends without !series_matrix_table_end, so it is truncated":               one(strings.TrimSuffix(geo, "!series_matrix_table_end\n")),
		"describe log ratios, and this upload holds intensities":                  {tables: []string{clean}, opts: ingest.Options{LogBase: "10"}},
		"data1: the zip file is damaged":                                          one(packed[:len(packed)-9]),
		"the xlsx file is damaged":                                                one(book[:100] + "damage" + book[106:]),
		"data1/b.zip: this is an archive within an archive":                       one(labfiles.Zip(t, "b.zip", packed)),
		"the archive holds no file that can be read":                              one(labfiles.Zip(t, "notes", "nothing")),
		"save it as xlsx": one("\xd0\xcf\x11\xe0\xa1\xb1"),
		"only 1 of the 4 probes with coordinates (25.0%) lie in an island":          {tables: []string{placed}, islands: bed, opts: ingest.Options{IslandPadding: new(0)}},
		"islands, line 4, column 3: the row is unlike that on line 2":               {tables: []string{placed}, islands: bed + "chr2\t9\t3\n"},
		"islands: no probe has coordinates":                                         {tables: []string{clean}, islands: bed},
		"found no row with a gene's name, place and strand":                         {tables: []string{placed}, genes: bed},
		"no gene starts within 5000 bases":                                          {tables: []string{placed}, genes: strings.ReplaceAll(refFlat, "chr1", "chr2")},
		"controls matches no probe":                                                 {tables: []string{clean}, opts: ingest.Options{Controls: "^p"}},
		`probe "p1" has two rows that differ`:                                       {tables: []string{clean}, probes: tsv("probe|island / p1|a / p1|b")},
		"names none of the data's probes":                                           {tables: []string{clean}, probes: tsv("probe|island / x|a")},
		"array A.1 is repeated: its digested is already in the extended experiment": extend(clean),
		"this one is log2, and the extended experiment is raw":                      extend(tsv("probe|B.digested|B.undigested / p1|9|8 / p2|9|8 / p3|9|8")),
		`the table lacks probe "p2", which the extended experiment has`:             extend(tsv("probe|B.digested|B.undigested / p1|900|800")),
	} {
		_, err := u.read()
		assert.ErrorContains(t, err, want)
	}
}

func TestBombsStopEarly(t *testing.T) {
	row := "p" + strings.Repeat("\t0", 5000) + "\n"
	text := "probe" + strings.Repeat("\tA", 5000) + "\n" + strings.Repeat(row, 400)
	for name, bomb := range map[string]string{"gzip": gzipped(text), "zip": labfiles.Zip(t, "a", text), "xlsx": labfiles.Zip(t, "xl/workbook.xml", text)} {
		u := one(bomb)
		u.limits = func(l *ingest.Limits) { l.FreeBytes /= 100 } // to keep the test small
		_, err := u.read()
		assert.ErrorContains(t, err, "over 100 times its size", name)
	}

	var members []string
	for range 20_000 {
		members = append(members, ".hidden", "")
	}
	u := one(labfiles.Zip(t, members...))
	u.limits = func(l *ingest.Limits) { l.Files = 10 }
	_, err := u.read()
	assert.ErrorContains(t, err, "passes the limit of 10 files")
}

func TestSummariesOfASpreadsheetAreNotData(t *testing.T) {
	edited := one(tsv("probe|A|B|Mean|logFC / MAX|-1|2|0.5|3 / q|1|-2|-0.5|-3 / SD:|1.4|2.8|0.7|4 / Max|1|2|0.5|3"))
	assert.Equal(t, wideText(t, one(tsv("probe|A|B / MAX|-1|2 / q|1|-2"))), wideText(t, edited))
	assert.Len(t, edited.must(t).Warnings, 3)
}

func TestWarningsOfDatesAndOfSamplesWithoutAClass(t *testing.T) {
	warnings := upload{tables: []string{tsv("probe|gene|A|B / p|2-Sep|-1|2 / q|SEPT9|1|-2")}, sheet: tsv("sample|group / A|x / B|y")}.must(t).Warnings
	require.Len(t, warnings, 2)
	assert.Regexp(t, "turned genes into dates.*: 2-Sep$", warnings[0])
	assert.Regexp(t, "column named class.*: A, B$", warnings[1])
}

func TestHiddenWorksheetIsPassedOver(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(labfiles.Workbook(t, strings.Replace(clean, "450", "451", 1), clean)))
	require.NoError(t, err)
	book.SetActiveSheet(1)
	require.NoError(t, book.SetSheetVisible(book.GetSheetName(0), false))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, wideText(t, one(clean)), wideText(t, one(saved.String())))
}
