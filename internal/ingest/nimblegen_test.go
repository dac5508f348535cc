package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

var (
	pairGreen = tsv("# software=NimbleScan / IMAGE_ID|GENE_EXPR_OPTION|SEQ_ID|PROBE_ID|POSITION|X|Y|MATCH_INDEX|SEQ_URL|PM|MM" +
		" / 77_532|BLOCK1|S1|p|309|1|1|5||210.5|0 / 77_532|RANDOM|R|r|0|2|1|6||40.25|0")
	pairRed   = replace("77_532", "77_635", "210.5", "900", "40.25", "50")(pairGreen)
	xysGreen  = tsv("# software=NimbleScan|imagefile=C:/a/77_532.tif / X|Y|SIGNAL|COUNT / 2|1|40.25|1 / 1|1|210.5|1")
	xysRed    = replace("77_532", "77_635", "210.5", "900", "40.25", "50")(xysGreen)
	ndf       = tsv("PROBE_DESIGN_ID|CONTAINER|SEQ_ID|PROBE_ID|POSITION|X|Y / d1|BLOCK1|S1|p|309|1|1 / d2|RANDOM|R|r|0|2|1")
	pos       = tsv("PROBE_ID|SEQ_ID|CHROMOSOME|POSITION|COUNT|LENGTH / p|S1|chr7|94000|1|50")
	sampleKey = tsv("ORD_ID|CHIP_ID|DYE|SAMPLE_DESCRIPTION / 9|77|Cy3|Input / 9|77|Cy5|77")
	cy5Test   = ingest.Options{Cy5: experiment.Test}
)

func TestNimbleGenInEachForm(t *testing.T) {
	want := tsv("probe|chrom|start|end|excluded|77.1.test|77.1.reference / p|chr7|94000|94049|false|900|210.5 / r|NA|NA|NA|true|50|40.25")
	pairs := map[string]string{"77_532.pair": pairGreen, "77_635.pair.gz": gzipped(pairRed)}
	nameless := replace("77_532", "x", "77_635", "x")
	for name, u := range map[string]upload{
		"by their names":       {named: pairs, probes: pos, opts: cy5Test},
		"by their images":      {named: map[string]string{"a": pairRed, "b": pairGreen}, probes: pos, opts: cy5Test},
		"with the design":      {named: pairs, probes: labfiles.Zip(t, "d.ndf", ndf, "d.pos", pos), opts: cy5Test},
		"xys, all in a zip":    {tables: []string{labfiles.Zip(t, "a.xys", xysGreen, "b.xys", xysRed, "d.pos", pos, "d.ndf", ndf)}, opts: cy5Test},
		"by the chip's id":     {named: pairs, probes: pos, sheet: tsv("CHIP_ID|SAMPLE|cy3 / 77|77|reference")},
		"a row for each dye":   {named: pairs, probes: pos, sheet: tsv("file|sample|cy5 / 77_532.pair|77|test / 77_635.pair.gz|77|test")},
		"the dye first":        {named: map[string]string{"532_77.pair": nameless(pairGreen), "635_77.pair": nameless(pairRed)}, probes: pos, opts: cy5Test},
		"a sample key":         {named: pairs, probes: pos, sheet: sampleKey, opts: ingest.Options{Reference: "input"}},
		"a sample key and cy5": {named: pairs, probes: pos, sheet: sampleKey, opts: cy5Test},
		"listed in the sheet": {
			named: map[string]string{"a": nameless(pairRed), "b": nameless(pairGreen)}, probes: pos,
			sheet: tsv("sample|FileNameCy3|FileNameCy5|Cy5 / 77|b|a|test"),
		},
		"in an SDRF": {
			named: pairs, probes: pos,
			sheet: tsv("Source Name|Label|Hybridization Name|Array Data File|Factor Value[x] / 77|Cy5|h|77_635.pair|test / pool|Cy3|h|77_532.pair|reference"),
		},
	} {
		assert.Equal(t, want, wideText(t, u), name)
	}
}

func TestDesignFileGivesNoPlaceOnTheGenome(t *testing.T) {
	p := upload{named: map[string]string{"a": pairRed, "b": pairGreen}, probes: ndf, opts: cy5Test}.must(t).Experiment.Probes
	assert.Nil(t, p.Start)
}

func TestProbeWithTwoPlacesHasNone(t *testing.T) {
	twice := pos + tsv("p|S2|chr9|5|1|50 / r|R|chr1|5|1|50")
	result := upload{named: map[string]string{"a": pairRed, "b": pairGreen}, probes: twice, opts: cy5Test}.must(t)
	assert.Equal(t, []string{"", "chr1"}, result.Experiment.Probes.Chrom)
	assert.Regexp(t, "rows that differ for 1 probes", result.Warnings)
}

func TestRefusalsOfNimbleGenFiles(t *testing.T) {
	files := func(texts ...string) upload { return upload{tables: texts, opts: cy5Test} }
	for want, u := range map[string]upload{
		"holds only one colour (cy3)":            files(pairGreen),
		"has several files for one dye":          files(pairGreen, pairGreen),
		"do not say which":                       files(strings.ReplaceAll(pairGreen, "_532", ""), pairRed),
		"or disagree":                            {named: map[string]string{"77_532": pairRed, "77_635": pairGreen}, opts: cy5Test},
		"send the array's .ndf file":             files(xysGreen, xysRed),
		"the design of another array":            files(xysGreen, xysRed, strings.ReplaceAll(ndf, "\t1\n", "\t9\n")),
		"is in no format that dmh reads":         files("X\tY\tSIGNAL\xe9\n1\t1\t1\n"),
		"nothing says what this scan's dyes":     {tables: []string{pairGreen, pairRed}},
		`"data1" cannot hold both dyes`:          {tables: []string{pairGreen, pairRed}, sheet: tsv("FileNameCy3|FileNameCy5 / data1|data1")},
		"the two dyes of one array; give them":   {tables: []string{pairGreen, pairRed}, sheet: tsv("file|sample|cy5 / data1|A|test / data2|A|reference")},
		"do not line up with those of data1: it": files(pairGreen, pairRed+tsv("77_635|BLOCK1|S1|q|1|3|1|7||1|0")),
	} {
		_, err := u.read()
		assert.ErrorContains(t, err, want)
	}
}
