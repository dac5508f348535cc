package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// awkwardText favours the words and characters that mean something to a sheet.
func awkwardText() *rapid.Generator[string] {
	words := strings.Split("array,Array,cy5,Cy3,file,FileNameCy5,FileNameCy3,name,group,direction,test,reference,digested,undigested,log_ratio,flag,"+
		"sample id,Sample!,class.,external id,exclude?,probe,ID_REF,Source Name,Label,metadata:,NA,null,reference/test,yes,Total,1,2.1,é", ",")
	marks := strings.Split("'' \t\r\n\"\\,;=-#.!", "")
	pieces := rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom(marks), rapid.StringMatching(`[^\x00]{0,3}`))
	joined := rapid.Map(rapid.SliceOfN(pieces, 0, 4), func(pieces []string) string { return strings.Join(pieces, "") })
	return rapid.OneOf(rapid.SampledFrom(words), joined)
}

func TestDownloadedSheetGivesTheSameSamples(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		// A sample's own name comes from a header, which has one line and no padding.
		sampleName := awkwardText().Filter(func(name string) bool {
			return name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, "\r\n")
		})
		names := rapid.SliceOfNDistinct(sampleName, 1, 3, func(name string) string { return strings.ToLower(strings.Split(name, ".")[0]) }).Draw(rt, "names")
		keys := rapid.SliceOfN(awkwardText().Filter(experiment.IsMetadataKey), 0, 6).Draw(rt, "keys")

		var samples []experiment.Sample
		var edits []experiment.Edit
		data := []table.Column{{Name: "probe", Values: table.Texts{"p"}}}
		for i, name := range names {
			id := experiment.ArrayID{Sample: name, Array: rapid.SampledFrom([]string{"1", "2.1", "left"}).Draw(rt, "array")}
			data = append(data, table.Column{Name: id.Column(experiment.LogRatio), Values: table.Numbers{float64(-1 - i)}})
			samples = append(samples, experiment.Sample{Name: name, Arrays: []string{id.Array}})
			edit := experiment.Edit{Sample: name, Class: new(awkwardText().Draw(rt, "class")), Metadata: map[string]string{}}
			if i == 0 {
				edit.ExternalID = new(awkwardText().Draw(rt, "id"))
			}
			for _, key := range keys {
				if rapid.Bool().Draw(rt, "has key") {
					edit.Metadata[key] = awkwardText().Draw(rt, "value")
				}
			}
			edits = append(edits, edit)
		}
		require.NoError(rt, experiment.Apply(samples, edits))

		sheet := asText(t, experiment.Sheet(samples))
		result, err := upload{tables: []string{asText(t, table.Table{Columns: data})}, sheet: sheet}.read()
		require.NoError(rt, err, "%q", sheet)
		require.Equal(rt, samples, result.Experiment.Samples, "%q", sheet)
	})
}

func TestSheetEscapesOnlyWhatItMust(t *testing.T) {
	samples := []experiment.Sample{{Name: "NA", Class: "NA", Metadata: map[string]string{"array": "'x'", "cy5": "lot 7", "direction": "north"}}}
	assert.Equal(t, tsv("sample|class|array|cy5|metadata:direction / NA|'NA'|'x'|lot 7|north"), asText(t, experiment.Sheet(samples)))
}
