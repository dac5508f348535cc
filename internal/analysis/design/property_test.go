package design_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"dmh/internal/analysis/design"
	"dmh/internal/stats/linmod"
)

// Whatever the sheet, a design is either refused or fit to be used.
func TestAcceptedDesignsCanBeFitted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 12).Draw(t, "samples")
		var columns []string
		for _, name := range []string{"class", "batch", "patient", "age"} {
			levels := rapid.IntRange(1, 6).Draw(t, "levels")
			cells := rapid.SliceOfN(rapid.IntRange(0, levels-1), size, size).Draw(t, name)
			columns = append(columns, name+":"+strings.Trim(fmt.Sprint(cells), "[]"))
		}
		request := rapid.SampledFrom([]design.Request{
			{Baseline: "0", Case: "1", DefaultBlocks: true},
			{Baseline: "0", Case: "1", Blocks: []string{"batch", "patient"}, Covariates: []string{"age"}},
			{Factor: "class", DefaultBlocks: true},
			{Trend: "age", DefaultBlocks: true},
		}).Draw(t, "request")

		samples := sheet(columns...)
		d, err := design.Resolve(samples, request)
		if err != nil {
			return
		}
		require.Positive(t, d.DF())
		terms := slices.Concat(d.Model.Adjusted, d.Model.Tested)
		require.Len(t, linmod.Independent(terms), len(terms))
		require.Len(t, d.Model.Tested, max(len(d.Groups)-1, 1))

		again, err := design.Resolve(samples, d.Request)
		require.NoError(t, err)
		require.Equal(t, d.Model, again.Model)
	})
}
