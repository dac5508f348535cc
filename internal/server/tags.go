package server

import (
	"bytes"
	"encoding/json"
	"net/http"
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
	case len(metadata) > maxMetadataBytes:
		return store.Tags{}, statusErrorf(http.StatusRequestEntityTooLarge, "metadata passes the limit of %d bytes", maxMetadataBytes)
	case metadata[0] != '{' || !json.Valid(metadata):
		return store.Tags{}, badRequestf(`metadata must be a JSON object, such as {"order": "A-17"}`)
	}
	return store.Tags{ExternalID: externalID, Metadata: metadata}, nil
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
		} else if filter.Metadata == nil {
			filter.Metadata = map[string]string{}
		}
		filter.Metadata[key] = value
	}
	return filter, nil
}
