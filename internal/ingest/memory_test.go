package ingest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

var errNoMemory = errors.New("no memory")

func within(bytes int64) func(*ingest.Limits) {
	return func(l *ingest.Limits) {
		l.Reserve = func(needed int64) error {
			if needed > bytes {
				return errNoMemory
			}
			return nil
		}
	}
}

func TestAllKeptTextCountsAgainstTheMemory(t *testing.T) {
	const rows = 500
	each := func(format string) string {
		var text strings.Builder
		for row := range rows {
			fmt.Fprintf(&text, format, row)
		}
		return text.String()
	}
	uploads := func(cell string) map[string]upload {
		spots := "probe\tchrom\tstart\tA\n" + each("p\tchr1\t1000\t-0.%d\n")
		return map[string]upload{
			"genes":                one("probe\tgene\tA\n" + each("p\t"+cell+"\t-0.%d\n")),
			"a workbook":           one(labfiles.Workbook(t, "probe\tgene\tA\n"+each("p\t"+cell+"\t-0.%d\n"))),
			"a sheet":              {tables: []string{spots}, sheet: "sample\tarray\tnote\n" + each("A\t%d\t"+cell+"\n")},
			"characteristics":      geoFiles(each(softSample("GSM%[1]d", "GPL1", cell, "p|1|-1.%[1]d1"))),
			"a replicate's gene":   {tables: []string{spots}, probes: "probe\tgene\np\t" + cell + "\n"},
			"an island's name":     {tables: []string{spots}, islands: "chr1\t900\t1100\t" + cell + "\n"},
			"a gene by its place":  {tables: []string{spots}, genes: "chr1\t900\t1100\t" + cell + "\t0\t+\n"},
			"a file of many genes": {tables: []string{spots}, genes: "chr1\t900\t1100\tG\t0\t+\n" + each("chr2\t%d\t999\t"+cell+"\t0\t+\n")},
		}
	}
	short := uploads("G")
	for name, u := range uploads(strings.Repeat("G", 8000)) {
		u.limits = within(16 << 20)
		_, err := u.read()
		assert.ErrorIs(t, err, errNoMemory, name)

		fitting := short[name]
		fitting.limits = u.limits
		_, err = fitting.read()
		assert.NoError(t, err, name)
	}
}

func TestNewFormatsObeyTheLimits(t *testing.T) {
	const sampleStart = "^SAMPLE = GSM1\n!sample_table_begin\nID_REF\tVALUE\n"
	for want, test := range map[string]struct {
		start, repeated string
		limit           func(*ingest.Limits)
	}{
		"limit of 1000 rows":             {sampleStart, "p\t1\n", func(l *ingest.Limits) { l.Probes = 1000 }},
		"limit of 100 records":           {"", "^SAMPLE = GSM1\n", func(l *ingest.Limits) { l.Columns = 100 }},
		"lines outside its tables":       {"^SERIES = GSE1\n", "!\n", func(*ingest.Limits) {}},
		"longer than the limit of 16000": {"!Series_title\tA\n!Sample_title\t", "x", func(l *ingest.Limits) { l.LineBytes = 1000 }},
		"limit of 3000000 bytes":         {"!Series_title\t", "x", func(l *ingest.Limits) { l.UnpackedBytes = 3_000_000 }},
		"limit of 5000 cells":            {xysGreen, "1\t1\t1\t1\n", func(l *ingest.Limits) { l.Cells = 5000 }},
		"limit of 2000 rows":             {ndf, "d\tB\tS\tp\t1\t1\t1\n", func(l *ingest.Limits) { l.Probes = 2000 }},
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

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// A process that is killed removes nothing, so the file must be gone while it is in use.
func TestZipLeavesNoTemporaryFileAtAnyTime(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	var left []os.DirEntry
	atEnd := readerFunc(func([]byte) (int, error) {
		entries, err := os.ReadDir(folder)
		left = append(left, entries...)
		return 0, cmp.Or(err, io.EOF)
	})
	packed := labfiles.Zip(t, "a", clean, "b", cleanSheet, "c", "Scanned on Monday")
	_, err := ingest.NewUpload(ingest.DefaultLimits()).Add(t.Context(), ingest.Data, "data", io.MultiReader(strings.NewReader(packed), atEnd))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestCancelledRequestStopsTheAssembly(t *testing.T) {
	u := ingest.NewUpload(ingest.DefaultLimits())
	_, err := u.Add(t.Context(), ingest.Data, "data", strings.NewReader(clean))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = u.Assemble(ctx, ingest.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}
