package ingest_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/table"
	"dmh/internal/testing/labfiles"
)

// tsv turns a table written with | and / into TSV.
func tsv(text string) string {
	return strings.NewReplacer("|", "\t", " / ", "\n").Replace(text) + "\n"
}

var (
	clean = tsv("probe|control|gene|A.1.digested|A.1.undigested|A.1.flag|A.2.digested|A.2.undigested" +
		" / p1|1|Wnt1|1200.5|1300|0|900|1000.25 / p2|0|é|NA|2500|-50|450|2100 / p3|0|NA|700|880|0|640|720")
	cleanSheet = tsv("sample|class|batch / A|sensitive|7")
)

// upload is the files of one upload. The tables are named data1, data2, ….
type upload struct {
	tables                 []string
	sheet                  string
	named                  map[string]string // further files of data, by name
	probes, islands, genes string
	opts                   ingest.Options
	limits                 func(*ingest.Limits)
}

type file struct {
	part       ingest.Part
	name, text string
}

func (u upload) files() []file {
	var files []file
	for i, text := range u.tables {
		files = append(files, file{ingest.Data, "data" + strconv.Itoa(i+1), text})
	}
	for _, name := range slices.Sorted(maps.Keys(u.named)) {
		files = append(files, file{ingest.Data, name, u.named[name]})
	}
	others := []file{
		{ingest.Samples, "sheet", u.sheet},
		{ingest.Probes, "probes", u.probes},
		{ingest.Islands, "islands", u.islands},
		{ingest.Genes, "genes", u.genes},
	}
	return append(files, slices.DeleteFunc(others, func(f file) bool { return f.text == "" })...)
}

func (u upload) read() (ingest.Result, error) {
	limits := ingest.DefaultLimits()
	if u.limits != nil {
		u.limits(&limits)
	}
	in := ingest.NewUpload(limits)
	for _, f := range u.files() {
		if _, err := in.Add(context.Background(), f.part, f.name, strings.NewReader(f.text)); err != nil {
			return ingest.Result{}, err
		}
	}
	return in.Assemble(context.Background(), u.opts)
}

func (u upload) must(t *testing.T) ingest.Result {
	t.Helper()
	result, err := u.read()
	require.NoError(t, err)
	return result
}

func one(text string) upload {
	return upload{tables: []string{text}}
}

func asText(t *testing.T, each table.Table) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, each.Write(&text, table.TSV))
	return text.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func replace(pairs ...string) func(string) string {
	return strings.NewReplacer(pairs...).Replace
}

func TestCleanTable(t *testing.T) {
	result := upload{tables: []string{clean}, sheet: cleanSheet}.must(t)
	assert.Equal(t, experiment.Design{Kind: experiment.Digestion, Scale: experiment.Raw, Samples: []experiment.Sample{
		{Name: "A", Class: "sensitive", Arrays: []string{"1", "2"}, Metadata: map[string]string{"batch": "7"}},
	}}, result.Experiment.Design)
	assert.Equal(t, tsv("probe|gene|control|A.1.digested|A.1.undigested|A.1.flag|A.2.digested|A.2.undigested"+
		" / p1|Wnt1|true|1200.5|1300|0|900|1000.25 / p2|é|false|NA|2500|-50|450|2100 / p3|NA|false|700|880|0|640|720"),
		asText(t, result.Experiment.Wide()))
	assert.Empty(t, result.Warnings)
	assert.EqualValues(t, len(clean), result.Files[0].Bytes)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := upload{tables: []string{clean}, sheet: cleanSheet}.must(t).Experiment
	for name, save := range map[string]func(string) string{
		"gzip":                gzipped,
		"gzip in two members": func(s string) string { return gzipped(s[:9]) + gzipped(s[9:]) },
		"commas":              replace("\t", ","),
		"commas and spaces":   replace("\t", " , "),
		"decimal commas":      replace("\t", ";", "0.5", "0,5", "0.25", "0,25"),
		"thousands":           replace("1200.5", "1,200.5", "1000.25", "1,000.25", "2100", "2,100"),
		"German thousands":    replace("1200.5", "1.200,5", "1000.25", "1.000,25", "2100", "2.100"),
		"CRLF":                replace("\n", "\r\n"),
		"CR":                  replace("\n", "\r"),
		"no last line end":    func(s string) string { return strings.TrimSuffix(s, "\n") },
		"byte-order mark":     func(s string) string { return "\uFEFF" + s },
		"title rows":          func(s string) string { return "Run 7, \"final\n\n\t\t\n# probe data\n" + s },
		"empty rows":          replace("\n", "\n\n\t\t \n"),
		"padded rows":         replace("\n", "\t\t\n"),
		"an empty column":     func(s string) string { return "\t" + strings.ReplaceAll(s, "\n", "\n\t") },
		"letter case":         replace("probe", "Probe", "digested", "DIGESTED", "undigested", "Undigested", "sample", "SAMPLE", "class", "Class", "A.", "a."),
		"repeated header":     func(s string) string { return s + s[:strings.Index(s, "\n")+1] },
		"other missing words": replace("\tNA\t2500", "\t#N/A\t2500", "p1\t1", "p1\tYes", "p2\t0", "p2\t"),
		"infinite logarithm":  replace("\tNA\t2500", "\t-Inf\t2500"),
		"quoted": func(s string) string {
			return `"` + strings.TrimSuffix(replace("\t", `","`, "\n", "\"\n\"")(s), `"`)
		},
		"quoted and padded": func(s string) string {
			return `"` + strings.TrimSuffix(replace("\t", `" , "`, "\n", "\"  \n\"")(s), `"`)
		},
		"xlsx":              func(s string) string { return labfiles.Workbook(t, s) },
		"xlsx in a gzip":    func(s string) string { return gzipped(labfiles.Workbook(t, "A title\n\n"+s)) },
		"zip":               func(s string) string { return labfiles.Zip(t, "x/table.txt", s, "__MACOSX/x/._table.txt", "\x00\x05") },
		"minus signs":       replace("-50", "−50"),
		"other names":       replace("probe", "Probe ID", "gene", "Gene Symbol", "sample", "Sample_Name"),
		"write.csv":         func(s string) string { return withRowNames(s, ",", `"",`) },
		"aligned by spaces": func(s string) string { return withRowNames(s, "   ", "") },
		"write.table":       func(s string) string { return withRowNames(s, " ", "") },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := upload{tables: []string{save(clean)}, sheet: save(cleanSheet)}.must(t)
			assert.Equal(t, want.Design, got.Experiment.Design)
			assert.Equal(t, want.SHA256(), got.Experiment.SHA256())
			assert.Empty(t, got.Warnings)
		})
	}
}

// withRowNames saves a table as R does, with its row numbers.
func withRowNames(text, separator, corner string) string {
	saved, row := "", 0
	for line := range strings.Lines(text) {
		saved += corner + strings.ReplaceAll(line, "\t", separator)
		row++
		corner = `"` + strconv.Itoa(row) + `"` + separator
	}
	return saved
}

func TestStatedDecimalSettlesDoubt(t *testing.T) {
	text := tsv("probe|A.digested|A.undigested / p|12,345|10,500")
	for decimal, want := range map[ingest.Decimal]float64{"point": 12345, "comma": 12.345} {
		e := upload{tables: []string{text}, opts: ingest.Options{Decimal: decimal}}.must(t).Experiment
		assert.Equal(t, []float64{want}, e.Arrays[e.ArrayIDs()[0]].Values[experiment.Digested])
	}
	assert.Equal(t, experiment.Log2, one(strings.ReplaceAll(text, ",", ".")).must(t).Experiment.Scale, "three decimals are usual for logarithms")
}

func TestSampleNamesWithDots(t *testing.T) {
	text := tsv("probe|pt.7.1.test|pt.7.1.reference|pt.7.2.test|pt.7.2.reference|B.cy3.test|B.cy3.reference|C.4.test|C.4.reference / p|1|2|3|4|5|6|7|8")
	ids := func(u upload) (names []string) {
		for _, id := range u.must(t).Experiment.ArrayIDs() {
			names = append(names, id.Sample+" "+id.Array)
		}
		return names
	}
	assert.Equal(t, []string{"pt.7 1", "pt.7 2", "B.cy3 1", "C 4"}, ids(one(text)))
	assert.Equal(t, []string{"pt.7 1", "pt.7 2", "B cy3", "C.4 1"}, ids(upload{tables: []string{text}, sheet: tsv("sample / B / C.4")}))
}

func TestReplicateAndUnnamedProbes(t *testing.T) {
	result := one(tsv("probe|A / p|-1 / p|2 / p#2|3 / NA|4 / p|5 / |6")).must(t)
	assert.Equal(t, experiment.Ratios, result.Experiment.Kind)
	assert.Equal(t, []string{"p", "p#3", "p#2", "unnamed", "p#4", "unnamed#2"}, result.Experiment.Probes.Names)
	assert.Contains(t, result.Warnings[0], "2 rows have no probe name")
}

func TestTablesAreJoinedByName(t *testing.T) {
	joined := upload{tables: []string{tsv("probe|gene|A / p|G|-1 / q|H|2"), tsv("probe|B|gene|chrom / q|-3|H|chr2 / p|4|G|chr1")}}.must(t)
	assert.Equal(t, tsv("probe|gene|chrom|A.1.log_ratio|B.1.log_ratio / p|G|chr1|-1|4 / q|H|chr2|2|-3"), asText(t, joined.Experiment.Wide()))
}

func TestWarnings(t *testing.T) {
	result := upload{
		tables: []string{tsv(`probe|note|A.digested|A.undigested|A.log_ratio|B.digested|B.undigested / p|5" end|0|900|1|NA|NA / q||800|700|1|| / r||600|500|1||`)},
		sheet:  tsv("sample|class / A|x"),
	}.must(t)
	assert.Equal(t, []string{
		"data1: column 2 (note) is ignored",
		"data1: column 5 (A.log_ratio) is ignored",
		"these samples are not in the sample sheet, and have no class: B",
		"data1: column B.digested has no values",
		"data1: column B.undigested has no values",
		"data1: column A.digested has 1 intensities at or below zero, which count as missing",
	}, result.Warnings)
}

func TestClassesThatDifferInCaseAreOne(t *testing.T) {
	e := upload{tables: []string{tsv("probe|A|B / p|-1|-2")}, sheet: tsv("sample|class / A|Tumour / B|tumour")}.must(t).Experiment
	assert.Equal(t, []string{"Tumour"}, experiment.Classes(e.Samples))
}
