package twoclass_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis/twoclass"
)

func TestHalfOfMirroredLabellingsStandsForAll(t *testing.T) {
	labellings := twoclass.Labels{false, true, true, false, true, false, false, true}.Labellings(1000, 1)
	require.True(t, labellings.Mirrored)
	seen := map[string]bool{}
	for i := range labellings.Count / 2 {
		baseline, cases := labellings.At(i).Split()
		seen[fmt.Sprint(baseline)], seen[fmt.Sprint(cases)] = true, true
	}
	assert.Len(t, seen, 70)
}

func TestUnequalClassesAndRandomLabellingsAreNotMirrored(t *testing.T) {
	assert.False(t, twoclass.Labels{false, true, true, false, true}.Labellings(1000, 1).Mirrored)
	assert.False(t, twoclass.Labels{false, true, true, false, true, false}.Labellings(10, 1).Mirrored)
}
