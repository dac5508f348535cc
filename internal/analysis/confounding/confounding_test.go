package confounding_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"dmh/internal/analysis/confounding"
	"dmh/internal/stats"
)

func twoGroups(size int) []int {
	return slices.Concat(make([]int, size), slices.Repeat([]int{1}, size))
}

func TestNumbers(t *testing.T) {
	nan := math.NaN()
	for _, test := range []struct {
		name   string
		values []float64
		want   bool
	}{
		{"apart", []float64{3, 1, 2, 5, 6, 4}, true},
		{"apart, with ties in a group", []float64{0, 0, 0, 1, 1, 1}, true},
		{"touching", []float64{1, 2, 3, 3, 4, 5}, false},
		{"interleaved", []float64{1, 2, 4, 3, 5, 6}, false},
		{"constant", []float64{1, 1, 1, 1, 1, 1}, false},
		{"too few to tell", []float64{1, 2, 3, 4}, false},
		{"too few that are present", []float64{1, 2, nan, 4, 5, 6}, false},
		{"overlapping, and far from chance", []float64{1, 2, 3, 4, 5, 6, 7, 10, 8, 9, 11, 12, 13, 14, 15, 16}, true},
	} {
		assert.Equal(t, test.want, confounding.ByNumbers(test.values, twoGroups(len(test.values)/2)), test.name)
	}
}

func TestCategories(t *testing.T) {
	uneven := slices.Concat(twoGroups(15)[:20], twoGroups(15)[10:]) // 15 : 5, and 5 : 15
	for _, test := range []struct {
		name       string
		categories []int
		want       bool
	}{
		{"the same", []int{1, 1, 0, 0}, true},
		{"nested", []int{0, 0, 1, 1, 2, 2, 3, 3}, true},
		{"crossed", []int{0, 1, 0, 1, 0, 1}, false},
		{"names", []int{0, 1, 2, 3, 4, 4}, false},
		{"given in one group only", []int{0, 0, 1, 1, -1, -1, -1, -1}, false},
		{"uneven", uneven, true},
	} {
		assert.Equal(t, test.want, confounding.ByCategories(test.categories, twoGroups(len(test.categories)/2)), test.name)
	}
}

func TestUnrelatedColumnsAreSeldomNamed(t *testing.T) {
	const tries, samples = 2000, 20
	random := rand.New(rand.NewPCG(1, 2))
	var byNumbers, byCategories int
	for range tries {
		values := make([]float64, samples)
		categories := make([]int, samples)
		for i := range values {
			values[i] = random.NormFloat64()
			categories[i] = random.IntN(3)
		}
		byNumbers += stats.Indicator(confounding.ByNumbers(values, twoGroups(samples/2)))
		byCategories += stats.Indicator(confounding.ByCategories(categories, twoGroups(samples/2)))
	}
	assert.Less(t, byNumbers, tries/50)
	assert.Less(t, byCategories, tries/50)
}
