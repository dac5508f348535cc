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
	wide, sheet := asText(t, e.Wide()), asText(t, experiment.Sheet(e.Samples))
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

// FuzzAnnotation covers probes, islands and genes files, and lists of probes.
func FuzzAnnotation(f *testing.F) {
	f.Add("", bed, refFlat, "in,p*")
	f.Add(tsv("probe|gene|control / in|G|1"), "585,chr1,999,2000\n", tsv("chr1|6049|9999|NEAR|0|-"), "gene:N*")
	f.Fuzz(func(t *testing.T, probes, islands, genes, controls string) {
		holds(t, upload{tables: []string{placed}, probes: probes, islands: islands, genes: genes, opts: ingest.Options{Controls: controls, AcceptLowOverlap: true}})
	})
}

// FuzzArchives covers gzip, zip and tar as bytes, and workbooks as their XML, which
// changed bytes would never get past the checksums to.
func FuzzArchives(f *testing.F) {
	const worksheet = `<worksheet><sheetData><row r="2"><c r="A2" t="s"><v>0</v></c><c t="inlineStr"><is><t>A</t></is></c></row>` +
		`<row><c t="str"><v>p</v></c><c s="1"><v>-1.5</v></c></row></sheetData></worksheet>`
	f.Add(gzipped(clean), worksheet)
	f.Add(labfiles.Zip(f, "a", clean, "b", gzipped(cleanSheet)), worksheet)
	f.Add(tarred(f, "a", clean), worksheet)
	f.Fuzz(func(t *testing.T, archive, worksheet string) {
		holds(t, one(archive))
		holds(t, one(labfiles.Zip(t,
			"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>`,
			"_rels/.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
			"xl/_rels/workbook.xml.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>`,
			"xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>probe</t></si></sst>`,
			"xl/worksheets/sheet1.xml", worksheet)))
	})
}
