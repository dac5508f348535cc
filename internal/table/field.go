package table

// Field describes a column, and how it is stored, without its values. Its JSON form is
// part of the stored format.
type Field struct {
	Name  string `json:"name"`
	Group string `json:"group,omitempty"`
	Kind  Kind   `json:"kind"`

	// Width is the bytes of a cell, for scaled numbers and for text with a list of names.
	Width    int `json:"width,omitempty"`
	Decimals int `json:"decimals,omitempty"` // of scaled numbers
	Names    int `json:"names,omitempty"`    // the length of the list

	// These bound the memory that rows of text take. The first release did not record them.
	TextBytes   int64 `json:"text_bytes,omitempty"` // of all rows together
	LongestText int   `json:"longest_text,omitempty"`
}

// Fields describes the table's columns, as [AppendEncoded] stores them.
func (t Table) Fields() []Field {
	fields := make([]Field, len(t.Columns))
	for i, column := range t.Columns {
		fields[i] = layoutOf(column.Values)
		fields[i].Name = column.Name
		fields[i].Group = column.Group
	}
	return fields
}

// layoutOf returns a field without a name.
func layoutOf(values Values) Field {
	field := Field{Kind: values.Kind()}
	switch values := values.(type) {
	case scaled:
		field.Width = values.width
		field.Decimals = values.decimals
	case Labels:
		field.Width = indexWidth(len(values.Names))
		field.Names = len(values.Names)
		for _, name := range values.Index {
			field.countText(values.Names[name])
		}
	case Texts:
		for _, text := range values {
			field.countText(text)
		}
	}
	return field
}

func (f *Field) countText(text string) {
	f.TextBytes += int64(len(text))
	f.LongestText = max(f.LongestText, len(text))
}

// hasNames reports a column of text whose cells are positions in a list of names.
func (f Field) hasNames() bool {
	return f.Kind == KindText && f.Width > 0
}

// Path is the field's place in a JSON row, and is unique in its table.
func (f Field) Path() string {
	if f.Group == "" {
		return f.Name
	}
	return f.Group + "." + f.Name
}

// headers returns the name that each field has in a TSV or CSV file: its own, or
// its path where another field has the same name.
func headers(fields []Field) []string {
	uses := make(map[string]int, len(fields))
	for _, f := range fields {
		uses[f.Name]++
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
		if uses[f.Name] > 1 {
			names[i] = f.Path()
		}
	}
	return names
}
