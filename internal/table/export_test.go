package table_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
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
)

func exported(t *testing.T, s table.Stored, query table.Query) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, s.Export(t.Context(), &text, query, table.TSV))
	return text.String()
}

func written(t *testing.T, rows table.Table) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, rows.Write(&text, table.TSV))
	return text.String()
}

// Numbers with few decimals have their own paths through storage and into text.
func TestDecimalsOfEverySizeAreWrittenAsStrconvWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for decimals := range 11 {
		for _, largest := range []int64{1, 126, 127, 128, 32766, 32767, 1<<23 - 2, 1<<23 - 1, 1e8 - 1, 1e8, 1<<31 - 2, 1<<31 - 1, 1e12} {
			numbers := table.Numbers{math.Copysign(0, -1), 0}
			want := []string{"x", "-0", "0"}
			for i := range 200 {
				units := largest
				if i > 1 {
					units = 1 + random.Int64N(largest)>>random.IntN(12)
				}
				v := float64(units) / math.Pow10(decimals)
				if i%2 == 0 {
					v = -v
				}
				notation := byte('f')
				if math.Abs(v) < 1e-6 {
					notation = 'e'
				}
				numbers = append(numbers, v)
				want = append(want, strconv.FormatFloat(v, notation, -1, 64))
			}
			numbers = append(numbers, math.NaN())
			want = append(want, "NA")
			s := stored(table.Table{Columns: []table.Column{{Name: "x", Values: numbers}}})
			require.Equal(t, want, strings.Fields(exported(t, s, table.Query{})), "%d decimals up to %d", decimals, largest)
		}
	}
}

func TestIntensitiesWithOneDecimalTakeThreeBytes(t *testing.T) {
	narrow := table.Narrow(table.Numbers{0.1, 65535, math.NaN(), 4321.9})
	assert.Len(t, table.AppendEncoded(nil, narrow), 3*4)
}

func TestExportHoldsTheSelectedRowsInTheirOrder(t *testing.T) {
	const rows = 100_000 // Several batches.
	random := rand.New(rand.NewPCG(5, 5))
	whole := randomTable(random, rows)
	labels := table.Labels{Names: whole.Columns[1].Values.(table.Texts)[:70_000], Index: make([]int32, rows)}
	for row := range labels.Index {
		labels.Index[row] = random.Int32N(70_000)
	}
	whole.Columns = slices.Insert(whole.Columns, 0, table.Column{Name: "label", Values: labels})
	halves := table.Floats(whole.Columns[3].Values)
	s := stored(whole)

	for _, least := range []float64{-50, 63} {
		var selected []int
		for row, half := range halves {
			if half >= least {
				selected = append(selected, row)
			}
		}
		filters := []string{"half>=" + strconv.Itoa(int(least))}
		filtered, err := table.ParseQuery(s.Fields, filters, "")
		require.NoError(t, err)
		assert.Zero(t, strings.Compare(written(t, whole.Pick(selected)), exported(t, s, filtered)), filters)

		slices.SortStableFunc(selected, func(a, b int) int { return cmp.Compare(halves[b], halves[a]) })
		sorted, err := table.ParseQuery(s.Fields, filters, "-half")
		require.NoError(t, err)
		assert.Zero(t, strings.Compare(written(t, whole.Pick(selected)), exported(t, s, sorted)), filters)
	}
}

func TestJSONIsWholeAcrossBatches(t *testing.T) {
	want := randomTable(rand.New(rand.NewPCG(6, 6)), 10_000)
	var rows []struct {
		Number float64 `json:"number"`
	}
	require.NoError(t, json.Unmarshal([]byte(jsonOf(t, want)), &rows))
	require.Len(t, rows, want.Len())
	for i, row := range rows {
		require.InDelta(t, table.Value(want.Columns[0].Values, i), row.Number, 0)
	}
}

func TestExportEndsAtItsFirstFault(t *testing.T) {
	errGone := errors.New("gone")
	whole := stored(table.Table{Columns: []table.Column{{Name: "x", Values: make(table.Codes, 2_000_000)}}})
	failingOnThirdRead := func(fail func() error) table.Stored {
		var reads atomic.Int64
		failing := whole
		failing.Read = func(ctx context.Context, ranges []table.Range, visit func(int, []byte)) error {
			if reads.Add(1) == 3 {
				return fail()
			}
			return whole.Read(ctx, ranges, visit)
		}
		return failing
	}

	failing := failingOnThirdRead(func() error { return errGone })
	require.ErrorIs(t, failing.Export(t.Context(), io.Discard, table.Query{}, table.TSV), errGone)

	panicking := failingOnThirdRead(func() error { panic("damaged") })
	assert.Panics(t, func() { _ = panicking.Export(t.Context(), io.Discard, table.Query{}, table.TSV) })

	reader, writer := io.Pipe()
	reader.CloseWithError(errGone)
	require.ErrorIs(t, whole.Export(t.Context(), writer, table.Query{}, table.TSV), errGone)
}

func TestEstimatesCountLongTexts(t *testing.T) {
	genes := table.Labels{Names: table.Texts{strings.Repeat("x", 8000)}, Index: make([]int32, 10_000)}
	s := stored(table.Table{Columns: []table.Column{{Name: "gene", Values: genes}}})
	assert.Greater(t, s.WritingBytes(1000), int64(8000*1000))
	assert.Greater(t, s.ExportBytes(table.Query{}), int64(8000*10_000))
}
