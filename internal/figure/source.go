package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Job is a job that has succeeded. Its figures may be drawn at the same time.
type Job struct {
	analysis.Plan

	Summary map[string]any

	// Table opens one of its results.
	Table func(ctx context.Context, name string) (table.Stored, error)

	// Experiment loads the measurements as the job saw them. It is called at most once.
	Experiment func(ctx context.Context) (*experiment.Experiment, error)

	loading     sync.Once
	loaded      *experiment.Experiment
	loadErr     error
	normalising sync.Once
	normalised  [][]float64
	ratiosErr   error
}

// Data returns the measurements of the job's samples and probes, which must not be modified.
func (j *Job) Data(ctx context.Context) (*experiment.Experiment, error) {
	j.loading.Do(func() {
		if j.loaded, j.loadErr = j.Experiment(ctx); j.loadErr == nil {
			j.Restrict(j.loaded)
		}
	})
	return j.loaded, j.loadErr
}

// Source is a job as one drawing reads it. It keeps the first error, after which what it
// returns is empty, so a drawing need only check before it indexes.
type Source struct {
	*Job

	ctx context.Context
	err error
}

// ok records an error, and reports whether there has been none.
func (s *Source) ok(err error) bool {
	s.err = cmp.Or(s.err, err)
	return s.err == nil
}

func (s *Source) need(condition bool, reason string) bool {
	if !condition {
		s.ok(fmt.Errorf("%w: %s", ErrNothingToDraw, reason))
	}
	return s.err == nil
}

func (s *Source) data() *experiment.Experiment {
	e, err := s.Data(s.ctx)
	if !s.ok(err) {
		return &experiment.Experiment{}
	}
	return e
}

// ratios returns each sample's log ratios, as the job had them.
func (s *Source) ratios() [][]float64 {
	if e := s.data(); s.err == nil {
		s.normalising.Do(func() { s.normalised, s.ratiosErr = s.Ratios(s.ctx, e) })
		s.ok(s.ratiosErr)
	}
	return s.normalised
}

// number returns one of the summary's, or NaN.
func (s *Source) number(name string) float64 {
	if v, ok := s.Summary[name].(float64); ok {
		return v
	}
	return math.NaN()
}

func (s *Source) class(param string) string {
	name, _ := s.Params[param].(string)
	return name
}

// choose returns the index of a subject among names, or 0 for none.
func (s *Source) choose(kind, subject string, names []string) int {
	i := slices.Index(names, subject)
	if subject != "" && i < 0 {
		s.ok(fmt.Errorf("%s %q %w in this job", kind, subject, ErrUnknown))
	}
	s.need(len(names) > 0, "the job has no "+kind)
	return max(i, 0)
}

func (s *Source) arrays() (ids []experiment.ArrayID, names []string) {
	ids = experiment.Design{Samples: s.Samples}.ArrayIDs()
	for _, id := range ids {
		names = append(names, id.String())
	}
	return ids, names
}

// result is a table that has been read.
type result struct {
	table.Table
}

// read returns the rows of a table that pass some filters.
func (s *Source) read(name string, filters ...string) result {
	stored, err := s.Table(s.ctx, name)
	if !s.ok(err) {
		return result{}
	}
	var t table.Table
	if filters == nil {
		t, err = stored.Load(s.ctx)
	} else if query, queryErr := table.ParseQuery(stored.Fields, filters, ""); s.ok(queryErr) {
		t, _, err = stored.Page(s.ctx, query, 0, stored.Len)
	}
	s.ok(err)
	return result{t}
}

func (r result) values(group, name string) table.Values {
	for _, column := range r.Columns {
		if column.Name == name && column.Group == group {
			return column.Values
		}
	}
	return nil
}

func (r result) numbers(name string) []float64 {
	return table.Floats(r.values("", name))
}

func (r result) texts(name string) []string {
	texts, _ := r.values("", name).(table.Texts)
	return texts
}

// rowsOf returns the row of each of some names among all.
func rowsOf(names, all []string) []int {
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
