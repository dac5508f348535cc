package sheet

import (
	"cmp"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
)

var (
	sdrfFileKeys  = []string{"arraydatafile", "derivedarraydatafile"}
	sdrfArrayKeys = []string{"hybridizationname", "assayname"}
)

// poolSeparator joins what differs between the sources of a pool.
const poolSeparator = " + "

func isSDRF(h delimited.Heading) bool {
	return h.HasAll("sourcename", "label")
}

// sdrf reads a MAGE-TAB SDRF, which has a row for each source in each dye of each array.
type sdrf struct {
	*Text
	Setting

	report *problem.Report

	// takesStatedCy5 is for a sample key without dye swaps. An SDRF often records dye swaps in words that are not
	// known, and must not be given the same dyes throughout.
	takesStatedCy5 bool
}

// hybridisation is the rows of one array. A dye with several is a pool.
type hybridisation struct {
	name       string
	red, green []row
}

func (s sdrf) entries() []Entry {
	if !s.HasAny(sdrfFileKeys...) {
		s.report.Add(s.at(s.headerLine, -1).Problem("the SDRF has no column Array Data File"))
		return nil
	}
	var entries []Entry
	for _, h := range s.hybridisations() {
		if s.hasBothDyes(h) {
			entries = append(entries, s.entry(h))
		}
	}
	return entries
}

func (s sdrf) hybridisations() []*hybridisation {
	name := s.Column(sdrfFileKeys...)
	if s.HasOneDyeScans && s.HasAny(sdrfArrayKeys...) {
		name = s.Column(sdrfArrayKeys...) // Each dye has a file of its own.
	}
	label := s.Column("label")

	var all []*hybridisation
	byName := map[string]*hybridisation{}
	for _, r := range s.rows {
		h := byName[r.cell(name)]
		if h == nil {
			h = &hybridisation{name: r.cell(name)}
			byName[h.name] = h
			all = append(all, h)
		}
		switch header.Key(r.cell(label)) {
		case "cy5", "635":
			h.red = append(h.red, r)
		case "cy3", "532":
			h.green = append(h.green, r)
		default:
			s.report.Add(s.at(r.line, label).Problem("%s is neither Cy5 nor Cy3", problem.Quote(r.cell(label))))
		}
	}
	if len(s.report.List) > 0 {
		return nil
	}
	return all
}

func (s sdrf) hasBothDyes(h *hybridisation) bool {
	if h.red != nil && h.green != nil {
		return true
	}
	rows := slices.Concat(h.red, h.green)
	label := s.Column("label")
	if len(rows) == 1 {
		s.report.Add(s.at(rows[0].line, label).Problem("%s has a row for one dye, and needs one for each", h.name))
	} else {
		s.report.Add(s.at(rows[1].line, label).Problem("both channels of %s are labelled %s, here and on line %d; one must be Cy5 and the other Cy3",
			h.name, rows[1].cell(label), rows[0].line))
	}
	return false
}

func (s sdrf) entry(h *hybridisation) Entry {
	file := s.Column(sdrfFileKeys...)
	red := Ref{Name: h.red[0].cell(file), At: s.at(h.red[0].line, file)}
	green := Ref{Name: h.green[0].cell(file), At: s.at(h.green[0].line, file)}
	e := Entry{File: red}
	if red.Name != green.Name {
		e = Entry{Cy5File: red, Cy3File: green}
	}

	redWords := s.ownWords(h.red, h.green)
	greenWords := s.ownWords(h.green, h.red)
	namesChannel := func(word string) bool { return s.Words.Channel(word) != "" }
	if !s.takesStatedCy5 || s.Cy5 == "" || slices.ContainsFunc(slices.Concat(redWords, greenWords), namesChannel) {
		e.InCy5 = s.Words.inCy5(s.at(h.red[0].line, s.Column("label")), redWords, greenWords, s.report)
	}
	rows := h.green
	if isSampleChannel(cmp.Or(e.InCy5, s.Cy5)) {
		rows = h.red
	}
	e.At, e.Sample = s.sample(rows)
	return e
}

// ownWords returns the cells of one dye that the other lacks. What they share cannot tell
// the channels apart.
func (s sdrf) ownWords(rows, others []row) []string {
	var words []string
	for column, key := range s.Keys {
		shared := s.values(others, column)
		for _, value := range s.values(rows, column) {
			_, isShared := slices.BinarySearch(shared, value)
			if !isShared && key != "label" {
				words = append(words, value)
			}
		}
	}
	return words
}

// values returns the different values in a column, with their units, sorted.
func (s sdrf) values(rows []row, column int) []string {
	unit := s.unitOf(column)
	var values []string
	for _, r := range rows {
		if r.cell(column) != "" {
			values = append(values, strings.TrimSpace(r.cell(column)+" "+r.cell(unit)))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// unitOf returns the column Unit[…] that belongs to another, or −1.
func (s sdrf) unitOf(column int) int {
	const mostBetween = 2 // Term Source REF and Term Accession Number
	for next := column + 1; column >= 0 && next < min(len(s.Keys), column+mostBetween+2); next++ {
		if strings.HasPrefix(s.Keys[next], "unit") {
			return next
		}
		if !strings.HasPrefix(s.Keys[next], "term") {
			break
		}
	}
	return -1
}

// sample describes the one in a dye's rows. Its class is made of the factor values, apart
// from one that only names the channel.
func (s sdrf) sample(rows []row) (problem.Position, experiment.Sample) {
	column := s.nameColumn(rows)
	name := strings.Join(s.values(rows, column), poolSeparator)
	file := rows[0].cell(s.Column(sdrfFileKeys...))
	sample := experiment.Sample{Name: cmp.Or(name, unpack.Stem(file)), Metadata: map[string]string{}}

	var factors []string
	for column, key := range s.Keys {
		isFactor := strings.HasPrefix(key, "factorvalue")
		if !isFactor && !strings.HasPrefix(key, "characteristics") {
			continue
		}
		value := strings.Join(s.values(rows, column), poolSeparator)
		if value == "" || s.Words.Channel(value) != "" {
			continue
		}
		sample.Metadata[s.Cells[column]] = value
		if isFactor {
			factors = append(factors, value)
		}
	}
	sample.Class = strings.Join(factors, ", ")
	return s.at(rows[0].line, column), sample
}

// nameColumn names a pool by the first step at which its sources have become one.
func (s sdrf) nameColumn(rows []row) int {
	for _, key := range []string{"samplename", "sourcename", "extractname"} {
		names := s.values(rows, s.Column(key))
		if len(names) == 1 && (key == "sourcename" || s.Words.Channel(names[0]) == "") {
			return s.Column(key)
		}
	}
	return s.Column("sourcename")
}
