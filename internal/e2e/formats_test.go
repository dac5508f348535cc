package e2e_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/testing/labfiles"
	"dmh/internal/testing/reference"
)

func realFile(t *testing.T, field, name string) api.Part {
	t.Helper()
	return file(field, path.Base(name), reference.Format(t, name))
}

func (h *harness) uploadWith(params api.CreateExperimentParams, parts ...api.Part) *api.Experiment {
	h.tb.Helper()
	uploaded, err := h.Upload(h.tb.Context(), &params, parts...)
	require.NoError(h.tb, err)
	return uploaded
}

func TestRealScansGiveLimmasSums(t *testing.T) {
	h := start(t)
	for _, want := range parseTSV(t, reference.Format(t, "expected_sums.tsv")) {
		name, folder := want["file"], "agilent/"
		if strings.Contains(name, ".gpr") {
			folder = "genepix/"
		}
		e := h.upload(realFile(t, "data", folder+name), sheet("sample\tfile\tcy5\tcy3\nS\t"+name+"\ttest\treference\n"))
		wide := h.get(experimentPath(e) + "/data")
		rows := parseTSV(t, wide)
		assert.Len(t, rows, int(float(t, want["spots"])), name)
		for dye, field := range map[string]string{"red": "test", "green": "reference", "red_background": "test_background", "green_background": "reference_background"} {
			sum := 0.0
			for _, cell := range column(rows, "S.1."+field) {
				sum += float(t, cell)
			}
			assert.InEpsilon(t, float(t, want[dye]), sum, 1e-12, "%s %s", name, dye)
		}
		assert.Equal(t, e.SHA256, h.uploadWith(api.CreateExperimentParams{Scale: &e.Scale}, data(wide)).SHA256, name)
	}
}

func TestRealFilesThatMustBeRefused(t *testing.T) {
	h := start(t)
	scan := func(name string) api.Part { return realFile(t, "data", name) }
	for want, parts := range map[string][]api.Part{
		"array layout (GAL)":             {scan("genepix/Demo.gal")},
		"only one colour":                {scan("agilent/gene-expression.txt")},
		"of this series matrix is empty": {scan("geo/GSE99709_series_matrix.txt.gz")},
		"21160_neu9.gpr: the spots do not line up with those of 10Mbslide28.gpr": {scan("genepix/10Mbslide28.gpr"), scan("genepix/21160_neu9.gpr")},
		"both channels of 21160_neu9.gpr are labelled Cy3": {
			scan("genepix/21160_neu9.gpr"), scan("genepix/21161_neu10.gpr"), realFile(t, "samples", "sheets/experiment-id-1015897540258547_curated.sdrf"),
		},
	} {
		_, err := h.Upload(t.Context(), nil, parts...)
		assert.Contains(t, problemOf(t, err).Detail, want)
	}
	h.assertEmpty()
}

func TestRealSheets(t *testing.T) {
	h := start(t)
	e := h.upload(realFile(t, "samples", "sheets/10Mbslide_targets.txt"), realFile(t, "data", "genepix/10Mbslide28.gpr"), realFile(t, "data", "genepix/10Mbslide29.gpr"))
	assert.Equal(t, "10Mbslide29", e.Samples[1].Name)

	// The other sheets' scans are not at hand, so each file gets a made-up one.
	for _, test := range []struct {
		sheet, column, word string
		samples             int
		want                string
	}{
		{"TargetBeta7.txt", "FileNames", "b7 -", 6, "6Hs.195.1.1: F635 Median, 6Hs.168.1: F532 Median"},
		{"E-MEXP-3237.sdrf.txt", "Array Data File", "wild_type", 3, "rogB1.1: F532 Median, rogB1.2: F635 Median"},
	} {
		text := reference.Format(t, "sheets/"+test.sheet)
		parts := []api.Part{sheet(text), file("reference", "", test.word)}
		for i, name := range column(parseTSV(t, text), test.column)[:6] {
			v := []float64{float64(100 + i)}
			parts = append(parts, file("data", name, labfiles.Scan{Probes: []string{"p"}, Red: v, Green: v, RedBackground: v, GreenBackground: v}.GenePix()))
		}
		reading, err := h.DryRun(t.Context(), nil, parts...)
		require.NoError(t, err)
		assert.Len(t, reading.Samples, test.samples)
		a, b := reading.Arrays[0], reading.Arrays[1]
		assert.Equal(t, test.want, fmt.Sprintf("%s.%s: %s, %s.%s: %s", a.Sample, a.Array, a.Columns["test"], b.Sample, b.Array, b.Columns["test"]))
	}
	assert.Len(t, decode[api.ExperimentList](t, h.get("/v1/experiments")).Items, 1, "a dry run stores nothing")
}

// asScans gives each array backgrounds, and swaps the dyes of every second one.
func asScans(e *experiment.Experiment, write func(labfiles.Scan) string) (files []string, sheet string) {
	random := rand.New(rand.NewPCG(1, 1))
	raw := math.Abs
	if e.Scale == experiment.Log2 {
		raw = math.Exp2
	}
	sheet = "file\tsample\tclass\tcy5\tcy3\n"
	for i, id := range e.ArrayIDs() {
		dyes := e.Kind.Channels()
		if id.Array == "2" {
			slices.Reverse(dyes)
		}
		var foreground, background [2][]float64
		for k, channel := range dyes {
			for _, v := range e.Arrays[id].Values[channel] {
				b := float64(40 + random.IntN(200))
				foreground[k] = append(foreground[k], b*raw(v))
				background[k] = append(background[k], b)
			}
		}
		name := fmt.Sprintf("slide%02d.gpr", i)
		files = append(files, name, write(labfiles.Scan{
			Probes: e.Probes.Names, Flags: e.Arrays[id].Flags,
			Red: foreground[0], Green: foreground[1], RedBackground: background[0], GreenBackground: background[1],
		}))
		sheet += fmt.Sprintf("%s\t%s\t%s\t%s\t%s\n", name, id.Sample, e.Samples[i/2].Class, dyes[0], dyes[1])
	}
	return files, sheet
}

func TestPaperDataAsLabsHaveIt(t *testing.T) {
	e := reference.A2780(t)
	h := start(t)
	wide := labfiles.TSV(t, e.Wide().Columns)
	samples := labfiles.TSV(t, experiment.Sheet(e.Samples).Columns)
	var controls []string
	for row, isControl := range e.Probes.Control {
		if isControl {
			controls = append(controls, e.Probes.Names[row])
		}
	}
	scans, scanSheet := asScans(e, labfiles.Scan.GenePix)
	header, rows, _ := strings.Cut(strings.ReplaceAll(wide, "\t", ";"), "\n")

	forms := map[string][]api.Part{
		"GenePix":    {file("data", "scans.zip", labfiles.Zip(t, scans...)), sheet(scanSheet), file("controls", "mito.txt", strings.Join(controls, "\r\n"))},
		"long":       {data(labfiles.Long(t, e)), sheet(samples)},
		"semicolons": {data(header + "\n" + strings.ReplaceAll(rows, ".", ",")), sheet(samples)},
		"xlsx":       {data(labfiles.Workbook(t, wide)), sheet(labfiles.Workbook(t, samples))},
	}
	for name, parts := range forms {
		t.Run(name, func(t *testing.T) {
			job := h.mlda(h.upload(parts...), params{"baseline": "sensitive"})
			assertMatches(t, "loci.tsv", h.rows(job, "loci"), lociTolerance)
			assert.Empty(t, job.Summary["screened_controls"])
		})
	}

	t.Run("two batches", func(t *testing.T) {
		batch := *e
		batch.Samples = e.Samples[:5]
		first := h.store(&batch)
		job := h.mlda(first, params{"baseline": "sensitive"})
		scores := h.tsv(job, "scores")

		batch.Samples = e.Samples[5:]
		both := h.uploadWith(api.CreateExperimentParams{Extends: &first.ID}, h.parts(&batch)...)
		assert.Equal(t, &first.ID, both.Extends)
		assert.Equal(t, *first, decode[api.Experiment](t, h.get(experimentPath(first))))
		assert.Equal(t, scores, h.tsv(job, "scores"))

		assert.Equal(t, http.StatusNoContent, h.send(http.MethodDelete, experimentPath(first), "").status)
		assertMatches(t, "loci.tsv", h.rows(h.mlda(both, params{"baseline": "sensitive"}), "loci"), lociTolerance)
		report := decode[api.QC](t, h.get(experimentPath(both)+"/qc"))
		assert.Len(t, report.Arrays, 16)
		assert.InDelta(t, 0.79, *report.Arrays[0].PartnerCorrelation, 0.01)
	})

	t.Run("methylated controls", func(t *testing.T) {
		var methylated []string
		for _, row := range parseTSV(t, reference.Text(t, "a2780/expected/scores.tsv.gz")) {
			if float(t, row["A2780"]) == 1 && float(t, row["MCP1"]) == 1 && len(methylated) < 27 {
				methylated = append(methylated, row["probe"])
			}
		}
		spoilt := h.uploadWith(api.CreateExperimentParams{Controls: new(strings.Join(methylated, ","))}, data(wide), sheet(samples))
		require.Equal(t, 121, spoilt.ControlCount)
		job := h.mlda(spoilt, params{"baseline": "sensitive"})
		t.Log(job.Warnings[0])
		assert.Subset(t, methylated, job.Summary["screened_controls"])
		assert.GreaterOrEqual(t, len(job.Summary["screened_controls"].([]any)), 24)
		assertMatches(t, "loci.tsv", h.rows(job, "loci"), lociTolerance)

		_, err := h.RunJob(t.Context(), spoilt.ID, api.JobRequest{Method: "mlda", Params: params{"baseline": "sensitive", "screen_controls": false}})
		assert.ErrorContains(t, err, "check the controls")
	})
}

func TestRealIslands(t *testing.T) {
	h := start(t)
	const hg18, hg19 = "islands/CpGi.table.hg18.txt.gz", "islands/CpGi.hg19.table.txt.gz"
	medip := h.uploadWith(api.CreateExperimentParams{AcceptLowOverlap: new(true)}, realFile(t, "data", "tables/medip_chrX.tsv.gz"), realFile(t, "islands", hg18))
	effects := h.rows(h.run(medip, "quantile", nil), "effects")
	t.Log(medip.IslandCount, "islands,", len(effects), "effects")
	assert.Greater(t, len(effects), 2*medip.IslandCount)
	assert.NotContains(t, column(effects, "effect"), nil)

	agilent := func(islands string) []api.Part {
		return []api.Part{
			realFile(t, "data", "tables/agilent_014791_subset.tsv.gz"), realFile(t, "islands", islands),
			sheet("sample\ttest\treference\nA\tR_251479111556\tG_251479111556\nB\tR_251479111467\tG_251479111467\n"),
		}
	}
	rows := parseTSV(t, h.get(experimentPath(h.upload(agilent(hg18)...))+"/data"))
	rows = slices.DeleteFunc(rows, func(row map[string]string) bool { return row["chrom"] == "NA" })
	outside := slices.DeleteFunc(column(rows, "island"), func(island string) bool { return island != "NA" })
	t.Log(len(outside), "of", len(rows), "probes are in no island")
	assert.Less(t, 100*len(outside), len(rows))

	for _, islands := range []string{hg19, "islands/cpgIslandExt.txt.gz"} {
		_, err := h.Upload(t.Context(), nil, agilent(islands)...)
		assert.Contains(t, problemOf(t, err).Detail, "another genome build")
	}
}

func TestSpotsLostToTheBackgroundAreReported(t *testing.T) {
	h := start(t)
	e := small(t)
	for _, id := range e.ArrayIDs() {
		for _, channel := range e.Kind.Channels() {
			e.Arrays[id].Values[channel.Background()] = slices.Repeat([]float64{1}, len(e.Probes.Names))
		}
	}
	e.Arrays[e.ArrayIDs()[1]].Values[experiment.DigestedBackground][4] = 60_000
	stored := h.store(e)
	assert.Contains(t, h.mlda(stored, params{"baseline": "sensitive", "background": "subtract"}).Warnings[0], "background=subtract: 1 on S01.2")
	assert.NotContains(t, strings.Join(h.mlda(stored, params{"baseline": "sensitive"}).Warnings, ""), "background")
}

func TestFormFieldsAreValidated(t *testing.T) {
	h := start(t)
	for field, value := range map[string]string{"scale": "log10", "island_padding": "-1", "dry_run": "perhaps", "extends": "last", "colour": "red"} {
		_, err := h.Upload(t.Context(), nil, data(tinyTable), file(field, "", value))
		assert.Equal(t, http.StatusBadRequest, problemOf(t, err).Status, field)
		assert.Contains(t, problemOf(t, err).Detail, field)
	}
	h.assertEmpty()
}
