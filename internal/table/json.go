package table

import (
	"context"
	"encoding/json"
	"io"
)

// WriteJSON writes the table as an array with an object per row. Missing values are
// null, and numbers are written in full.
func (t Table) WriteJSON(ctx context.Context, w io.Writer) error {
	if t.Len() == 0 {
		_, err := io.WriteString(w, "[]")
		return err
	}
	format := jsonFormat(t.Columns)
	batch := batchRows(memoryBatchCells, len(t.Columns))
	return writeBatches(ctx, w, t.Len(), batch, func(dst []byte, from, to int) ([]byte, error) {
		if from == 0 {
			dst = append(dst, '[')
		}
		dst = format.appendRows(dst, t, from, to)
		if to == t.Len() {
			dst[len(dst)-1] = ']' // in place of the last row's comma
		}
		return dst, nil
	})
}

// jsonFormat ends every row with a comma.
func jsonFormat(columns []Column) rowFormat {
	format := rowFormat{end: "},", missing: "null", appendText: appendJSONString}
	group := ""
	for i, column := range columns {
		var before []byte
		if group != "" && column.Group != group {
			before = append(before, '}')
		}
		if i == 0 {
			before = append(before, '{')
		} else {
			before = append(before, ',')
		}
		if column.Group != "" && column.Group != group {
			before = appendJSONString(before, column.Group)
			before = append(before, ":{"...)
		}
		before = appendJSONString(before, column.Name)
		format.before = append(format.before, string(before)+":")
		group = column.Group
	}
	if group != "" {
		format.end = "}},"
	}
	return format
}

func appendJSONString(dst []byte, text string) []byte {
	if isPlainWord(text) {
		dst = append(dst, '"')
		dst = append(dst, text...)
		return append(dst, '"')
	}
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
	return append(dst, quoted...)
}

// isPlainWord reports a text that no format quotes, escapes or guards, as most names are.
func isPlainWord(text string) bool {
	for i := range len(text) {
		c := text[i]
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric && c != '_' && c != '.' && (c != '-' || i == 0) {
			return false
		}
	}
	return true
}
