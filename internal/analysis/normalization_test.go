package analysis_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

// assertEqualsLimma holds an array's log2 ratios to those of testdata/scan.R. Those by normexp
// differ by as much as limma's search stops short of the best fit.
func assertEqualsLimma(t *testing.T, e *experiment.Experiment, limma map[string][]float64) {
	t.Helper()
	for name, c := range map[string]struct {
		params    analysis.Params
		tolerance float64
	}{
		"print-tip":     {analysis.Params{"background": "subtract", "normalization": "print-tip"}, 1e-6},
		"normexp":       {analysis.Params{"background": "normexp", "offset": 50.0, "normalization": "none"}, 0.01},
		"normexp_alone": {analysis.Params{"background": "normexp", "offset": 0.0, "normalization": "none"}, 0.01},
		"both":          {analysis.Params{"background": "normexp", "offset": 50.0, "normalization": "print-tip"}, 0.01},
	} {
		ratios, err := studyOf(e, c.params).Ratios(t.Context(), analysis.NoProgress)
		require.NoError(t, err)
		gap := reference.LargestGap(t, limma[name], ratios[0])
		t.Logf("%s: %.2g", name, gap)
		assert.Less(t, gap, c.tolerance, name)
	}
}

func TestSimulatedScanEqualsLimma(t *testing.T) {
	text, err := os.ReadFile("testdata/scan.txt")
	require.NoError(t, err)
	limma := reference.Vectors(t, string(text))

	array := experiment.Array{Values: map[experiment.Field][]float64{
		experiment.Test: limma["R"], experiment.TestBackground: limma["Rb"],
		experiment.CommonReference: limma["G"], experiment.ReferenceBackground: limma["Gb"],
	}}
	for _, flag := range limma["flags"] {
		array.Flags = append(array.Flags, int8(flag))
	}
	samples := []experiment.Sample{{Name: "A", Arrays: []string{"1"}}}
	assertEqualsLimma(t, &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Reference, Scale: experiment.Raw, Samples: samples},
		Probes: experiment.Probes{Names: make([]string, len(array.Flags)), Block: limma["block"]},
		Arrays: map[experiment.ArrayID]experiment.Array{{Sample: "A", Array: "1"}: array},
	}, limma)
}

func upload(t *testing.T, name, data, sheet string) *experiment.Experiment {
	t.Helper()
	u := ingest.NewUpload(ingest.DefaultLimits())
	_, err := u.Add(t.Context(), ingest.Data, name, strings.NewReader(data))
	require.NoError(t, err)
	if sheet != "" {
		_, err = u.Add(t.Context(), ingest.Samples, "sheet.tsv", strings.NewReader(sheet))
		require.NoError(t, err)
	}
	read, err := u.Assemble(t.Context(), ingest.Options{})
	require.NoError(t, err)
	return read.Experiment
}

func TestRealScansEqualLimma(t *testing.T) {
	for _, name := range []string{"10Mbslide28.gpr", "10Mbslide29.gpr", "21160_neu9.gpr", "21161_neu10.gpr", "4_0_1_x.gpr"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scan := reference.Format(t, "genepix/"+name)
			path := filepath.Join(t.TempDir(), name)
			require.NoError(t, os.WriteFile(path, []byte(scan), 0o600))
			limma := reference.FromR(t, "testdata/scan.R", path)
			e := upload(t, name, scan, "file\tsample\tcy5\tcy3\n"+name+"\tA\ttest\treference\n")
			assertEqualsLimma(t, e, limma)
		})
	}
}

func TestDyeBiasMakesNoLoci(t *testing.T) {
	for _, method := range []string{"sam", "pam"} {
		e := upload(t, "dye_bias.zip", reference.Format(t, "cases/dye_bias.zip"), "")
		result := methodtest.Succeed(t, method, e, methodtest.Params{"baseline": "normal"})
		t.Log(method, result.Summary["loci"])
		assert.Equal(t, analysis.ByLoess, result.Params.Text(analysis.NormalizationParam))
		assert.LessOrEqual(t, result.Summary["loci"], 5, method)
	}
}

func TestDigestionWithoutControlsIsCentred(t *testing.T) {
	simulation, err := simulate.Digestion{Seed: 1, Probes: 2000, Samples: 8}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	e.Probes.Control = nil
	for _, id := range e.ArrayIDs()[:8] {
		floats.Scale(2, e.Arrays[id].Values[experiment.Digested])
	}
	result := methodtest.Succeed(t, "sam", e, methodtest.Params{"baseline": simulate.Baseline})
	assert.Equal(t, analysis.ByMedian, result.Params.Text(analysis.NormalizationParam))
	assert.LessOrEqual(t, result.Summary["loci"], 5)
}

func TestOffsetLogRatiosAreReported(t *testing.T) {
	warnings := func(offsetSD float64, normalization string) []string {
		simulation, err := simulate.Islands{Seed: 1, Islands: 500, Samples: 8, OffsetSD: offsetSD}.Simulate()
		require.NoError(t, err)
		study := studyOf(simulation.Experiment, analysis.Params{"normalization": normalization})
		ratios, err := study.Ratios(t.Context(), analysis.NoProgress)
		require.NoError(t, err)
		return study.OffsetWarnings(ratios)
	}
	assert.Len(t, warnings(0.1, analysis.NoNormalization), 1)
	assert.Empty(t, warnings(0, analysis.NoNormalization))
	assert.Empty(t, warnings(0.1, analysis.ByMedian))
}

func TestUnsuitableCorrectionsAreRefused(t *testing.T) {
	resolve := func(kind experiment.Kind, params analysis.Params) error {
		return analysis.ResolveRatios(experiment.Outline{Design: experiment.Design{Kind: kind}}, params)
	}
	assert.ErrorContains(t, resolve(experiment.Ratios, analysis.Params{"background": "normexp"}), "needs intensities")
	assert.ErrorContains(t, resolve(experiment.Ratios, analysis.Params{"normalization": "print-tip"}), "needs intensities")
	assert.ErrorContains(t, resolve(experiment.Reference, analysis.Params{"offset": 16.0}), "offset goes with background normexp")

	simulation, err := simulate.Islands{Islands: 20, Samples: 2, Intensities: true}.Simulate()
	require.NoError(t, err)
	_, err = studyOf(simulation.Experiment, analysis.Params{"normalization": "print-tip"}).Ratios(t.Context(), analysis.NoProgress)
	assert.ErrorContains(t, err, "needs each probe's block")
}

func TestNormexpLosesNoSpot(t *testing.T) {
	id := experiment.ArrayID{Sample: "A", Array: "1"}
	for _, foreground := range [][]float64{{5, 900}, {0, 0, 0, 0, 7}, {1, 2, 3, 400, 65_535, 1e12}, {-1e6, 200, 210, 220, 230, 9000}} {
		background := make([]float64, len(foreground))
		floats.AddConst(100, background)
		e := &experiment.Experiment{
			Design: experiment.Design{Kind: experiment.Reference, Scale: experiment.Raw},
			Probes: experiment.Probes{Names: make([]string, len(foreground))},
			Arrays: map[experiment.ArrayID]experiment.Array{id: {Values: map[experiment.Field][]float64{
				experiment.Test: foreground, experiment.TestBackground: background, experiment.CommonReference: foreground,
			}}},
		}
		spots := e.Spots(id, experiment.Correction{Background: experiment.Normexp})
		assert.NotContains(t, spots.Quality, experiment.Missing, foreground)
		assert.False(t, math.IsNaN(floats.Sum(spots.Channels[0])))
		assert.IsNonDecreasing(t, spots.Channels[0])
	}
}
