package table_test

import (
	"context"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/table"
	"dmh/internal/testing/storedjob"
)

func stored(t table.Table) table.Stored {
	return storedjob.Table(t, new(atomic.Int64))
}

func jsonOf(t *testing.T, rows table.Table) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, rows.WriteJSON(t.Context(), &text))
	return text.String()
}

func randomTable(random *rand.Rand, rows int) table.Table {
	numbers := make(table.Numbers, rows)
	texts := make(table.Texts, rows)
	bools := make(table.Bools, rows)
	codes := make(table.Codes, rows)
	fixed := make(table.Fixed, rows)
	for i := range rows {
		numbers[i] = random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30))
		texts[i] = strings.Repeat("é"+strconv.Itoa(i), random.IntN(3))
		bools[i] = random.IntN(2) == 0
		codes[i] = int8(random.Int())
		fixed[i] = int16(random.Int())
	}
	return table.Table{Name: "t", Columns: []table.Column{
		{Name: "number", Values: numbers},
		{Name: "text", Values: texts},
		table.Of("half", codes, func(c int8) float64 { return float64(c) / 2 }),
		{Name: "bool", Values: bools},
		{Name: "code", Group: "g", Values: codes},
		{Name: "fixed", Group: "g", Values: fixed},
	}}
}

func TestLabelsReadBackAsText(t *testing.T) {
	labels := table.Labels{Names: table.Texts{"first", "", "third"}, Index: []int32{2, 2, 0, 1, 2}}
	s := stored(table.Table{Columns: []table.Column{{Name: "label", Values: labels}}})
	whole, err := s.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, table.Texts{"third", "third", "first", "", "third"}, whole.Columns[0].Values)
	some, err := s.Rows(t.Context(), []int{4, 3, 2, 0})
	require.NoError(t, err)
	assert.Equal(t, table.Texts{"third", "", "first", "third"}, some.Columns[0].Values)
}

func TestAnyRowsReadBackAsTheyWereStored(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		want := randomTable(random, 1+random.IntN([]int{3, 100, 20_000}[random.IntN(3)]))
		s := stored(want)
		got, err := s.Load(t.Context())
		require.NoError(t, err)
		require.Equal(t, want, got)

		rows := []int{}
		for range random.IntN(12) { // Runs of any length, in any order, repeats included.
			start := random.IntN(want.Len())
			for row := start; row < min(start+1+random.IntN(5), want.Len()); row++ {
				rows = append(rows, row)
			}
		}
		got, err = s.Rows(t.Context(), rows)
		require.NoError(t, err)
		require.Equal(t, want.Pick(rows), got)
	}
}

// TestStoredFormat pins the bytes, which every later release must still read.
func TestStoredFormat(t *testing.T) {
	for want, values := range map[string]table.Values{
		"\x00\x00\x00\x00\x00\x00\xf8\x3f": table.Numbers{1.5},
		"\x01\x00":                         table.Bools{true, false},
		"\xce":                             table.Codes{-50},
		"\x10\x27\x00\x80":                 table.Fixed{10000, math.MinInt16},
		"\x10\x00\x00\x00\x02\x00\x00\x00\x12\x00\x00\x00\x01\x00\x00\x00abc": table.Texts{"ab", "c"},
		"\xff\xff\xff\x00\x00\x80\x01\x00\x80\xf6\xff\x09":                    table.Narrow(table.Numbers{-0.1, math.NaN(), math.Copysign(0, -1), 65535}),
		"\x00\x00\x0a\x00\x00\x00\x02\x00\x00\x00ab":                          table.Labels{Names: table.Texts{"ab"}, Index: []int32{0, 0}},
	} {
		assert.Equal(t, want, string(table.AppendEncoded(nil, values)))
	}
}

func TestAPageReadsLittleOfItsTable(t *testing.T) {
	var bytesRead atomic.Int64
	s := storedjob.Table(randomTable(rand.New(rand.NewPCG(2, 2)), 100_000), &bytesRead)
	page, total, err := s.Page(t.Context(), table.Query{}, 99_990, 100)
	require.NoError(t, err)
	assert.Equal(t, 10, page.Len())
	assert.Equal(t, 100_000, total)
	assert.Less(t, bytesRead.Load(), int64(500))
}

var loci = table.Table{Name: "loci", Columns: []table.Column{
	{Name: "probe", Values: table.Texts{"a", "b", "c", "d", "e"}},
	{Name: "gene", Values: table.Texts{"WNT1;SP5", "", "SP50", "Wnt1", "SOX12"}},
	{Name: "score", Values: table.Numbers{2, math.NaN(), -1, 2, 1e-7}},
	{Name: "met", Values: table.Bools{true, false, true, false, false}},
	{Name: "probe", Group: "samples", Values: table.Fixed{1, 2, 3, 4500, math.MinInt16}},
	{Name: "x>1,y", Group: "samples", Values: table.Numbers{5, 4, 3, 2, 1}},
}}

func TestQueries(t *testing.T) {
	for _, test := range []struct {
		filters    []string
		sort, want string
	}{
		{want: "abcde"},
		{filters: []string{"score>0"}, want: "ade"},
		{filters: []string{"score >= 2"}, want: "ad"},
		{filters: []string{"score<2"}, want: "ce"},
		{filters: []string{"score<=-1"}, want: "c"},
		{filters: []string{"score=2"}, want: "ad"},
		{filters: []string{"score!=2"}, want: "ce"},
		{filters: []string{"score=NA"}, want: "b"},
		{filters: []string{"gene!=null"}, want: "acde"},
		{filters: []string{"gene=wnt1"}, want: "ad"},
		{filters: []string{"gene=SP5"}, want: "a"},
		{filters: []string{"gene==SP5", "score == 2"}, want: "a"},
		{filters: []string{"gene!=SP5"}, want: "cde"},
		{filters: []string{"gene~sp5"}, want: "ac"},
		{filters: []string{"met=true", "score>0"}, want: "a"},
		{filters: []string{"samples.probe=0.45"}, want: "d"},
		{filters: []string{"x>1,y>3"}, want: "ab"},
		{filters: []string{"score>9"}, want: ""},
		{sort: "score", want: "ceadb"},
		{sort: "-score", want: "adecb"},
		{sort: "-score,-probe", want: "daecb"},
		{sort: "x>1,y", want: "edcba"},
		{filters: []string{"met=false"}, sort: "gene", want: "edb"},
	} {
		query, err := table.ParseQuery(loci.Fields(), test.filters, test.sort)
		require.NoError(t, err)
		got := ""
		for offset := 0; offset < 8; offset += 2 {
			page, total, err := stored(loci).Page(t.Context(), query, offset, 2)
			require.NoError(t, err)
			assert.Equal(t, len(test.want), total)
			got += strings.Join(page.Columns[0].Values.(table.Texts), "")
		}
		assert.Equal(t, test.want, got, "%q sorted by %q", test.filters, test.sort)
	}
}

func TestBadQueries(t *testing.T) {
	for filter, want := range map[string]string{
		"scor>1":    "the columns are probe, gene, score, met, samples.probe",
		"score":     "expected a column",
		"score>one": `"one" is not a number`,
		"score>NaN": "not a number",
		"score~1":   "only to text",
		"gene>A":    "does not apply to text",
		"met=maybe": "neither true nor false",
	} {
		_, err := table.ParseQuery(loci.Fields(), []string{filter}, "")
		assert.ErrorContains(t, err, want, filter)
	}
	_, err := table.ParseQuery(loci.Fields(), nil, "score,-rank")
	assert.ErrorContains(t, err, `sort "-rank": no such column`)
}

func TestJSONAndCSV(t *testing.T) {
	rows := loci.Pick([]int{1, 4})
	assert.JSONEq(t, `[
		{"probe": "b", "gene": null, "score": null, "met": false, "samples": {"probe": 0.0002, "x>1,y": 4}},
		{"probe": "e", "gene": "SOX12", "score": 1e-7, "met": false, "samples": {"probe": null, "x>1,y": 1}}]`, jsonOf(t, rows))
	assert.Equal(t, "[]", jsonOf(t, loci.Pick(nil)))

	var text strings.Builder
	require.NoError(t, rows.Write(&text, table.CSV))
	assert.Equal(t, "probe,gene,score,met,samples.probe,\"x>1,y\"\nb,NA,NA,false,0.0002,4\ne,SOX12,1e-07,false,NA,1\n", text.String())
}

func TestExportKeepsEveryDigitAcrossBatches(t *testing.T) {
	const rows = 220_000 // Several batches.
	want := randomTable(rand.New(rand.NewPCG(3, 3)), rows)
	var text strings.Builder
	require.NoError(t, stored(want).Export(t.Context(), &text, table.Query{}, table.TSV))

	lines := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")[1:]
	require.Len(t, lines, rows)
	for i, number := range want.Columns[0].Values.(table.Numbers) {
		cell, _, _ := strings.Cut(lines[i], "\t")
		got, err := strconv.ParseFloat(cell, 64)
		if err != nil || got != number {
			t.Fatalf("row %d: wrote %s for %v", i, cell, number)
		}
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	texts := table.Texts{"=1+1", "+1", "-1", "@a", "\t=1", " =1", "'=1", "''@", "'plain", "a\tb", "a,=1", `say "x"`, "two\nlines"}
	var text strings.Builder
	require.NoError(t, table.Table{Columns: []table.Column{{Name: "=head", Values: texts}}}.Write(&text, table.CSV))

	records, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	require.NoError(t, err)
	for i, want := range append([]string{"=head"}, texts...) {
		assert.NotContains(t, "=+-@\t", records[i][0][:1])
		assert.Equal(t, want, table.Unguard(records[i][0]))
	}
}

func TestNarrowColumnsReadBackBitForBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	written := func() float64 {
		v, err := strconv.ParseFloat(strconv.FormatFloat(4000*random.Float64()-2000, 'f', 1+random.IntN(6), 64), 64)
		require.NoError(t, err)
		return v
	}
	for kind, draw := range map[table.Kind]func() float64{
		table.KindCount:  func() float64 { return float64(random.IntN(1 << 16)) },
		table.KindSingle: func() float64 { return float64(random.Float32()) },
		table.KindScaled: written,
	} {
		usual := make(table.Numbers, 2000)
		for i := range usual {
			usual[i] = draw()
		}
		assert.Equal(t, kind, table.Narrow(usual).Kind())
		for _, odd := range []float64{0, math.Copysign(0, -1), -1, 65535, 65536, 0.5, 1e-7, -2147.483648, 2147.483648, 1e300, math.Inf(1), math.NaN()} {
			usual[7] = odd
			loaded, err := stored(table.Table{Columns: []table.Column{{Name: "x", Values: usual}}}).Load(t.Context())
			require.NoError(t, err)
			assert.True(t, slices.EqualFunc(usual, table.Floats(loaded.Columns[0].Values), func(a, b float64) bool {
				return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
			}), "%s with %g", kind, odd)
		}
	}
}

// The first release wrote millionths, and repeated names as cells that share a text.
func TestColumnsOfTheFirstReleaseStillOpen(t *testing.T) {
	encoded := []string{
		"\x60\xe3\x16\x00" + "\x00\x00\x00\x80" + "\x01\x00\x00\x80",
		"\x1a\x00\x00\x00\x01\x00\x00\x00" + "\x18\x00\x00\x00\x02\x00\x00\x00" + "\x1a\x00\x00\x00\x01\x00\x00\x00" + "abc",
	}
	s := table.Stored{Len: 3, Fields: []table.Field{{Name: "x", Kind: "decimal"}, {Name: "name", Kind: "text"}}}
	s.Read = func(_ context.Context, ranges []table.Range, visit func(int, []byte)) error {
		for i, r := range ranges {
			data := encoded[r.Column][r.Offset:]
			visit(i, []byte(data[:min(len(data), r.Length)]))
		}
		return nil
	}
	const want = "x\tname\n1.5\tc\nNA\tab\n-2147.483647\tc\n"
	assert.Equal(t, want, exported(t, s, table.Query{}))
	whole, err := s.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, want, written(t, whole))
}

func TestSearchLooksInEveryColumnOfText(t *testing.T) {
	s := stored(table.Table{Columns: []table.Column{
		{Name: "probe", Values: table.Texts{"a", "b", "c", "sp"}},
		{Name: "gene", Values: table.Labels{Names: table.Texts{"WNT1;SP5", "", "Émx"}, Index: []int32{0, 1, 2, 1}}},
		{Name: "score", Values: table.Numbers{1, 5, 3, 4}},
	}})
	for _, test := range []struct {
		search  string
		filters []string
		want    table.Texts
	}{
		{"Sp", nil, table.Texts{"sp", "a"}},
		{" éM ", nil, table.Texts{"c"}},
		{"5", nil, table.Texts{"a"}},
		{"sp", []string{"score<2"}, table.Texts{"a"}},
		{"NA", nil, table.Texts{}},
		{" ", nil, table.Texts{"b", "sp", "c", "a"}},
	} {
		query, err := table.ParseQuery(s.Fields, test.filters, "-score")
		require.NoError(t, err)
		page, _, err := s.Page(t.Context(), query.WithSearch(s.Fields, test.search), 0, 10)
		require.NoError(t, err)
		assert.Equal(t, test.want, page.Columns[0].Values, test.search)
	}
}
