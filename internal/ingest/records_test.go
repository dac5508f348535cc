package ingest

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRecordsEqualThoseOfEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "12", `"b"`, `""`, `"`, ",", ",", ",", " ", "\n", "\n", "\r\n", "\r"}
	plain := 0
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		got, want := newRecords(strings.NewReader(text.String()), ','), newCSVReader(strings.NewReader(text.String()), ',')
		for {
			cells, line, err := got.read()
			wantCells, wantErr := want.Read()
			if wantErr != nil {
				require.ErrorIs(t, err, io.EOF, "%q", text.String())
				break
			}
			wantLine, _ := want.FieldPos(0)
			require.Equal(t, []any{wantCells, wantLine}, []any{cells, line}, "%q", text.String())
		}
		plain += got.plainLines
	}
	require.Greater(t, plain, 5000)
}
