package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

func TestComparisonsOnThePaperData(t *testing.T) {
	h := start(t)
	e := h.store(reference.A2780(t))
	asInR := params{"baseline": "sensitive", "score_flagged": true, "normalization": "none"}

	sam, pam := h.run(e, "sam", asInR), h.run(e, "pam", asInR)
	assert.InEpsilon(t, 0.2859293, sam.Summary["s0"], 1e-6)
	assert.EqualValues(t, 70, sam.Summary["permutations"])
	assert.EqualValues(t, 1, sam.Summary["pi0"])
	samScores, pamScores := h.rows(sam, "scores"), h.rows(pam, "scores")
	for i, want := range parseTSV(t, reference.Text(t, "a2780/expected/sam_pam.tsv.gz")) {
		require.InEpsilon(t, float(t, want["sam_d"]), samScores[i]["d"], 1e-6, want)
		require.InEpsilon(t, float(t, want["pam_d_resistant"]), pamScores[i]["d"], 1e-6, want)
	}
	assertMatches(t, "pam_path.tsv", h.rows(pam, "cutoffs"), everywhere(tolerance{relative: 1e-6}))

	// The path's best threshold has no error, since it was chosen for that.
	honest := h.run(e, "pam", params{"baseline": "sensitive"})
	assert.EqualValues(t, 1, honest.Summary["cv_errors"])
	assert.Contains(t, honest.Findings[1], "about 1 of the 8 wrong (from 0 to 2,")

	// The figures in docs/comparison.md; run with -v.
	defaults := params{"baseline": "sensitive"}
	compare := h.run(e, "compare", defaults)
	t.Log("\n"+h.tsv(compare, "methods"), compare.Findings, compare.Methods)
	overlap := h.rows(compare, "loci")
	for _, method := range []string{"mlda", "sam", "pam", "ratio"} {
		want, got := map[any]any{}, map[any]any{}
		for _, locus := range h.rows(h.run(e, method, defaults), "loci") {
			want[locus["probe"]] = locus["rank"]
		}
		for _, locus := range overlap {
			if rank := locus[method+"_rank"]; rank != nil {
				got[locus["probe"]] = rank
			}
		}
		assert.Equal(t, want, got, method)
	}
	assert.Equal(t, 68, compare.Tables["labellings"].Rows)
}

func TestJobsWarnOfFaultyArraysAndOfSamplesInNeitherClass(t *testing.T) {
	simulation, err := simulate.Digestion{Seed: 3, Probes: 20_000, Samples: 8, Loci: 20}.Simulate()
	require.NoError(t, err)
	h, e := start(t), simulation.Experiment
	v := e.Arrays[experiment.ArrayID{Sample: "S02", Array: "1"}].Values
	v[experiment.Digested], v[experiment.Undigested] = v[experiment.Undigested], v[experiment.Digested]
	e.Samples[0].Class = ""
	stored := h.store(e)

	warnings := h.run(stored, "ratio", params{"baseline": "sensitive"}).Warnings
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "S02.1 looks like a mislabelled dye swap")
	assert.Regexp(t, "no part in the comparison: S01$", warnings[1])
	assert.Empty(t, h.run(stored, "ratio", params{"baseline": "sensitive", "exclude": []string{"S01", "S02.1"}}).Warnings)
}
