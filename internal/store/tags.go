package store

import "encoding/json"

// Tags are what a client's own system knows a resource by.
type Tags struct {
	ExternalID *string
	Metadata   json.RawMessage // an object, kept as JSON so that no number is rounded; may be nil
}

// TagFilter narrows a list. Its nil fields match everything.
type TagFilter struct {
	ExternalID *string
	Metadata   map[string]string // each value as text
}

// hasTags matches the rows that pass a TagFilter.
const hasTags = `(@external_id::text IS NULL OR external_id = @external_id)
	AND (@metadata::jsonb IS NULL OR pairs @> text_pairs(@metadata))`
