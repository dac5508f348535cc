package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

// holds checks that files are refused with a cause, or make an experiment that its
// own download makes again.
func holds(t *testing.T, u upload) {
	t.Helper()
	first, err := u.read()
	if err != nil {
		var refusal *ingest.Error
		require.ErrorAs(t, err, &refusal)
		require.NotEmpty(t, refusal.Problems[0].Cause)
		return
	}
	e := first.Experiment
	wide := asText(t, e.Wide())
	sheet := asText(t, experiment.Sheet(e.Samples))
	again, err := upload{tables: []string{wide}, sheet: sheet, opts: ingest.Options{Scale: e.Scale, Decimal: "point"}}.read()
	if err != nil && strings.Contains(err.Error(), "looks log2") && first.Origins[0].Format != "wide" {
		return // A scan is raw even if all its spots are dark.
	}
	require.NoError(t, err, "%q\n%q", wide, sheet)
	require.Equal(t, wide, asText(t, again.Experiment.Wide()))
	require.Equal(t, sheet, asText(t, experiment.Sheet(again.Experiment.Samples)))
}

// FuzzTables covers wide and long tables and series matrices, with plain sheets.
func FuzzTables(f *testing.F) {
	f.Add(clean, cleanSheet)
	f.Add(long, "")
	f.Add(geo, "")
	f.Add("A B\np -1 2\n", "")
	f.Add(tsv("id|R|G|SystematicName / p|100|200|chr1:5-9"), tsv("sample|array|test|reference / A|x|R|G"))
	f.Add("x\nprobe;'=A;B.x.log_ratio;start\n\"a\nb\";-1,5;-2;1.000,0\n", "sample,class,k\nB,\"u,v\",'-1\n")
	f.Fuzz(func(t *testing.T, data, sheet string) {
		u := upload{tables: []string{data}, sheet: sheet}
		if strings.HasPrefix(data, "!") {
			u.opts = ingest.Options{LogBase: "2", Direction: "test/reference"}
		}
		holds(t, u)
	})
}

// FuzzScans covers GenePix and Agilent files, with targets and SDRFs.
func FuzzScans(f *testing.F) {
	f.Add(genePix, otherScan, sdrf)
	f.Add(genePix, otherScan, targets)
	f.Add(agilent, strings.Replace(agilent, "70", "71", 1), tsv("sample|file|cy5 / A|a|test"))
	f.Fuzz(func(t *testing.T, a, b, sheet string) {
		holds(t, upload{named: map[string]string{"a.gpr": a, "b.gpr": b}, sheet: sheet, opts: ingest.Options{Reference: "mock", Cy5: experiment.Test}})
	})
}

// FuzzGEO covers SOFT files, series matrices, and the tables of samples and platforms.
func FuzzGEO(f *testing.F) {
	f.Add(family, "", "", "state")
	f.Add(family+softSample("GSM3", "GPL1", "x", "2|1|-1 / 4|1|2"), "", tsv("sample|log_ratio|direction / P|GSM1|reference/test"), "")
	f.Add(matrix(`!Sample_characteristics_ch1|"a: b"|"a: c" / !Sample_platform_id|GPL1|GPL1`, "1|-1|2 / 2|1|-2"), platform, "", "a")
	f.Add(tsv("ID_REF|VALUE|SD / 1|-1|2 / 2|1|2"), platformTable, tsv("file|sample / data1|A"), "")
	f.Add("^SAMPLE=GSM1\n"+tsv("ID_REF|VALUE / 1|-1"), tsv("ID|CHROMOSOME|RANGE_START|block / 1|chr1|5|2"), "", "")
	f.Fuzz(func(t *testing.T, data, probes, sheet, classColumn string) {
		options := with(asLog2, func(o *ingest.Options) { o.ClassColumn = classColumn })
		holds(t, upload{tables: []string{data}, probes: probes, sheet: sheet, opts: options})
	})
}

// FuzzNimbleGen covers pair and xys files, with .ndf and .pos files and their sheets.
func FuzzNimbleGen(f *testing.F) {
	f.Add(pairGreen, pairRed, pos, "")
	f.Add(pairGreen, pairRed, ndf, tsv("sample|FileNameCy3|FileNameCy5|cy5 / A|a|b|reference"))
	f.Add(xysGreen, xysRed, ndf, tsv("CHIP_ID|SAMPLE / 77|A"))
	f.Add(xysGreen, pairRed, ndf, tsv("Source Name|Label|Assay Name|Array Data File / test|Cy5|h|b / p|Cy3|h|a / q|Cy3|h|a"))
	f.Fuzz(func(t *testing.T, a, b, probes, sheet string) {
		holds(t, upload{named: map[string]string{"a": a, "b": b}, probes: probes, sheet: sheet, opts: cy5Test})
	})
}

// FuzzAnnotation covers probes, islands and genes files, and lists of probes.
func FuzzAnnotation(f *testing.F) {
	f.Add("", bed, refFlat, "in,p*")
	f.Add(tsv("probe|gene|control / in|G|1"), "585,chr1,999,2000\n", tsv("chr1|6049|9999|NEAR|0|-"), "gene:N*")
	f.Fuzz(func(t *testing.T, probes, islands, genes, controls string) {
		holds(t, upload{tables: []string{placed}, probes: probes, islands: islands, genes: genes, opts: ingest.Options{Controls: controls, AcceptLowOverlap: true}})
	})
}

// FuzzArchives covers gzip, bzip2, zip and tar as bytes, and workbooks as their XML, which
// changed bytes would never get past the checksums to.
func FuzzArchives(f *testing.F) {
	const worksheet = `<worksheet><sheetData><row r="2"><c r="A2" t="s"><v>0</v></c><c t="inlineStr"><is><t>A</t></is></c></row>` +
		`<row><c t="str"><v>p</v></c><c s="1"><v>-1.5</v></c></row></sheetData></worksheet>`
	f.Add(gzipped(clean), worksheet)
	f.Add(labfiles.Zip(f, "a", clean, "b", gzipped(cleanSheet)), worksheet)
	f.Add(tarred(f, "a", clean), worksheet)
	f.Add(string(bzipped), worksheet)
	f.Fuzz(func(t *testing.T, archive, worksheet string) {
		holds(t, one(archive))
		_, err := ingest.Identify("", strings.NewReader(archive))
		require.NoError(t, err)
		holds(t, one(labfiles.Zip(t,
			"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>`,
			"_rels/.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
			"xl/_rels/workbook.xml.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>`,
			"xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>probe</t></si></sst>`,
			"xl/worksheets/sheet1.xml", worksheet)))
	})
}
