package experiment

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// withRatios returns an experiment of one array, with a probe for each ratio.
func withRatios(ratios ...float64) *Experiment {
	return &Experiment{
		Design: Design{Kind: Ratios, Scale: Log2, Samples: []Sample{{Name: "A", Arrays: []string{"1"}}}},
		Probes: Probes{Names: []string{"p1", "p2", "p3"}[:len(ratios)]},
		Arrays: map[ArrayID]Array{{"A", "1"}: {Values: map[Field][]float64{LogRatio: ratios}}},
	}
}

// withEveryColumn returns an experiment that has each column that the digest covers.
func withEveryColumn() *Experiment {
	return &Experiment{
		Design: Design{Kind: Digestion, Scale: Raw, Samples: []Sample{{Name: `é "x"`, Arrays: []string{"2", "1"}}}},
		Probes: Probes{
			Names:    []string{"p1", "p2"},
			Control:  []bool{true, false},
			Excluded: []bool{false, true},
			Island:   []string{"i", "i"},
			Gene:     []string{"", "SEPT9;MLH1"},
			Chrom:    []string{"chr1", "chrX"},
			Start:    []float64{100, 123456789},
			End:      []float64{160, math.NaN()},
		},
		Arrays: map[ArrayID]Array{
			{`é "x"`, "1"}: {Values: map[Field][]float64{Digested: {1, 2}, Undigested: {3000.1, 4}}},
			{`é "x"`, "2"}: {
				Values: map[Field][]float64{
					Digested:             {5, 6},
					Undigested:           {7.5, 8},
					DigestedBackground:   {0.1, 2},
					UndigestedBackground: {3, 4},
				},
				Flags:     []int8{FlagWeak, FlagGood},
				Saturated: []int8{0, 1},
			},
		},
	}
}

// The digests are those that the first release gave.
func TestDigestKeepsItsReleasedValues(t *testing.T) {
	for _, test := range []struct {
		name       string
		experiment *Experiment
		want       string
	}{
		{"16-bit counts", withRatios(0, 7, 65535), "57a5d4e2a4e1f4cb3ace841ac8bf2907f8ec7093d7ba94c5c076b364bec367a7"},
		{"past 16 bits", withRatios(0, 7, 65536), "9ce93612c410a91c5cfc3163541c401692e1988391edb275b3db45ab13338f79"},
		{"counts with a gap", withRatios(1, math.NaN(), 3), "f211e42236f099b4fef826dfb71f5a5ee38ec7fe3e9aa7fefdbfc4d095830b80"},
		{"negative zero", withRatios(math.Copysign(0, -1), 1), "14adc50aaabb62996150d0bbd02c47ce1a8de93b7aaa9309d8e9e9a342eb5b15"},
		{"singles", withRatios(-0.5, 1.25, math.MaxFloat32), "00a058eae3e1edd100b1539a72d5399655b24660061d417c158eec2df542339c"},
		{"a subnormal single", withRatios(0x1p-130, 1), "d5fc8ee051f658b37ae696f92917f2285d7eb5fc182a0254b84aa8ce54cb25d3"},
		{"millionths", withRatios(-0.1, math.NaN(), 2147.483647), "13ccbde47f30f3b3ed223cff5e73f8d79efb492ab85523e6702d2d89a07d376f"},
		{"past millionths", withRatios(-2147.483648, 0.1), "92e73902a4e8b865b22c08a4c5b50b40b0af8886797d69ff5322f4ebca78f90e"},
		{"doubles", withRatios(math.Pi, math.NaN(), math.Inf(1)), "006d5ae12f15ff725ce3c7ce86272d8035564a3ead3f5d9b9f0571dea9ec4059"},
		{"every column", withEveryColumn(), "1dac3a5134af3f780095055806369097ae0529147ecd9c1a73823950a575d60e"},
	} {
		assert.Equal(t, test.want, test.experiment.SHA256(), test.name)
	}
}

func TestDigestLeavesOutBlocksAndClasses(t *testing.T) {
	described := withEveryColumn()
	described.Probes.Block = []float64{1, 2}
	described.Samples[0].Class = "tumour"
	assert.Equal(t, withEveryColumn().SHA256(), described.SHA256())
}
