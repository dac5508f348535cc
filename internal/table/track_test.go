package table_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/table"
)

// placed returns a table whose second row has no coordinates.
func placed(columns ...table.Column) table.Stored {
	return stored(table.Table{Columns: append([]table.Column{
		{Name: "island", Values: table.Texts{"=CpG: 1\t2", "lost", "b", "c"}},
		{Name: "chrom", Values: table.Texts{"chr2", "", "chr10", "chr2"}},
		{Name: "start", Values: table.Numbers{1e8, 5, 30, 1}},
		{Name: "end", Values: table.Numbers{math.NaN(), 9, 21, 60}},
	}, columns...)})
}

func trackText(t *testing.T, track *table.Track) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, track.Write(t.Context(), &text))
	return text.String()
}

func TestBEDHasScoreAndDirection(t *testing.T) {
	difference := table.Column{Name: "difference", Values: table.Numbers{-4, 1, 1, math.NaN()}}
	for _, test := range []struct {
		columns []table.Column
		want    [3]string
	}{
		{nil, [3]string{"0\t.", "0\t.", "0\t."}},
		{[]table.Column{difference}, [3]string{"1000\t-", "250\t+", "0\t."}},
		{[]table.Column{
			difference,
			{Name: "direction", Values: table.Texts{"hyper", "", "hypo", ""}},
			{Name: "q_value", Values: table.Numbers{0, 1, 0.01, math.NaN()}},
		}, [3]string{"1000\t+", "200\t-", "0\t."}},
	} {
		track, err := placed(test.columns...).BED(t.Context(), table.Query{})
		require.NoError(t, err)
		assert.Equal(t, 1, track.LeftOut)
		assert.Equal(t, "# Rows left out for lack of coordinates: 1\n"+
			"chr2\t99999999\t100000000\t'=CpG:_1_2\t"+test.want[0]+"\n"+
			"chr10\t20\t30\tb\t"+test.want[1]+"\n"+
			"chr2\t0\t60\tc\t"+test.want[2]+"\n", trackText(t, track))
	}
	_, err := stored(loci).BED(t.Context(), table.Query{})
	assert.ErrorIs(t, err, table.ErrNoCoordinates)
}

func TestBedGraphHasMeansAlongTheGenome(t *testing.T) {
	s := placed(
		table.Column{Name: "A", Group: "samples", Values: table.Numbers{1, 1, math.NaN(), math.NaN()}},
		table.Column{Name: "B", Group: "samples", Values: table.Numbers{2, 1, -0.25, math.NaN()}},
	)
	track, err := s.BedGraph(t.Context(), table.Query{}, "late \"stage\"\n", []int{4, 5})
	require.NoError(t, err)
	assert.Equal(t, `track type=bedGraph name="late__stage__"`+"\n"+
		"# Rows left out for lack of coordinates or a value: 2\n"+
		"chr10\t20\t30\t-0.25\n"+
		"chr2\t99999999\t100000000\t1.5\n", trackText(t, track))
}
