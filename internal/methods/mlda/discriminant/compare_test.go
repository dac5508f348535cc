package discriminant

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClassMeansNeedHalfOfEachClass(t *testing.T) {
	const none = NoScore
	baseline := [][]Score{{10000, 10000, 2000}, {4500, none, none}, {none, none, 4500}}
	cases := [][]Score{{-10000, 0, none}, {none, 0, none}}

	c := classMeans(3, baseline, cases)
	assert.Equal(t, []int{0}, c.Probes)
	assert.Equal(t, []float64{0.725}, c.BaselineMeans)
	assert.Equal(t, []float64{-1}, c.CaseMeans)
}

func TestLociThatTieAreRankedByName(t *testing.T) {
	c := Comparison{Probes: []int{0, 1, 2, 3}, StandardizedResiduals: []float64{7 + 1e-14, -7, 9, 7 + 1e-9}, Loci: []int{0, 1, 2, 3}}
	c.rankLoci([]string{"b", "a", "z", "y"})
	assert.Equal(t, []int{2, 3, 1, 0}, c.Loci)
}

func TestCompareRefusesDegenerateScores(t *testing.T) {
	const probes = 100
	var names []string
	for i := range probes {
		names = append(names, fmt.Sprint("p", i))
	}
	class := func(pattern ...Score) [][]Score {
		scores := slices.Repeat(pattern, probes/len(pattern))
		return [][]Score{scores, scores}
	}
	for step, classes := range map[string][2][][]Score{
		"step 11": {class(NoScore), class(0)},
		"step 12": {class(10000), class(0, 2000)},
		"step 13": {class(-10000, 10000), class(-10000, 10000)},
	} {
		_, err := Compare(names, classes[0], classes[1], DefaultOptions())
		require.ErrorContains(t, err, step)
	}
}
