package table

import (
	"encoding/json"
	"math"
	"strconv"
)

// AppendJSON appends the table as an array with an object per row. Missing
// values are null, and numbers are written in full.
func (t Table) AppendJSON(out []byte) []byte {
	// lead holds the punctuation and keys that come before each column's value.
	lead := make([][]byte, len(t.Columns))
	group := ""
	for i, column := range t.Columns {
		if group != "" && column.Group != group {
			lead[i] = append(lead[i], '}')
		}
		if i > 0 {
			lead[i] = append(lead[i], ',')
		}
		if column.Group != "" && column.Group != group {
			lead[i] = append(appendJSONString(lead[i], column.Group), ":{"...)
		}
		lead[i] = append(appendJSONString(lead[i], column.Name), ':')
		group = column.Group
	}
	rowEnd := "}"
	if group != "" {
		rowEnd = "}}"
	}

	out = append(out, '[')
	for row := range t.Len() {
		if row > 0 {
			out = append(out, ',')
		}
		out = append(out, '{')
		for i, column := range t.Columns {
			out = appendCell(append(out, lead[i]...), column.Values, row, "null", appendJSONString)
		}
		out = append(out, rowEnd...)
	}
	return append(out, ']')
}

func appendJSONString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) //nolint:errchkjson // A string always encodes.
	return append(dst, quoted...)
}

// appendCell writes one value. JSON and delimited text differ only in how they
// spell a missing value and quote text.
func appendCell(dst []byte, values Values, row int, missing string, appendText func([]byte, string) []byte) []byte {
	switch c, kind := values.cell(row), values.Kind(); {
	case c.missing():
		return append(dst, missing...)
	case kind == KindText:
		return appendText(dst, c.text)
	case kind == KindBool:
		return strconv.AppendBool(dst, c.number != 0)
	case c.number != 0 && (math.Abs(c.number) < 1e-6 || math.Abs(c.number) >= 1e21):
		return strconv.AppendFloat(dst, c.number, 'e', -1, 64)
	default:
		return strconv.AppendFloat(dst, c.number, 'f', -1, 64)
	}
}
