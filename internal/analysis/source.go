package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

// Source is a job as one drawing reads it. It keeps the first error, after which what it
// returns is empty, so a drawing need only call [Source.Failed] before it indexes.
type Source struct {
	*Finished

	ctx context.Context
	err error
}

// Failed reports whether anything could not be read, or there is nothing to draw.
func (s *Source) Failed() bool {
	return s.err != nil
}

func (s *Source) record(err error) {
	s.err = cmp.Or(s.err, err)
}

// Need gives the drawing up unless a condition holds.
func (s *Source) Need(condition bool, otherwise string) {
	if !condition {
		s.record(fmt.Errorf("%w: %s", ErrNothingToDraw, otherwise))
	}
}

// Study returns the measurements as the job saw them.
func (s *Source) Study() *Study {
	study, err := s.LoadStudy(s.ctx)
	if err != nil {
		s.record(err)
		return &Study{Data: &experiment.Experiment{}}
	}
	return study
}

// Ratios returns each sample's log ratios, as the job had them.
func (s *Source) Ratios() [][]float64 {
	ratios, err := s.loadRatios(s.ctx)
	s.record(err)
	return ratios
}

// Classes returns what a drawing needs to colour the samples.
func (s *Source) Classes() figure.Classes {
	classes := figure.Classes{Baseline: s.BaselineClass, Case: s.CaseClass}
	for _, sample := range s.Samples {
		classes.Samples = append(classes.Samples, sample.Name)
		classes.Of = append(classes.Of, sample.Class)
	}
	return classes
}

// Choose returns the index of a subject among names, or 0 if none was asked for.
func (s *Source) Choose(kind Subject, subject string, names []string) int {
	i := slices.Index(names, subject)
	if subject != "" && i < 0 {
		s.record(fmt.Errorf("%s %q %w in this job", kind, subject, ErrUnknown))
	}
	s.Need(len(names) > 0, "the job has no "+string(kind))
	return max(i, 0)
}

// ArrayNames names each of [Cohort.ArrayIDs].
func (s *Source) ArrayNames() []string {
	var names []string
	for _, id := range s.ArrayIDs() {
		names = append(names, id.String())
	}
	return names
}

// Read returns the rows of one of the job's tables that pass some filters.
func (s *Source) Read(name string, filters ...string) Rows {
	t, err := s.read(name, filters)
	s.record(err)
	return Rows{t}
}

func (s *Source) read(name string, filters []string) (table.Table, error) {
	stored, err := s.Storage.Table(s.ctx, name)
	if err != nil {
		return table.Table{}, err
	}
	if filters == nil {
		return stored.Load(s.ctx)
	}
	query, err := table.ParseQuery(stored.Fields, filters, "")
	if err != nil {
		return table.Table{}, err
	}
	t, _, err := stored.Page(s.ctx, query, 0, stored.Len)
	return t, err
}

// Rows is a table that has been read. A column that it lacks is nil.
type Rows struct {
	table.Table
}

// Values returns a column of a group, or of none.
func (r Rows) Values(group, name string) table.Values {
	for _, column := range r.Columns {
		if column.Name == name && column.Group == group {
			return column.Values
		}
	}
	return nil
}

// Numbers returns a column of numbers.
func (r Rows) Numbers(name string) []float64 {
	return table.Floats(r.Values("", name))
}

// Texts returns a column of text.
func (r Rows) Texts(name string) []string {
	texts, _ := r.Values("", name).(table.Texts)
	return texts
}

// RowsOf returns the row that each of some names has among all.
func RowsOf(names, all []string) []int {
	indexOf := make(map[string]int, len(names))
	for i, name := range names {
		indexOf[name] = i
	}
	rows := make([]int, len(names))
	for row, name := range all {
		if i, ok := indexOf[name]; ok {
			rows[i] = row
		}
	}
	return rows
}
