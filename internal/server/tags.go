package server

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"dmh/internal/store"
)

// maxMetadataBytes keeps lists and events small.
const maxMetadataBytes = 16 << 10

func newTags(externalID *string, metadata json.RawMessage) (store.Tags, error) {
	metadata = bytes.TrimSpace(metadata)
	switch {
	case len(metadata) == 0 || string(metadata) == "null":
		metadata = nil
	case storedLength(metadata) > maxMetadataBytes:
		return store.Tags{}, statusErrorf(http.StatusRequestEntityTooLarge,
			"metadata passes the limit of %d bytes, with its numbers written out", maxMetadataBytes)
	case metadata[0] != '{' || !json.Valid(metadata):
		return store.Tags{}, badRequestf(`metadata must be a JSON object, such as {"order": "A-17"}`)
	}
	return store.Tags{ExternalID: externalID, Metadata: metadata}, nil
}

// storedLength counts the zeros too that PostgreSQL writes in place of an exponent.
func storedLength(metadata json.RawMessage) int64 {
	length := int64(len(metadata))
	decoder := exactDecoder(metadata)
	for {
		token, err := decoder.Token()
		if err != nil {
			return length
		}
		number, _ := token.(json.Number)
		_, exponent, _ := strings.Cut(strings.ToLower(number.String()), "e")
		zeros, _ := strconv.ParseInt(exponent, 10, 32) // It gives 0 for none, and its limit for too many.
		length += max(zeros, -zeros)
	}
}

// exactDecoder rounds no number.
func exactDecoder(text json.RawMessage) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder
}

func metadataJSON(tags store.Tags) json.RawMessage {
	if tags.Metadata == nil {
		return json.RawMessage("{}")
	}
	return tags.Metadata
}

// newTagFilter takes pairs that the schema has held to the form key=value.
func newTagFilter(externalID *string, pairs *[]string) (store.TagFilter, error) {
	filter := store.TagFilter{ExternalID: externalID}
	for _, pair := range valueOf(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		if _, repeated := filter.Metadata[key]; repeated {
			return filter, badRequestf("the metadata key %q is filtered on twice", key)
		}
		if filter.Metadata == nil {
			filter.Metadata = map[string]string{}
		}
		filter.Metadata[key] = value
	}
	return filter, nil
}
