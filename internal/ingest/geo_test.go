package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

var (
	asLog2 = ingest.Options{LogBase: "2", Direction: "test/reference"}

	platformTable = tsv("ID|SPOT_ID|CONTROL_TYPE|GENE|GENE_SYMBOL|GENE_NAME|CHROMOSOMAL_LOCATION" +
		` / 1|dark|pos|||| / 2|A_1|FALSE|9582|APC /// APC2|"a 5' end|chr5:000001000-000001044 / 3|A_2|FALSE||||unmapped`)
	platform = "^PLATFORM = GPL1\n!Platform_title = A\n#ID = feature\n!platform_table_begin\n" + platformTable + "!platform_table_end\n"
	family   = "^DATABASE = GeoMiame\n^SERIES = GSE1\n!Series_sample_id = GSM1\n!Series_sample_id = GSM2\n" + platform +
		softSample("GSM1", "GPL1", "tumour", "1|9|0.5 / 2|9|-1 / 3|9|") + softSample("GSM2", "GPL1", "normal", "3|9|2 / 2|9|-3 / 1|9|1")
)

func softSample(name, platform, state, rows string) string {
	return fmt.Sprintf("^SAMPLE = %s\n!Sample_channel_count = 2\n!Sample_characteristics_ch1 = state: %s\n", name, state) +
		"!Sample_characteristics_ch2 = state: pool\n!Sample_platform_id = " + platform + "\n#VALUE = log2 of Cy5/Cy3\n" +
		"!sample_table_begin\n" + tsv("ID_REF|PRE_VALUE|VALUE / "+rows) + "!sample_table_end\n"
}

func with(options ingest.Options, change func(*ingest.Options)) ingest.Options {
	change(&options)
	return options
}

func geoFiles(texts ...string) upload {
	return upload{tables: texts, opts: asLog2}
}

func matrix(attributes, rows string) string {
	return tsv(`!Series_title|"A" / !Sample_geo_accession|"GSM1"|"GSM2" / ` + attributes +
		` / !series_matrix_table_begin / "ID_REF"|"GSM1"|"GSM2" / ` + rows + " / !series_matrix_table_end")
}

func sheetText(t *testing.T, u upload) string {
	t.Helper()
	return asText(t, experiment.Sheet(u.must(t).Experiment.Samples))
}

func TestFamilyFileAloneMakesAnExperiment(t *testing.T) {
	for name, save := range map[string]func(string) string{"as it is": replace(), "gzip": gzipped, "CRLF": replace("\n", "\r\n"), "capitals": replace("!sample_t", "!Sample_t")} {
		u := geoFiles(save(family))
		u.opts.ClassColumn = "State"
		assert.Equal(t, tsv("probe|gene|chrom|start|end|excluded|GSM1.1.log_ratio|GSM2.1.log_ratio"+
			` / 1|NA|NA|NA|NA|true|0.5|1 / 2|"APC;APC2"|chr5|1000|1044|false|-1|-3 / 3|NA|NA|NA|NA|false|NA|2`), wideText(t, u), name)
		assert.Equal(t, tsv("sample|class|state|state_ch2 / GSM1|tumour|tumour|pool / GSM2|normal|normal|pool"), sheetText(t, u), name)
		assert.Empty(t, u.must(t).Warnings, name)
	}
}

func TestCallerChoosesAmongPlatforms(t *testing.T) {
	oneColour := strings.Replace(softSample("GSM4", "GPL3", "x", "a|1|bad"), "count = 2", "count = 1", 1)
	u := geoFiles(family + softSample("GSM3", "GPL2", "x", "a|1|-1 / b|1|2") + oneColour)
	_, err := u.read()
	assert.ErrorContains(t, err, "several platforms, GPL1, GPL2, GPL3")

	u.opts.Platform = "gpl2"
	assert.Equal(t, tsv("probe|GSM3.1.log_ratio / a|-1 / b|2"), wideText(t, u))
	u.opts.Platform = "GPL1"
	assert.Equal(t, wideText(t, geoFiles(family)), wideText(t, u))
}

func TestSamplesMayLeaveProbesOut(t *testing.T) {
	u := geoFiles(softSample("GSM1", "GPL1", "x", "1|9|-1 / 2|9|2"), softSample("GSM2", "GPL1", "x", "3|9|-3 / 2|9|4"))
	assert.Equal(t, tsv("probe|GSM1.1.log_ratio|GSM2.1.log_ratio / 1|-1|NA / 2|2|4 / 3|NA|-3"), wideText(t, u))
	assert.Regexp(t, "GSM1 has no row for 1 of the probes.*GSM2 has no row for 1", u.must(t).Warnings)
}

func TestOneSampleComesFromItsValueColumn(t *testing.T) {
	table := tsv("ID_REF|VALUE|LINEAR_RATIO|N_SPOTS / 1|-1|0.5|3 / 2|1|2|2")
	want := tsv("probe|GSM7.1.log_ratio / 1|-1 / 2|1")
	assert.Equal(t, want, wideText(t, upload{named: map[string]string{"GSM7.txt": "#VALUE = log\n" + table}, opts: asLog2}))
	assert.Equal(t, want, wideText(t, geoFiles("^SAMPLE=GSM7\n!Sample_title = old, and without markers\n"+table)))

	swapped := upload{
		named: map[string]string{"a.txt": table, "b.txt": strings.Replace(table, "-1", "-2", 1)}, opts: asLog2,
		sheet: tsv("sample|file|direction / P|a| / P|b|reference/test"),
	}
	assert.Equal(t, tsv("probe|P.1.log_ratio|P.2.log_ratio / 1|-1|2 / 2|1|-1"), wideText(t, swapped))
}

func TestSheetMakesArraysOfAFamilysSamples(t *testing.T) {
	u := geoFiles(family + softSample("GSM3", "GPL1", "x", "1|9|-7 / 2|9|7 / 3|9|7"))
	u.sheet = tsv("sample|log_ratio|direction / P|GSM1| / P|GSM2|reference/test")
	e := u.must(t).Experiment
	require.Len(t, e.Samples, 1)
	assert.Equal(t, []float64{-1, 3, -2}, e.Arrays[experiment.ArrayID{Sample: "P", Array: "2"}].Values[experiment.LogRatio])
}

func TestPlatformAsProbes(t *testing.T) {
	data := matrix(`!Sample_platform_id|"GPL1"|"GPL1"`, "2|-1|-2")
	ranges := tsv("#ID = x / ID|CHROMOSOME|RANGE_GB|RANGE_START|RANGE_END / 2|chr5|NC_000005.9|1000|1044")
	for _, probes := range []string{platform, platformTable, "#ID = feature\n" + platformTable, family, ranges} {
		p := upload{tables: []string{data}, probes: probes, opts: asLog2}.must(t).Experiment.Probes
		assert.Equal(t, []any{"chr5", 1000.0, 1044.0}, []any{p.Chrom[0], p.Start[0], p.End[0]}, probes)
		if probes != ranges {
			assert.Equal(t, []string{"APC;APC2"}, p.Gene, probes)
		}
	}

	own := upload{tables: []string{family}, probes: tsv("probe|gene / 1|X / 2|Y / 3|Z"), opts: asLog2}.must(t).Experiment.Probes
	assert.Equal(t, []string{"X", "Y", "Z"}, own.Gene, "a probes file outweighs the family's platform")
	assert.Equal(t, "chr5", own.Chrom[1])
}

func TestPlatformsOwnHabitsDoNoHarm(t *testing.T) {
	withTable := func(text string) upload { return geoFiles(strings.Replace(family, platformTable, tsv(text), 1)) }
	assert.Equal(t,
		experiment.Probes{Names: []string{"1", "2", "3"}, Excluded: []bool{true, false, false}},
		withTable("ID|Control|CONTROL_TYPE|GENE|POSITION|GB_ACC / 1|positive|spike|9582|7|A / 2|1|experimental|17 / 3||").must(t).Experiment.Probes)

	fillers := withTable("ID|CpG island|GENE_SYMBOL|CHROMOSOME|RANGE_START|RANGE_END / 1|TRUE|---|chr1|0|0 / 2|FALSE|APC /// ---|chr1|0|44 / 3|TRUE|N/A|---|5|9")
	assert.Equal(t, tsv("probe|gene|chrom|start|end / 1|NA|NA|NA|NA / 2|APC|chr1|0|44 / 3|NA|NA|NA|NA"),
		labfiles.TSV(t, fillers.must(t).Experiment.Probes.Annotation()))
	assert.Regexp(t, "whether a probe is in an island, and not in which", fillers.must(t).Warnings)
}

func TestSeriesMatrixBringsItsCharacteristics(t *testing.T) {
	u := geoFiles(matrix(`!Sample_characteristics_ch1|"state: tumour"|"age: 7" / !Sample_characteristics_ch1|"state: two`+"\n"+`lines"|"state: normal"`+
		` / !Sample_characteristics_ch1|"sample: x"|"" / !Sample_description|"ragged"`, "p|-1|-2"))
	u.opts.ClassColumn = "state:ch1"
	assert.Equal(t, tsv("sample|class|age|sample_ch1|state|state_2 / GSM1|tumour|NA|x|tumour|two lines / GSM2|normal|7|NA|normal|NA"), sheetText(t, u))
}

func TestSeriesMatrixOfSixHundredSamples(t *testing.T) {
	const samples = 600
	line := func(name string, cell func(i int) string) string {
		for i := range samples {
			name += "\t" + cell(i)
		}
		return name + "\n"
	}
	accession := func(i int) string { return fmt.Sprintf(`"GSM%d"`, i) }
	long := strings.Repeat("words ", 400)
	protocol := line("!Sample_extract_protocol_ch1", func(int) string { return `"` + long + `"` })
	require.Greater(t, len(protocol), 1<<20)

	e := geoFiles("!Series_title\t\"A\"\n" + line("!Sample_geo_accession", accession) + strings.Repeat(protocol, 7) +
		line("!Sample_characteristics_ch1", func(i int) string { return fmt.Sprintf(`"notes: %s%d"`, long, i) }) +
		"!series_matrix_table_begin\n" + line("ID_REF", accession) +
		line("p", func(i int) string { return fmt.Sprintf("-0.%03d1", i) }) + "!series_matrix_table_end\n").must(t).Experiment
	require.Len(t, e.Samples, samples)
	assert.Equal(t, long+"599", e.Samples[599].Metadata["notes"])
}

func TestEachSampleMayHaveItsOwnDirection(t *testing.T) {
	u := geoFiles(matrix(`!Sample_source_name_ch1|"MeDIP"|"input" / !Sample_source_name_ch2|"input"|"MeDIP"`, "p|2|-3 / q|-1|1"))
	assert.Contains(t, strings.Join(u.must(t).Warnings, "\n"), `"input" is in channel 1 of GSM2 and in channel 2 of GSM1`)

	u.sheet = tsv("sample|class|direction / GSM1|a|test/reference / GSM2|b|Reference/Test")
	want := tsv("probe|GSM1.1.log_ratio|GSM2.1.log_ratio / p|2|3 / q|-1|-1")
	assert.Equal(t, want, wideText(t, u))
	assert.Equal(t, []string{"direction is stated as test/reference, but sheet says the opposite for these arrays, and the sheet is followed: GSM2.1"}, u.must(t).Warnings)

	u.opts.Direction = ""
	assert.Equal(t, want, wideText(t, u))
	assert.NotContains(t, sheetText(t, u), "direction", "the downloaded sheet must not turn the ratios round again")
}

func TestRefusalsOfGEOFiles(t *testing.T) {
	var positive string
	for i := range 20 {
		positive += fmt.Sprintf(" / p%d|1.%d|0.%d", i, i, i+1)
	}
	unlogged := matrix(`!Sample_channel_count|"2"|"2"`, positive[3:])
	stated := func(text string, change func(*ingest.Options)) upload {
		return upload{tables: []string{text}, opts: with(asLog2, change)}
	}
	for want, u := range map[string]upload{
		"no negative value among its 20, so it seems to hold ratios that were never logged": geoFiles(unlogged),
		"no negative value among its 20":                        stated(unlogged, func(o *ingest.Options) { o.Direction = "reference/test" }),
		"only one colour":                                       stated(matrix(`!Sample_channel_count|"1"|"1"`, "p|-1|9"), func(o *ingest.Options) { o.Scale = "log2" }),
		`it describes them as "log2 of Cy5/Cy3"`:                one(family),
		"the table of GSM2 has no line that ends it":            geoFiles(strings.TrimSuffix(family, "!sample_table_end\n")),
		"the table of GSM1 has no column VALUE":                 geoFiles(strings.ReplaceAll(family, "\tVALUE", "\tRATIO")),
		`(GSM2): "x" is not a number`:                           geoFiles(strings.Replace(family, "-3", "x", 1)),
		"has 3 rows, and its !Sample_data_row_count says 9":     geoFiles(strings.ReplaceAll(family, "#VALUE", "!Sample_data_row_count = 9\n#VALUE")),
		`platform is stated as "GPL9", but the files hold GPL1`: stated(family, func(o *ingest.Options) { o.Platform = "GPL9" }),
		"the columns to choose from are state, state_ch2":       stated(family, func(o *ingest.Options) { o.ClassColumn = "tissue" }),
		"describes platform GPL2, but the data is of GPL1":      {tables: []string{family}, probes: strings.Replace(platform, "GPL1", "GPL2", 1), opts: asLog2},
		`the table has probe "x"`:                               geoFiles(family, softSample("GSM3", "GPL1", "x", "x|1|-1 / y|1|2")),
		"has no table that can be read":                         geoFiles("^SERIES = GSE1\n^SAMPLE = GSM1\n!Sample_title = brief\n"),
		"the table's header is blank":                           geoFiles("^SAMPLE = GSM1\n!sample_table_begin\n\u00a0\n"),
		"more follows the end of the table":                     geoFiles(geo + geo),
		`"up/down" is none of test/reference`:                   {tables: []string{family}, sheet: tsv("sample|direction / GSM1|up/down / GSM2|test/reference"), opts: asLog2},
	} {
		_, err := u.read()
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, fmt.Sprint(err), "state scale", want)
	}
}

func TestFamilyCutBetweenSamplesIsRefused(t *testing.T) {
	cut, _, _ := strings.Cut(family, "^SAMPLE = GSM2")
	_, err := geoFiles(cut).read()
	assert.ErrorContains(t, err, "lacks samples that its series lists (GSM2), so it is truncated")
}

func TestMatrixCellsStayWithTheirSamples(t *testing.T) {
	for cells, want := range map[string][2]string{
		`"x: "a""|"x: b"`:             {`"a"`, "b"},
		`"x: size 5""|"x: b"`:         {`size 5"`, "b"},
		`"x: ""a"", too"|"x: b"`:      {`"a", too`, "b"},
		`"x: a` + "\n" + `!b"|"x: c"`: {"a !b", "c"},
		`""|"x: b"`:                   {"", "b"},
		`"x: a, too"|x: b`:            {"a, too", "b"},
		`x: a`:                        {"a", ""},
	} {
		samples := geoFiles(matrix("!Sample_characteristics_ch1|"+cells, "p|-1|-2")).must(t).Experiment.Samples
		assert.Equal(t, want, [2]string{samples[0].Metadata["x"], samples[1].Metadata["x"]}, cells)
	}
	for _, cells := range []string{`"x: a"`, `"x: a"|"x: b"|"x: c"`, `"x: a|x: b`} {
		_, err := geoFiles(matrix("!Sample_characteristics_ch1|"+cells, "p|-1|-2")).read()
		assert.Regexp(t, `line 3: the line has [13] cells, and the series has 2 samples`, err, cells)
	}
}

func TestMatrixOfTwoPlatformsNeedsAChoice(t *testing.T) {
	u := geoFiles(matrix(`!Sample_platform_id|"GPL1"|"GPL2"`, "p|-1|-2"))
	_, err := u.read()
	assert.ErrorContains(t, err, "several platforms, GPL1, GPL2")
	u.opts.Platform = "GPL2"
	assert.Equal(t, tsv("probe|GSM2.1.log_ratio / p|-2"), wideText(t, u))
}

func TestCharacteristicCalledClassIsOneLikeAnyOther(t *testing.T) {
	u := geoFiles(matrix(`!Sample_characteristics_ch1|"class: a"|"Class: b" / !Sample_characteristics_ch1|"tissue: liver"|""`, "p|-1|-2"))
	for column, want := range map[string][]string{"": {"", ""}, "class": {"a", "b"}, "tissue": {"liver", ""}} {
		u.opts.ClassColumn = column
		samples := u.must(t).Experiment.Samples
		assert.Equal(t, want, []string{samples[0].Class, samples[1].Class}, column)
	}
}

func TestDirectionOfStoredArraysIsNotIgnoredInSilence(t *testing.T) {
	u := upload{tables: []string{tsv("probe|B / p|-2")}, sheet: tsv("sample|direction / A|reference/test / B|N/A")}
	u.opts.Base = one(tsv("probe|A / p|-1")).must(t).Experiment
	result := u.must(t)
	assert.Equal(t, tsv("probe|A.1.log_ratio|B.1.log_ratio / p|-1|-2"), asText(t, result.Experiment.Wide()))
	assert.Regexp(t, "direction has no effect on the extended experiment's arrays.*: A.1", result.Warnings)
}

func TestDirectionOfSomethingElseStaysMetadata(t *testing.T) {
	samples := upload{tables: []string{tsv("probe|A|B / p|-1|-2")}, sheet: tsv("sample|direction / A|N/A / B|5/3")}.must(t).Experiment.Samples
	assert.Equal(t, "5/3", samples[1].Metadata["direction"])
}
