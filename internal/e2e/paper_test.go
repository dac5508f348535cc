package e2e_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/testing/reference"
)

// tolerance is how far a number may be from its reference value.
type tolerance struct {
	relative, absolute float64
}

// assertMatches holds every cell of an expected file to the same cell of a table
// that was read as JSON.
func assertMatches(t *testing.T, file string, got []map[string]any, within func(column string) tolerance) {
	t.Helper()
	expected := parseTSV(t, reference.Text(t, "a2780/expected/"+file))
	require.Len(t, got, len(expected), file)
	for i, row := range expected {
		for name, cell := range row {
			value := got[i][name]
			for _, group := range []string{"samples", "arrays"} {
				if values, ok := got[i][group].(map[string]any); ok && value == nil {
					value = values[name]
				}
			}
			if number, ok := value.(float64); ok {
				want, err := strconv.ParseFloat(cell, 64)
				if limit := within(name); err != nil || !(math.Abs(number-want) <= limit.relative*math.Abs(want)+limit.absolute) {
					t.Fatalf("%s, row %d, %s: got %v, want %s", file, i+1, name, number, cell)
				}
			} else if value != cell {
				t.Fatalf("%s, row %d, %s: got %v, want %s", file, i+1, name, value, cell)
			}
		}
	}
}

func everywhere(limit tolerance) func(string) tolerance {
	return func(string) tolerance { return limit }
}

func lociTolerance(column string) tolerance {
	if column == "standardized_residual" {
		return tolerance{relative: 1e-6}
	}
	return tolerance{absolute: 5e-9} // The files give class means to eight digits.
}

func TestPaperData(t *testing.T) {
	intensities, samples := reference.Raw(t, "a2780/intensities.tsv.gz"), reference.Text(t, "a2780/samples.tsv")
	h := start(t)
	a2780 := h.upload(data(string(intensities)), sheet(samples))
	assert.Equal(t, 11893, a2780.ProbeCount)
	assert.Equal(t, 94, a2780.ControlCount)
	assert.Equal(t, api.ScaleLog2, a2780.Scale)
	assert.Empty(t, a2780.Warnings)

	defaults := h.mlda(a2780, params{"baseline": "sensitive"})
	flagged := h.mlda(a2780, params{"baseline": "sensitive", "score_flagged": true, "fdr": 1})
	reversed := h.mlda(a2780, params{"baseline": "resistant", "p_value": 0.3, "fdr": 1})
	models, loci := h.rows(defaults, "models"), h.rows(defaults, "loci")

	t.Run("equals the R package", func(t *testing.T) {
		assertMatches(t, "models.tsv", models, everywhere(tolerance{relative: 1e-8}))
		assertMatches(t, "likelihood_ratios.tsv.gz", h.rows(defaults, "likelihood_ratios"), everywhere(tolerance{relative: 1e-6, absolute: 1e-9}))
		assertMatches(t, "cutoffs.tsv", h.rows(defaults, "cutoffs"), everywhere(tolerance{relative: 1e-8}))
		assertMatches(t, "scores.tsv.gz", h.rows(flagged, "scores"), everywhere(tolerance{}))
		assert.Subset(t, column(loci, "probe"), column(parseTSV(t, reference.Text(t, "a2780/expected/loci_r_package.tsv")), "probe"))
	})

	t.Run("gives the three lists of loci", func(t *testing.T) {
		assertMatches(t, "loci.tsv", loci, lociTolerance)
		assertMatches(t, "loci_score_flagged.tsv", h.rows(flagged, "loci"), lociTolerance)
		assertMatches(t, "loci_reversed_p0.3.tsv", h.rows(reversed, "loci"), lociTolerance)
		assert.EqualValues(t, 1, reversed.Summary["discordant_dropped"])
	})

	t.Run("equals the paper's Table 1", func(t *testing.T) {
		require.Len(t, models, len(table1))
		for _, model := range models {
			name := model["sample"].(string) + "." + model["array"].(string)
			printed := table1[name]
			for i, column := range []string{"u_intercept", "u_slope", "u_sigma", "u_r2"} {
				assert.InDelta(t, printed[i], model[column], 0.00005, "%s %s", name, column)
			}
			assert.InDelta(t, printed[4], model["m_intercept"], 0.014, name)
			assert.InDelta(t, printed[5], model["m_slope"], 0.004, name)
			assert.InDelta(t, printed[6], model["m_sigma"], 0.0005, name)
		}
		assert.Equal(t, "66_G_6", loci[0]["probe"], "first in the paper's Table 2")
	})

	t.Run("reports MCP3 alone as missing the criteria", func(t *testing.T) {
		for _, row := range h.rows(defaults, "cutoffs") {
			assert.Equal(t, row["sample"] != "MCP3", row["criteria_met"], row["sample"])
		}
		require.Len(t, defaults.Warnings, 1)
		assert.Contains(t, defaults.Warnings[0], "MCP3 misses the criteria")
	})
}

// table1 is from Dai et al. 2008: the unmethylated line's intercept, slope, σ and
// R², then the methylated line's intercept, slope and σ.
var table1 = map[string][7]float64{
	"A2780.1":     {-0.0003, 1.0122, 0.1727, 0.9829, -0.8839, 0.8917, 0.1491},
	"A2780.2":     {0.0005, 1.0574, 0.1897, 0.978, -0.8055, 0.9086, 0.1706},
	"A2780p3.1":   {-0.0003, 1.0343, 0.1212, 0.9897, -1.1672, 0.9797, 0.1518},
	"A2780p3.2":   {0.0018, 1.1065, 0.1425, 0.9882, -0.7414, 0.9774, 0.179},
	"A2780p5.1":   {-0.0003, 1.0138, 0.1684, 0.984, -0.8991, 0.8978, 0.1515},
	"A2780p5.2":   {-0.0002, 1.0728, 0.1425, 0.9883, -0.9246, 0.9766, 0.1673},
	"A2780p6.1":   {0.0002, 0.9914, 0.1605, 0.9778, -0.9455, 0.9562, 0.1838},
	"A2780p6.2":   {-0.0001, 1.0012, 0.1638, 0.9747, -1.1995, 0.9641, 0.1788},
	"A2780cp70.1": {0.0013, 0.9604, 0.2532, 0.9524, -1.0317, 0.8501, 0.1581},
	"A2780cp70.2": {-0.0002, 1.0119, 0.2402, 0.9479, -1.3074, 0.8967, 0.1541},
	"MCP1.1":      {0.0002, 0.9946, 0.145, 0.9803, -1.199, 0.9781, 0.1692},
	"MCP1.2":      {-0.0023, 1.112, 0.1452, 0.9836, -1.0935, 1.0384, 0.1775},
	"MCP3.1":      {0.0004, 0.9932, 0.2253, 0.9183, -1.1244, 0.9151, 0.1755},
	"MCP3.2":      {-0.0023, 1.0517, 0.2795, 0.8978, -0.9303, 0.9205, 0.2599},
	"MCP6.1":      {-0.0022, 1.0352, 0.122, 0.9751, -1.246, 0.925, 0.1966},
	"MCP6.2":      {-0.0068, 1.1283, 0.154, 0.9752, -1.2182, 0.9826, 0.2248},
}

// asRaw turns log2 intensities into raw ones, times a gain.
func asRaw(e *experiment.Experiment, gain float64) *experiment.Experiment {
	for _, array := range e.Arrays {
		for _, values := range array.Values {
			for i, v := range values {
				values[i] = gain * math.Exp2(v)
			}
		}
	}
	return e
}

// assertSameLoci allows for rounding only in the one column that is computed from intensities
// rather than from scores.
func assertSameLoci(t *testing.T, want, got []map[string]any) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		assert.InDelta(t, want[i]["difference"], got[i]["difference"], 1e-12)
		got[i]["difference"] = want[i]["difference"]
	}
	assert.Equal(t, want, got)
}

func TestPaperDataInOtherForms(t *testing.T) {
	original := reference.A2780(t)
	h := start(t)
	stored := h.store(original)
	baseline := params{"baseline": "sensitive"}
	want := h.mlda(stored, baseline)

	scoresOf := func(t *testing.T, job *api.Job) []map[string]string {
		t.Helper()
		return parseTSV(t, h.get(job.Tables["scores"].URL+"?format=tsv&sort=probe"))
	}
	wantScores := scoresOf(t, want)
	assertSameOutcome := func(t *testing.T, e *api.Experiment) {
		t.Helper()
		job := h.mlda(e, baseline)
		assert.Equal(t, wantScores, scoresOf(t, job))
		assertSameLoci(t, h.rows(want, "loci"), h.rows(job, "loci"))
	}

	t.Run("shuffled", func(t *testing.T) {
		e, random := reference.A2780(t), rand.New(rand.NewPCG(1, 2))
		order := random.Perm(len(e.Probes.Names))
		e.Probes = e.Probes.Pick(order)
		for id, array := range e.Arrays {
			e.Arrays[id] = array.Pick(order)
		}
		random.Shuffle(len(e.Samples), func(i, j int) { e.Samples[i], e.Samples[j] = e.Samples[j], e.Samples[i] })
		slices.Reverse(e.Samples[0].Arrays)
		assertSameOutcome(t, h.store(e))
	})

	t.Run("raw at a scanner's level", func(t *testing.T) {
		raw := h.store(asRaw(reference.A2780(t), 100))
		assert.Equal(t, api.ScaleRaw, raw.Scale)
		assertSameOutcome(t, raw)
	})

	t.Run("raw and too faint to tell", func(t *testing.T) {
		e := asRaw(reference.A2780(t), 1)
		_, err := h.Upload(t.Context(), nil, h.parts(e)...)
		assert.Contains(t, problemOf(t, err).Detail, "state scale")

		raw, err := h.Upload(t.Context(), &api.CreateExperimentParams{Scale: new(api.ScaleRaw)}, h.parts(e)...)
		require.NoError(t, err)
		assertSameOutcome(t, raw)
	})

	t.Run("with one array's channels swapped", func(t *testing.T) {
		e := reference.A2780(t)
		values := e.Arrays[experiment.ArrayID{Sample: "MCP1", Array: "2"}].Values
		values[experiment.Digested], values[experiment.Undigested] = values[experiment.Undigested], values[experiment.Digested]

		job, err := h.RunJob(t.Context(), h.store(e).ID, api.JobRequest{Method: "mlda", Params: baseline})
		require.Error(t, err)
		assert.Equal(t, api.JobStateFailed, job.State)
		assert.Contains(t, *job.Error, "MCP1.2")
		assert.Contains(t, *job.Error, "swapped")
		assert.NotContains(t, *job.Error, "\n", "no other array is blamed")
		assert.Empty(t, job.Tables)
	})

	t.Run("without MCP3", func(t *testing.T) {
		excluded := h.mlda(stored, params{"baseline": "sensitive", "exclude": []string{"MCP3"}})
		original.Samples = slices.DeleteFunc(original.Samples, func(s experiment.Sample) bool { return s.Name == "MCP3" })
		absent := h.mlda(h.store(original), baseline)

		assert.Empty(t, excluded.Warnings)
		assert.Equal(t, absent.Summary, excluded.Summary)
		require.Len(t, excluded.Tables, 8)
		for name := range excluded.Tables {
			assert.Equal(t, h.tsv(absent, name), h.tsv(excluded, name), name)
		}
	})
}
