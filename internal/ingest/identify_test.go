package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/ingest"
	"dmh/internal/testing/labfiles"
)

func TestIdentifyGoesByContent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var rows strings.Builder
	for rows.Len() < 3*ingest.IdentifyBytes {
		fmt.Fprintf(&rows, "1\t1\t1\t%x\t%x\t1\t1\t1\t1\t0\n", random.Uint64(), random.Uint64())
	}
	large := genePix + rows.String()
	require.Greater(t, len(gzipped(large)), ingest.IdentifyBytes)

	for want, texts := range map[string][]string{
		"data genepix true":            {genePix, large, gzipped(large), labfiles.Zip(t, "targets", targets, "a", large), gzipped(tarred(t, "a", large))},
		"data agilent true":            {agilent},
		"data nimblegen_pair true":     {pairGreen},
		"data nimblegen_xys true":      {xysRed},
		"data wide false":              {clean, placed, string(bzipped), labfiles.Workbook(t, "Notes", cleanSheet, clean), "A B\np -1 2\n", tsv("ID|gene|A|B / p|G|-1|2")},
		"data xlsx false":              {labfiles.Workbook(t, large)},
		"data long false":              {long},
		"data geo_series_matrix false": {geo},
		"data geo_soft false":          {family},
		"samples sheet false":          {cleanSheet, targets, sdrf, labfiles.Workbook(t, cleanSheet), tsv("sample|age|passage / A|7|12")},
		"probes probes false":          {tsv("probe|gene|GC / p|G|0.5"), tsv("probe|chrom|start|end / p|chr1|5|9")},
		"probes geo_soft false":        {platform},
		"probes geo_platform false":    {platformTable},
		"probes nimblegen_ndf false":   {ndf},
		"probes nimblegen_pos false":   {pos},
		"islands islands false":        {bed, tsv("chrom|start|end|name / chr1|5|9|a"), tsv("#bin|chrom|chromStart|chromEnd|name / 585|chr1|5|9|CpG: 7")},
		"genes genes false":            {refFlat, tsv("chr1|6049|9999|NEAR|0|+")},
		"  false":                      {"", "Scanned on Monday\n", "II*\x00\x08\x00", tsv("Block|Column|Row|ID|Name / 1|1|1|p|G")},
	} {
		for _, text := range texts {
			got, err := ingest.Identify("CpGisland_samples.bed", strings.NewReader(text))
			require.NoError(t, err)
			assert.Equal(t, want, fmt.Sprintf("%s %s %t", got.Part, got.Format, got.IsScan), "%.60q", text)
		}
	}
}
