package delimited

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
)

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestRowsEqualThoseOfEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "12", `"b"`, `""`, `"`, ",", ",", ",", " ", "\n", "\n", "\r\n", "\r", "-", "\xac", strings.Repeat("xy,", 20)}
	for range 20_000 {
		text := randomText(random, pieces, 30) + "\n"
		if strings.Contains(text, `" `) || strings.Contains(text, ` "`) {
			continue // There the two are meant to differ.
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		reader.LazyQuotes = true
		want, err := reader.ReadAll()
		require.NoError(t, err)

		var got [][]string
		s := splitter{separator: ','}
		for rest := []byte(text); len(rest) > 0; {
			rest = rest[s.next(rest):]
			if len(s.row.text) == 0 {
				continue
			}
			var cells []string
			for column := range s.row.Len() {
				cells = append(cells, s.row.Seen(column))
			}
			got = append(got, cells)
		}
		require.Equal(t, want, got, "%q", text)
	}
}

func TestPlainNumbersEqualThoseOfStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := strings.Split("0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 9 . . , - e / : \xb0", " ")
	accepted := 0
	for range 200_000 {
		cell := randomText(random, pieces, 18)
		// What follows a cell in its line must not matter, nor whether anything does.
		for _, line := range [][]byte{[]byte(cell + "7.7\t7777777"), []byte(cell)[:len(cell):len(cell)]} {
			got, mark, ok := parsePlain(line[:len(cell)])
			want, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
			if !ok {
				isPlain := err == nil && len(cell) <= maxPlainBytes && !strings.Contains(cell, "e")
				require.False(t, isPlain, "%q is declined", cell)
				continue
			}
			if err != nil || math.Float64bits(want+0) != math.Float64bits(got) || (mark != 0) != strings.ContainsAny(cell, ".,") {
				t.Fatalf("%q gives %v with the mark %q, and strconv %v, %v", cell, got, mark, want, err)
			}
			accepted++
		}
	}
	assert.Greater(t, accepted, 50_000)
}

// parse reads a table of a name, a text and a number.
func parse(ctx context.Context, content string) (notes *Texts, numbers *Numbers, err error) {
	job := unpack.Job{Budget: budget.New(budget.DefaultLimits()), Read: func(f unpack.File) error {
		text, err := Open(f)
		if err != nil {
			return err
		}
		rows, err := text.BeginAtNextLine()
		if err != nil {
			return err
		}
		rows.SummariesIn = 0
		notes = &Texts{At: rows.At(1)}
		numbers = &Numbers{At: rows.At(2)}
		_, err = rows.Parse(ctx, notes, numbers)
		return err
	}}
	_, err = job.Run("table", strings.NewReader(content))
	return notes, numbers, err
}

// Nearly every line break here is inside a cell, so most chunks end in the middle of a row.
func TestRowsAcrossChunks(t *testing.T) {
	const rows, linesPerRow = 30_000, 10
	note := func(row int) string { return strings.Repeat("line\n", linesPerRow-1) + strconv.Itoa(row) }
	var text strings.Builder
	text.WriteString("name,note,value\n")
	for row := range rows {
		fmt.Fprintf(&text, "p,\"%s\",%d\n", note(row), row)
	}
	require.Greater(t, text.Len(), 8*chunkBytes)

	notes, numbers, err := parse(t.Context(), text.String())
	require.NoError(t, err)
	require.Len(t, numbers.Values, rows)
	for row := range rows {
		require.Equal(t, note(row), notes.Values[row])
		require.Equal(t, float64(row), numbers.Values[row])
	}

	_, _, err = parse(t.Context(), text.String()+"p,x,n.d.\n")
	assert.ErrorContains(t, err, fmt.Sprintf("line %d, column 3", 2+rows*linesPerRow))
}

func TestLaterChunksDependOnEarlierOnes(t *testing.T) {
	const rows = 60_000
	filler := strings.Repeat("p1\tx\t1,500\n", rows)
	_, numbers, err := parse(t.Context(), "name\tnote\tvalue\n"+filler+"Max\tgene\t2.5\nTotal\t\t1\n"+filler+"Max\t\t9\n")
	require.NoError(t, err)
	var found problem.List
	numbers.Settle("", false, &found)
	require.Empty(t, found)

	assert.Len(t, numbers.Values, 2*rows+1, "only the second Max is below a summary")
	assert.Equal(t, []float64{1500, 2.5, 1500}, numbers.Values[rows-1:rows+2])
	assert.Equal(t, 1500.0, numbers.Values[2*rows], "one decimal point settles the commas of every chunk")
}

func TestCancellingStopsTheParsing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, numbers, err := parse(ctx, "name\tnote\tvalue\n"+strings.Repeat("p1\tx\t1\n", 200_000))
	assert.ErrorIs(t, err, context.Canceled)
	assert.Less(t, numbers.blocks.length, 100_000)
}
