package analysis_test

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods"
)

// design has the samples s1, s2, … in the given classes.
func design(classes ...string) experiment.Outline {
	d := experiment.Design{Kind: experiment.Digestion, Scale: experiment.Raw}
	for i, class := range classes {
		d.Samples = append(d.Samples, experiment.Sample{Name: "s" + strconv.Itoa(i+1), Class: class, Arrays: []string{"1", "2"}})
	}
	return experiment.Outline{Design: d}
}

func prepare(t *testing.T, d experiment.Outline, given string) (analysis.Plan, error) {
	t.Helper()
	var decoded map[string]any
	require.NoError(t, json.Unmarshal([]byte(given), &decoded))
	return methods.Prepare(d, "mlda", decoded)
}

func TestPrepareResolvesDefaultsThatCanBePostedAgain(t *testing.T) {
	plan, err := prepare(t, design("a", "b", "b"), `{"baseline": "B", "exclude": "s3", "trim": null}`)
	require.NoError(t, err)
	resolved, err := json.Marshal(plan.Params)
	require.NoError(t, err)
	assert.JSONEq(t, `{"baseline": "b", "case": "a", "exclude": ["s3"], "background": "multiplicative", "offset": null, "screen_controls": true, "trim": 0.05,
		"inconsistency_rate": 0.01, "consistency_rate": 1.4, "grid_steps": 30, "p_value": 0.01,
		"score_flagged": false, "fdr": 0.25, "permutations": 256, "seed": 1, "blocks": [], "drop_discordant": true}`, string(resolved))
	assert.Equal(t, []string{"s1", "s2"}, experiment.Names(plan.Samples))

	again, err := prepare(t, design("a", "b", "b"), string(resolved))
	require.NoError(t, err)
	assert.Equal(t, plan, again)
}

func TestExclusionComesBeforeClasses(t *testing.T) {
	plan, err := prepare(t, design("a", "b", "c"), `{"baseline": "a", "exclude": ["s2.1", "s2.2"]}`)
	require.NoError(t, err)
	assert.Equal(t, "c", plan.Params["case"])
	assert.Len(t, plan.Samples, 2)
}

func TestPrepareRefuses(t *testing.T) {
	two := design("a", "b")
	for _, test := range []struct {
		design      experiment.Outline
		given, want string
	}{
		{two, `{}`, "baseline is required, to fix the direction of the comparison; the classes are a, b"},
		{two, `{"case": "b"}`, "baseline is required"},
		{two, `{"baseline": "c"}`, `baseline is "c", which is the class of no sample in the analysis; the classes are a, b`},
		{two, `{"baseline": ""}`, `baseline is ""`},
		{two, `{"baseline": "a", "case": "A"}`, "both"},
		{design("a", "b", "c"), `{"baseline": "a"}`, "case is required"},
		{design("", ""), `{"baseline": "a"}`, "the samples have no classes"},
		{two, `{"baseline": "a", "exclude": ["s9"]}`, `exclude names "s9"`},
		{two, `{"exclude": ["s1", "s2"]}`, "leaves no samples"},
		{two, `{"exclude": [1]}`, "exclude must be a list of strings"},
		{two, `{"pvalue": 0.1}`, `unknown parameter "pvalue"`},
		{two, `{"p_value": 0}`, "p_value must be a number > 0 and < 1, not 0"},
		{two, `{"p_value": "0.1"}`, `not "0.1"`},
		{two, `{"trim": 0.5}`, "trim must be a number ≥ 0 and < 0.5"},
		{two, `{"grid_steps": 2.5}`, "a whole number"},
		{two, `{"grid_steps": 1e9}`, "≤ 200"},
		{two, `{"score_flagged": 1}`, "true or false"},
		{two, `{"background": "divide"}`, "one of multiplicative, subtract, normexp, none"},
		{two, `{"trim": -1, "other": 1}`, "not -1\nunknown parameter"},
		{experiment.Outline{Design: experiment.Design{Kind: experiment.Ratios, Samples: two.Samples}}, `{}`, "needs digested and undigested"},
	} {
		_, err := prepare(t, test.design, test.given)
		assert.ErrorContains(t, err, test.want, test.given)
	}

	_, err := methods.Prepare(two, "MDLA", nil)
	assert.ErrorContains(t, err, "the methods are mlda")
}
