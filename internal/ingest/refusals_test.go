package ingest_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/ingest/problem"
)

func TestRefusalsNameFileLineColumnAndCause(t *testing.T) {
	const pair = "probe|A.digested|A.undigested"
	edited := func(from, to string) upload { return one(strings.Replace(clean, from, to, 1)) }
	stated := func(text string, opts ingest.Options) upload { return upload{tables: []string{tsv(text)}, opts: opts} }
	two := func(a, b string) upload { return upload{tables: []string{tsv(a), tsv(b)}} }
	withSheet := func(sheet string) upload { return upload{tables: []string{clean}, sheet: tsv(sheet)} }
	packed := gzipped(clean)

	for want, u := range map[string]upload{
		`data1, line 3, column 7 (A.2.digested): "n.d." is not a number`:                       edited("450", "n.d."),
		`data1, line 5, column 7 (A.2.digested): "4 50" is not a number`:                       one("title\n\n" + strings.Replace(clean, "450", "4 50", 1)),
		`data1, line 3, column 7 (A.2.digested): "1e999" is not a number`:                      edited("450", "1e999"),
		`data1, line 2, column 2 (control): "mito" is none of`:                                 edited("p1\t1", "p1\tmito"),
		"data1, line 3, column 8 (A.2.undigested): the row has 7 cells, and the header has 8":  edited("\t450", ""),
		"data1, line 3, column 9: the row has 9 cells":                                         edited("2100", "2100\t5"),
		"data1, line 4, column 9: the row has 9 cells":                                         edited("640\t720", "\t640\t"),
		"data1, line 2, column 3 (gene): a quotation mark opens here":                          edited("Wnt1", `"Wnt1`),
		`data1, line 3, column 1 (probe): "p\x002" is not UTF-8`:                               edited("p2", "p\x002"),
		"column 7 (A.2.digested): array A.2 lacks the partner column A.2.undigested":           edited("A.2.undigested", "A.2.undigsted"),
		"lacks the partner column A.1.undigested_background":                                   edited("A.1.flag", "A.1.digested_background"),
		"column 6 (B.flag): array B.1 lacks the partner column B.1.digested":                   edited("A.1.flag", "B.flag"),
		"column 7 (A.1.digested): array A.1 is repeated":                                       edited("A.2.digested", "A.1.digested"),
		"column 7 (A.2.test): this column and A.1.digested belong to different kinds":          edited("A.2.digested", "A.2.test"),
		"column 3 (CONTROL): the table has two columns of this name":                           edited("gene", "CONTROL"),
		`data1, line 1: found no format that dmh reads (a GEO series matrix; `:                 one("Dear all,\nthe data follows\n"),
		"data1: the file is empty":                                                             one("\n \n"),
		"the upload has no table":                                                              {sheet: cleanSheet},
		"the table has a header but no rows":                                                   one(tsv(pair)),
		"the table has no data columns":                                                        one(tsv("probe|gene / p|G")),
		"no data column has any values":                                                        one(tsv(pair + " / p|NA|NA")),
		"the gzip file is truncated":                                                           one(packed[:len(packed)/2]),
		"data1, line 5: the gzip file is truncated":                                            one(packed[:len(packed)-3]),
		"the gzip file is damaged":                                                             one(packed[:len(packed)-8] + "checksum"),
		"line 1, column 4 (B.digested): raw and logged columns are mixed: this one looks log2": one(tsv(pair + "|B.digested|B.undigested / p|900|800|9.5|700")),
		"(A.digested_background): raw and logged columns are mixed":                            one(tsv(pair + "|A.digested_background|A.undigested_background / p|9|8|60|5")),
		"(A.digested): the column fits neither scale":                                          one(tsv(pair + " / p|9|8 / q|9|8 / r|900|8")),
		"(A.digested): the column holds -999, which is no log2 intensity":                      one(tsv(pair + " / p|9|8 / q|-999|8")),
		"looks log2, with a median of 9 and a maximum of 9, but scale is stated as raw":        stated(pair+" / p|9|8", ingest.Options{Scale: experiment.Raw}),
		"looks raw, with a median of 900 and a maximum of 900, but scale is stated as log2":    stated(pair+" / p|900|800", ingest.Options{Scale: experiment.Log2}),
		"(A): the column is read as log2 ratios but holds 900":                                 one(tsv("probe|A / p|900 / q|-1")),
		"(A): the column is read as log2 ratios but has no negative value":                     one(tsv("probe|A / p|0.7 / q|1.6")),
		"line 2, column 2 (A.digested): 12,345 may hold a decimal mark or a thousands":         one(tsv(pair + " / p|12,345|800")),
		"line 3, column 2 (A.digested): 12.345 may hold a decimal mark or a thousands":         one(tsv(pair + " / p|987|800 / q|12.345|800 / r|650|1")),
		"a decimal point on line 2 (9.5) and a decimal comma on line 3 (8,5)":                  one(tsv(pair + " / p|9.5|8 / q|8,5|8")),
		"9,5 has a decimal comma, but decimal is stated as point":                              stated(pair+" / p|9,5|8", ingest.Options{Decimal: "point"}),
		"column 4 (B.digested): array B.1 has the same values as array A.1":                    one(tsv(pair + "|B.digested|B.undigested / p|9|8|9|8 / q|NA|7|NA|7")),
		"A.1 names both a sample and an array of sample A":                                     one(tsv("probe|A.1|A.1.1 / p|-1|-2")),
		`data2, line 1, column 1 (probe): the table lacks probe "q"`:                           two("probe|A / p|-1 / q|2", "probe|B / p|-1 / r|2"),
		`data2, line 1, column 1 (probe): the table has probe "r"`:                             two("probe|A / p|-1", "probe|B / p|-2 / r|2"),
		"data2, line 1, column 2 (A): array A.1 is repeated":                                   two("probe|A / p|-1", "probe|A / p|-2"),
		"data2, line 1, column 2 (control): the column differs":                                two("probe|control|A / p|1|-1", "probe|control|B / p|0|-2"),
		`sheet, line 3, column 1 (sample): the data has no sample "Z"; its samples are A`:      withSheet("sample|class / A|x / Z|y"),
		`sheet, line 3, column 1 (sample): sample "A" is already on line 2`:                    withSheet("sample|class / A|x / A|y"),
		"sheet, line 2, column 3 (Excluded): a sheet cannot leave a sample out":                withSheet("sample|class|Excluded / A|x|yes"),
		"data1: the first 3 rows come again with the same values":                              one(clean + clean),
		"holds -999; write NA": one(tsv("probe|A / p|-999 / q|1")),
		"this column's 4.2, so they look like logarithms to the base 10 or e": one(tsv(pair + strings.Repeat(" / p|3.1|4.2", 100))),
		"this column's 11.09, so they look like logarithms":                   one(tsv(pair + strings.Repeat(" / p|7.5|11.09", 100))),
		"sheet, line 2, column 1 (sample): the row names no sample":           withSheet("sample|class / |x"),
		"sheet, line 1, column 3 (Class): the sheet has two columns":          withSheet("sample|class|Class / A|x|y"),
	} {
		_, err := u.read()
		assert.ErrorContains(t, err, want)
	}
}

func TestCopyIsFoundAmongArraysThatStartAlike(t *testing.T) {
	text := "probe|A|B|C" + strings.Repeat(" / p|-1|-1|-1", 2000)
	one(tsv(text + " / q|1|2|3")).must(t)
	_, err := one(tsv(text + " / q|1|2|2")).read()
	assert.ErrorContains(t, err, "array C.1 has the same values as array B.1")
}

func TestUpToTwentyProblemsAtOnce(t *testing.T) {
	_, err := one(tsv("probe|A.log_ratio|B.log_ratio" + strings.Repeat(" / p|x|y", 50))).read()
	var refusal *ingest.Error
	require.ErrorAs(t, err, &refusal)
	require.Len(t, refusal.Problems, 20)
	assert.Equal(t, problem.Position{File: "data1", Line: 11, Column: 3, Header: "B.log_ratio"}, refusal.Problems[19].Position)
}

// TestAnyCutIsRefused breaks the stream off after each byte, line ends included.
func TestAnyCutIsRefused(t *testing.T) {
	for _, text := range []string{clean, gzipped(clean)} {
		for n := range len(text) + 1 {
			// A transport may report its error only once, and then a clean end.
			stream := io.MultiReader(strings.NewReader(text[:n]), &failOnce{})
			_, err := ingest.NewUpload(ingest.DefaultLimits()).Add(t.Context(), ingest.Data, "data", iotest.HalfReader(stream))
			require.ErrorContains(t, err, "broke off", "after %d bytes", n)
		}
	}
	packed := gzipped(clean)
	for n := 2; n < len(packed); n++ {
		_, err := one(packed[:n]).read()
		require.ErrorContains(t, err, "truncated", "after %d bytes", n)
	}
}

type failOnce struct{ failed bool }

func (f *failOnce) Read([]byte) (int, error) {
	if f.failed {
		return 0, io.EOF
	}
	f.failed = true
	return 0, errors.New("connection reset")
}

// endless repeats a text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestEndlessInputStopsAtALimit(t *testing.T) {
	const header = "probe\tA\n"
	for want, test := range map[string]struct {
		start, repeated string
		limit           func(*ingest.Limits)
	}{
		"line 1: the line is longer":            {"", "x", func(*ingest.Limits) {}},
		"line 2: the line is longer":            {header, "x", func(*ingest.Limits) {}},
		"opens a quotation":                     {header + `"`, "p\t1\n", func(*ingest.Limits) {}},
		"limit of 1000 rows":                    {header, "p\t1\n", func(l *ingest.Limits) { l.Probes = 1000 }},
		"limit of 1000 cells":                   {header, "p\t1\n", func(l *ingest.Limits) { l.Cells = 1000 }},
		"more than the limit of 300000 bytes":   {header, "\t\n", func(l *ingest.Limits) { l.UnpackedBytes = 300_000 }},
		"has 2 columns, and the limit is 1":     {header, "p\t1\n", func(l *ingest.Limits) { l.Columns = 1 }},
		"the upload passes the limit of 0 file": {header, "p\t1\n", func(l *ingest.Limits) { l.Files = 0 }},
	} {
		limits := ingest.DefaultLimits()
		test.limit(&limits)
		_, err := ingest.NewUpload(limits).Add(t.Context(), ingest.Data, "data", io.MultiReader(strings.NewReader(test.start), &endless{text: test.repeated}))
		var refusal *ingest.Error
		require.ErrorAs(t, err, &refusal, want)
		assert.Contains(t, refusal.Error(), want)
		assert.True(t, refusal.Problems[0].TooLarge, want)
	}
}

func TestDecompressionBombStopsAtTheLimit(t *testing.T) {
	bomb := one(gzipped(clean + strings.Repeat("\t\t\t\t\t\t\t\n", 1<<18)))
	bomb.limits = func(l *ingest.Limits) { l.UnpackedBytes = 1 << 20 }
	_, err := bomb.read()
	assert.ErrorContains(t, err, "unpacks to more than")
}
