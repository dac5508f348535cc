package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/problem"
)

// This file has what is common to GEO's files, in which lines that start with ! give the
// attributes of a series, a sample or a platform.

const (
	// attributeLines is how many times longer than other lines one of attributes may be. In a
	// series matrix it has a cell for each sample.
	attributeLines = 16

	// maxOtherLines bounds the lines outside tables, of which a sample has about sixty.
	maxOtherLines = 2 << 20

	maxCharacteristics = 200
)

// geoSampleAttributes are those that are read, without the !sample_ in front.
var geoSampleAttributes = []string{
	"title", "geo_accession", "platform_id", "channel_count", "data_row_count",
	"source_name_ch1", "source_name_ch2", "label_ch1", "label_ch2",
	"characteristics", "characteristics_ch1", "characteristics_ch2",
}

// attributeName returns that of a line in lower case, such as !sample_title.
func attributeName(line string) string {
	line = strings.TrimLeft(line, "\" \t")
	end := strings.IndexAny(line, "\t,;=\" \r")
	if end >= 0 {
		line = line[:end]
	}
	return strings.ToLower(line)
}

// sampleAttribute returns the attribute that a line gives of a sample, or "" if it is not one that is read.
func sampleAttribute(name string) string {
	attribute, isOfSample := strings.CutPrefix(name, "!sample_")
	if !isOfSample || !slices.Contains(geoSampleAttributes, attribute) {
		return ""
	}
	return attribute
}

// nextLine returns the start of the next line outside the tables, or io.EOF.
func (in *input) nextLine() (string, error) {
	in.otherLines++
	if in.otherLines > maxOtherLines {
		return "", in.text.Position().TooLarge("the file passes the limit of %d lines outside its tables", maxOtherLines).Err()
	}
	return in.text.Peek()
}

// readAttributeLine reads a line that is kept.
func (in *input) readAttributeLine() (string, error) {
	b := in.text.File.Budget
	line, err := in.text.ReadLine(attributeLines * b.LineBytes)
	if err != nil {
		return "", err
	}
	// Each cell of the line may become an entry of a map.
	const cellsPerEntry = 10
	entries := 1 + strings.Count(line, string(delimited.SeparatorOf(line)))
	if err := b.Keep(in.text.Position(), budget.Use{Cells: cellsPerEntry * entries, TextBytes: int64(len(line))}); err != nil {
		return "", err
	}
	line, err = in.text.Clean(line)
	if err != nil {
		return "", in.text.Position().Problem("%v", err).Err()
	}
	return line, nil
}

// geoRecord is what GEO says of a sample.
type geoRecord struct {
	accession    string
	platform     string
	channelCount string
	rowCount     int // 0 if it is not given
	metadata     map[string]string
}

func (r *geoRecord) set(attribute, value string) {
	switch attribute {
	case "geo_accession":
		r.accession = value
	case "platform_id":
		r.platform = value
	case "channel_count":
		r.channelCount = value
	case "data_row_count":
		r.rowCount, _ = strconv.Atoi(value)
	case "characteristics", "characteristics_ch1":
		r.addCharacteristic(value, "")
	case "characteristics_ch2":
		r.addCharacteristic(value, "_ch2")
	default:
		r.addMetadata(attribute, value)
	}
}

// addCharacteristic reads the form "tissue: liver".
func (r *geoRecord) addCharacteristic(text, suffix string) {
	const maxKeyBytes = 100
	key, value, hasKey := strings.Cut(text, ":")
	key = strings.TrimSpace(key)
	if !hasKey || key == "" || len(key) > maxKeyBytes {
		r.addMetadata("characteristics"+suffix, text)
		return
	}
	key += suffix
	if !experiment.IsMetadataKey(key) {
		key += "_ch1"
	}
	r.addMetadata(key, strings.TrimSpace(value))
}

// addMetadata numbers a key that comes again: state, state_2.
func (r *geoRecord) addMetadata(key, value string) {
	if value == "" || len(r.metadata) >= maxCharacteristics {
		return
	}
	if r.metadata == nil {
		r.metadata = map[string]string{}
	}
	numbered := key
	for n := 2; r.metadata[numbered] != ""; n++ {
		numbered = fmt.Sprintf("%s_%d", key, n)
	}
	r.metadata[numbered] = value
}

// checkChannels finds fault with an array of one colour, whose values are intensities.
func (r *geoRecord) checkChannels(at problem.Position, faults *problem.List) {
	if r.channelCount == "1" && len(*faults) == 0 {
		faults.Add(at.Problem("the sample has only one colour (its channel_count is 1), so its values are intensities; " +
			"a methylation ratio needs two channels"))
	}
}
