package sheet

import (
	"slices"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
)

var sampleKeyNameKeys = slices.Concat(header.SampleKeys, []string{"sampledescription", "samplelabel"})

// isSampleKey recognises NimbleGen's SampleKey.txt, which has a row for each dye of each chip.
func isSampleKey(h delimited.Heading) bool {
	return h.HasAll("chipid", "dye") && h.HasAny(sampleKeyNameKeys...)
}

// swapsDyes reports whether a sample key has the same source in both dyes of different chips.
func (t *Text) swapsDyes() bool {
	first := map[string]row{}
	chip := t.Column("chipid")
	dye := t.Column("dye")
	name := t.Column(sampleKeyNameKeys...)
	for _, r := range t.rows {
		earlier, isSeen := first[r.cell(name)]
		if !isSeen {
			first[r.cell(name)] = r
		} else if earlier.cell(chip) != r.cell(chip) && earlier.cell(dye) != r.cell(dye) {
			return true
		}
	}
	return false
}

// asSDRF gives a sample key's columns the keys that they would have in an SDRF.
func (t *Text) asSDRF() *Text {
	renamed := *t
	renamed.Keys = make([]string, len(t.Keys))
	for column, key := range t.Keys {
		switch {
		case column == t.Column(sampleKeyNameKeys...):
			renamed.Keys[column] = "sourcename"
		case key == "chipid":
			renamed.Keys[column] = "arraydatafile"
		case key == "dye":
			renamed.Keys[column] = "label"
		case key == "class":
			renamed.Keys[column] = "factorvalue"
		case key != "":
			renamed.Keys[column] = "characteristics"
		}
	}
	return &renamed
}
