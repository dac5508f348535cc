package e2e_test

import (
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/labfiles"
)

func asLog2Ratios() api.CreateExperimentParams {
	return api.CreateExperimentParams{LogBase: new("2"), Direction: new("test/reference")}
}

func field(name, value string) api.Part {
	return file(name, "", value)
}

func (h *harness) dataRows(e *api.Experiment) []map[string]string {
	h.tb.Helper()
	return parseTSV(h.tb, h.get(experimentPath(e)+"/data"))
}

func sumOf(t *testing.T, cells []string) (sum float64) {
	t.Helper()
	for _, cell := range cells {
		if cell != "NA" {
			sum += float(t, cell)
		}
	}
	return sum
}

func TestRealNimbleGenFiles(t *testing.T) {
	h := start(t)
	parts := []api.Part{
		realFile(t, "samples", "nimblegen/sample.key.txt"), field("cy5", "digested"),
		realFile(t, "probes", "nimblegen/HELP.ndf.txt.gz"), realFile(t, "probes", "nimblegen/HELP.pos.txt"),
	}
	for _, chip := range []string{"70989", "71083", "71420"} {
		parts = append(parts, realFile(t, "data", "nimblegen/"+chip+"_532.pair.txt"), realFile(t, "data", "nimblegen/"+chip+"_635.pair.txt"))
	}
	rows := h.dataRows(h.upload(parts...))
	require.Len(t, rows, 1109)
	for name, want := range map[string]float64{
		"Brain1.1.undigested": 4_006_861, "Brain1.1.digested": 2_211_133,
		"Brain2.1.undigested": 5_580_436, "Brain2.1.digested": 2_792_800,
		"Brain3.1.undigested": 3_596_539, "Brain3.1.digested": 1_394_505,
	} {
		assert.Equal(t, want, math.Round(sumOf(t, column(rows, name))), name)
	}
	assert.Equal(t, []string{"CHRXP81294872", "chrX", "81294872"}, []string{rows[0]["probe"], rows[0]["chrom"], rows[0]["start"]})
	assert.Equal(t, 18, strings.Count(strings.Join(column(rows, "excluded"), " "), "true"))
}

// The sums were worked out from the files with awk.
func TestRealGEOFiles(t *testing.T) {
	h := start(t)
	e := h.uploadWith(asLog2Ratios(), realFile(t, "data", "geo/GSE4047_family.soft.gz"), field("class_column", "Treatment"))
	require.Len(t, e.Samples, 8)
	assert.Equal(t, new("34C, 3hrs, heat stress"), e.Samples[0].Class)
	assert.Equal(t, "pooled control", e.Samples[0].Metadata["Sample ID_ch2"])
	assert.InDelta(t, 13.631468, sumOf(t, column(h.dataRows(e), "GSM92653.1.log_ratio")), 1e-6)

	_, err := h.Upload(t.Context(), new(asLog2Ratios()), realFile(t, "data", "geo/GSE523_family.soft.gz"))
	assert.Contains(t, problemOf(t, err).Detail, "several platforms, GPL353, GPL354")
	for _, platform := range []string{"GPL353", "GPL354"} {
		assert.Len(t, h.uploadWith(asLog2Ratios(), realFile(t, "data", "geo/GSE523_family.soft.gz"), field("platform", platform)).Samples, 3)
	}

	e = h.uploadWith(asLog2Ratios(), realFile(t, "data", "geo/GSM804.txt"))
	require.Len(t, e.Samples, 1)
	assert.InDelta(t, 0.246839, sumOf(t, column(h.dataRows(e), "GSM804.1.log_ratio")), 1e-6)

	rows := h.dataRows(h.upload(data("probe\tA\n12\t-1\n1\t2\n"), realFile(t, "probes", "geo/GPL4133.txt")))
	assert.Equal(t, []string{"APOBEC3B", "chr22", "37717484", "true"}, []string{rows[0]["gene"], rows[0]["chrom"], rows[0]["start"], rows[1]["excluded"]})
}

func TestCasesThatTheFirstReleaseMisread(t *testing.T) {
	h := start(t)
	given := func(part, name string) api.Part { return realFile(t, part, "cases/"+name) }
	scans := func(parts ...api.Part) *api.Experiment { return h.upload(append(parts, field("cy5", "test"))...) }

	for name, want := range map[string]string{
		"unlogged_series_matrix.txt":   "never logged",
		"one_colour_series_matrix.txt": "only one colour",
		"other_scanner.spot":           "is in no format that dmh reads",
	} {
		_, err := h.Upload(t.Context(), new(asLog2Ratios()), given("data", name))
		assert.Contains(t, problemOf(t, err).Detail, want, name)
		assert.NotContains(t, problemOf(t, err).Detail, "state scale", name)
	}

	assert.Len(t, h.uploadWith(asLog2Ratios(), given("data", "one_sample_table.txt")).Samples, 1)

	first := h.dataRows(h.uploadWith(asLog2Ratios(), given("data", "swapped_matrix/matrix.txt"), given("samples", "swapped_matrix/sheet.tsv")))[0]
	assert.Equal(t, []string{"1.9766", "2.0856", "2.039"}, []string{first["GSM1.1.log_ratio"], first["GSM2.1.log_ratio"], first["GSM6.1.log_ratio"]})

	parts := []api.Part{given("samples", "grouped_targets/targets.txt"), field("reference", "Input")}
	for _, name := range []string{"1", "2", "3", "4"} {
		parts = append(parts, given("data", "grouped_targets/"+name+".gpr"))
	}
	samples := h.upload(parts...).Samples
	require.Len(t, samples, 2)
	assert.Equal(t, []any{"P1", "tumour", "P2", "normal", 2}, []any{samples[0].Name, *samples[0].Class, samples[1].Name, *samples[1].Class, len(samples[1].Arrays)})

	placed := h.upload(data("probe\tchrom\tstart\tA\np\tchr1\t1000\t-1\nq\tchr1\t31000\t1\n"), given("genes", "refGene.txt"))
	assert.Equal(t, []string{"GENEA", "GENEB"}, column(h.dataRows(placed), "gene"))

	for _, name := range []string{"GPL1.soft", "GPL1-table.txt", "GPL2-table.txt"} {
		e := h.uploadWith(asLog2Ratios(), given("data", "platform/matrix.txt"), given("probes", "platform/"+name), given("islands", "platform/isl.bed"))
		assert.Equal(t, 60, e.IslandCount, name)
	}

	assert.Len(t, scans(given("data", "print_runs/a1.gpr"), given("data", "print_runs/run2.gpr")).Samples, 2)
	for _, name := range []string{"594_488.gpr", "agilent_quote.txt", "scan.gpr.bz2"} {
		assert.Equal(t, 300, scans(given("data", name)).ProbeCount, name)
	}

	job := h.run(h.upload(given("data", "dye_bias.zip")), "sam", params{"baseline": "normal"})
	assert.Less(t, len(h.rows(job, "loci")), 10)
}

type namedText struct{ name, text string }

// asPairFiles puts the test channel in Cy5.
func asPairFiles(e *experiment.Experiment) []namedText {
	var files []namedText
	for _, id := range e.ArrayIDs() {
		values := e.Arrays[id].Values
		files = append(files,
			namedText{id.Sample + "_532.pair", labfiles.Pair(id.Sample+"_532", e.Probes.Names, values[experiment.CommonReference])},
			namedText{id.Sample + "_635.pair", labfiles.Pair(id.Sample+"_635", e.Probes.Names, values[experiment.Test])})
	}
	return files
}

func TestStudyAsSOFTAndAsPairFilesGivesTheSameLoci(t *testing.T) {
	h := start(t)
	study := func(intensities bool) *experiment.Experiment {
		design := simulate.Islands{Seed: 7, Islands: 300, Samples: 12, Differential: 0.1, Missing: 0.01, Intensities: intensities}
		simulation, err := design.Simulate()
		require.NoError(t, err)
		simulation.Experiment.Probes.Gene = nil
		return simulation.Experiment
	}
	loci := func(e *api.Experiment) string {
		job := h.run(e, "sam", params{"baseline": "sensitive"})
		require.NotEmpty(t, h.rows(job, "loci"))
		return h.tsv(job, "loci")
	}

	ratios := study(false)
	islands := file("islands", "islands.bed", labfiles.BED(ratios.Probes))
	soft := h.uploadWith(asLog2Ratios(), data(labfiles.SOFT(ratios)), islands, field("class_column", "state"))
	assert.Equal(t, loci(h.store(ratios)), loci(soft))

	raw := study(true)
	parts := []api.Part{
		sheet(labfiles.TSV(t, experiment.Sheet(raw.Samples).Columns)), field("cy5", "test"),
		file("probes", "design.pos", labfiles.Positions(raw.Probes)), file("islands", "islands.bed", labfiles.BED(raw.Probes)),
	}
	for _, pair := range asPairFiles(raw) {
		parts = append(parts, file("data", pair.name, pair.text))
	}
	assert.Equal(t, loci(h.store(raw)), loci(h.upload(parts...)))
}

func TestIdentifyTellsAFilesPart(t *testing.T) {
	h := start(t)
	scan := labfiles.Scan{Probes: []string{"p"}, Red: []float64{1}, Green: []float64{1}, RedBackground: []float64{1}, GreenBackground: []float64{1}}
	for name, test := range map[string]struct {
		body string
		want api.Identification
	}{
		"CpGisland_slide1.gpr": {gzipped(t, scan.GenePix()), api.Identification{Role: api.FileRoleData, Format: "genepix", IsScan: true}},
		"A2780_samples.tsv":    {"sample\tclass\nA\tx\n", api.Identification{Role: api.FileRoleSamples, Format: "sheet"}},
		"data.tsv":             {"Dear all,\n", api.Identification{Role: api.FileRoleUnknown}},
	} {
		r := h.send(http.MethodPost, "/v1/identify?name="+name, test.body, "Content-Type", "application/octet-stream")
		require.Equal(t, http.StatusOK, r.status, r.body)
		assert.Equal(t, test.want, decode[api.Identification](t, r.body), name)
	}
}

func TestDryRunShowsTheQualityChecksWarnings(t *testing.T) {
	h := start(t)
	e := small(t)
	values := e.Arrays[experiment.ArrayID{Sample: "S01", Array: "2"}].Values
	values[experiment.Digested], values[experiment.Undigested] = values[experiment.Undigested], values[experiment.Digested]
	reading, err := h.DryRun(t.Context(), nil, h.parts(e)...)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(reading.Warnings, "\n"), "S01.2")
	h.assertEmpty()
}
