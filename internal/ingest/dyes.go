package ingest

import (
	"cmp"
	"slices"

	"dmh/internal/experiment"
)

// partnerOf gives each channel's other one.
var partnerOf = map[experiment.Field]experiment.Field{
	experiment.Digested: experiment.Undigested, experiment.Undigested: experiment.Digested,
	experiment.Test: experiment.CommonReference, experiment.CommonReference: experiment.Test,
}

// isNumerator reports whether a channel holds the treated or the tested DNA, after
// which the sample is named.
func isNumerator(channel experiment.Field) bool {
	return channel == experiment.Digested || channel == experiment.Test
}

// channelOf returns the channel that a sheet's word stands for, or "".
func (a *assembly) channelOf(word string) experiment.Field {
	switch key := keyOf(word); {
	case parsePatterns(a.Undigested).match(word) != "":
		return experiment.Undigested
	case parsePatterns(a.Reference).match(word) != "" || key == "ref":
		return experiment.CommonReference
	case partnerOf[fieldOf(key)] != "":
		return fieldOf(key)
	}
	return ""
}

// channelInCy5 decides from what a sheet says of each dye. One word is enough, and
// all must agree: the direction of a ratio is never guessed.
func (a *assembly) channelInCy5(at Position, red, green []string) experiment.Field {
	var votes []experiment.Field
	for i := range red {
		votes = append(votes, a.channelOf(red[i]), partnerOf[a.channelOf(green[i])])
	}
	votes = slices.Compact(slices.DeleteFunc(votes, func(f experiment.Field) bool { return f == "" }))
	switch len(votes) {
	case 0:
		a.add(at.problem("nothing says which channel is which, with %s in Cy5 and %s in Cy3; write digested and undigested or test and reference, or give your own word in the field undigested or reference",
			excerpt(cmp.Or(red...)), excerpt(cmp.Or(green...))))
		return ""
	case 1:
	default:
		a.add(at.problem("the row says that Cy5 carried both the %s and the %s channel; each dye must carry one of a pair", votes[0], votes[1]))
	}
	return votes[0]
}

// setDyes gives a scan's columns their array and their fields.
func (t *dataTable) setDyes(id experiment.ArrayID, inCy5 experiment.Field) {
	fields := map[experiment.Field]experiment.Field{
		cy5: inCy5, cy5.Background(): inCy5.Background(), cy3: partnerOf[inCy5], cy3.Background(): partnerOf[inCy5].Background(),
	}
	for _, column := range t.data {
		column.id, column.field = id, cmp.Or(fields[column.field], column.field)
	}
}
