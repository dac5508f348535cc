package sheet

import (
	"cmp"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/pattern"
	"dmh/internal/ingest/problem"
)

var partners = map[experiment.Field]experiment.Field{
	experiment.Digested:        experiment.Undigested,
	experiment.Undigested:      experiment.Digested,
	experiment.Test:            experiment.CommonReference,
	experiment.CommonReference: experiment.Test,
}

// Partner returns a channel's other one, or "" for a field that is no channel.
func Partner(channel experiment.Field) experiment.Field {
	return partners[channel]
}

// isSampleChannel reports whether a channel holds the treated or the tested DNA, after
// which the sample is named.
func isSampleChannel(channel experiment.Field) bool {
	return channel == experiment.Digested || channel == experiment.Test
}

// Words knows a lab's own words for the channels.
type Words struct {
	undigested, reference pattern.List

	// These say whether any word has matched the lists.
	HasUndigested, HasReference bool
}

// NewWords takes lists of names and patterns.
func NewWords(undigested, reference string) *Words {
	return &Words{undigested: pattern.Parse(undigested), reference: pattern.Parse(reference)}
}

// Channel returns the one that a word stands for, or "".
func (w *Words) Channel(word string) experiment.Field {
	field := header.Field(word)
	switch {
	case w.undigested.Match(word) != "":
		w.HasUndigested = true
		return experiment.Undigested
	case w.reference.Match(word) != "":
		w.HasReference = true
		return experiment.CommonReference
	case header.Key(word) == "ref":
		return experiment.CommonReference
	case Partner(field) != "":
		return field
	default:
		return ""
	}
}

// inCy5 decides from what a sheet says of each dye. One word is enough, and all must agree:
// the direction of a ratio is never guessed.
func (w *Words) inCy5(at problem.Position, red, green []string, report *problem.Report) experiment.Field {
	var votes []experiment.Field
	for _, word := range red {
		votes = append(votes, w.Channel(word))
	}
	for _, word := range green {
		votes = append(votes, Partner(w.Channel(word)))
	}
	votes = slices.DeleteFunc(votes, func(vote experiment.Field) bool { return vote == "" })
	votes = slices.Compact(votes)
	if len(votes) == 0 {
		report.Add(at.Problem("nothing says which channel is which, with %s in Cy5 and %s in Cy3; "+
			"write digested and undigested or test and reference, or give your own word in the field undigested or reference",
			problem.Quote(cmp.Or(red...)), problem.Quote(cmp.Or(green...))))
		return ""
	}
	if len(votes) > 1 {
		report.Add(at.Problem("the row says that Cy5 carried both the %s and the %s channel; each dye must carry one of a pair", votes[0], votes[1]))
	}
	return votes[0]
}

// Direction is the order of the channels in log ratios, such as test/reference.
type Direction string

// Sign returns the factor that makes positive ratios mean methylated, or 0 if the direction is none.
func (d Direction) Sign() float64 {
	switch d {
	case "test/reference", "undigested/digested":
		return 1
	case "reference/test", "digested/undigested":
		return -1
	default:
		return 0
	}
}

// isNothing holds for the ways in which people leave a cell open, such as N/A or a dash.
func isNothing(cell string) bool {
	return slices.Contains([]string{"", "na", "null", "none"}, header.Key(cell))
}

// direction reads a cell such as MeDIP/Input, in which one known word is enough. It returns ""
// for a cell that is no direction.
func (w *Words) direction(cell string) Direction {
	if isNothing(cell) {
		return ""
	}
	top, bottom, _ := strings.Cut(cell, "/")
	above := w.Channel(strings.TrimSpace(top))
	below := w.Channel(strings.TrimSpace(bottom))
	direction := Direction(cmp.Or(above, Partner(below)) + "/" + cmp.Or(below, Partner(above)))
	if bottom == "" || direction.Sign() == 0 {
		return ""
	}
	return direction
}
