// Package probeset makes one list of probes of an upload's tables, and adds to it what the
// files of probes, islands and genes say, and the caller's lists.
package probeset

import (
	"context"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// Join puts the rows of every table in the order of the first, by probe name, and merges their
// annotation with that of the probe files.
func Join(ctx context.Context, tables, probeFiles []*parsed.Table, b *budget.Budget, report *problem.Report) (experiment.Probes, error) {
	j := joiner{first: tables[0], budget: b, report: report}
	if err := j.nameProbes(ctx, tables); err != nil {
		return experiment.Probes{}, err
	}
	j.extendFirst(tables)

	merged := newAnnotations(report)
	var scanOrder []int // The later scans line up with the first, and have no names of their own.
	for _, t := range tables {
		order := scanOrder
		if t.Probes() != nil {
			order = j.orderOf(t)
		}
		if t.Scan != nil {
			scanOrder = order
		}
		if len(report.List) > 0 {
			continue
		}
		if err := j.reorder(ctx, t, order); err != nil {
			return experiment.Probes{}, err
		}
		merged.addTable(t)
	}
	if len(report.List) > 0 {
		return experiment.Probes{}, nil
	}
	for _, file := range probeFiles {
		if err := ctx.Err(); err != nil {
			return experiment.Probes{}, err
		}
		merged.addProbeFile(file, j.names())
	}
	return merged.probes(j.names()), nil
}

type joiner struct {
	first  *parsed.Table
	budget *budget.Budget
	report *problem.Report
}

func (j joiner) names() []string {
	return j.first.Probes().Texts()
}

func (j joiner) nameProbes(ctx context.Context, tables []*parsed.Table) error {
	var latest []string
	for _, t := range tables {
		if t.Probes() == nil || slices.Equal(t.Probes().Texts(), latest) {
			continue
		}
		latest = t.Probes().Texts()
		unnamed, err := makeUnique(ctx, latest)
		if err != nil {
			return err
		}
		if unnamed > 0 {
			j.report.Warn("%s: %d rows have no probe name, and are kept as %[3]s, %[3]s#2 and so on", t.File, unnamed, unnamedProbe)
		}
	}
	return nil
}

// mayLackProbes holds for GEO's samples, whose tables often leave out the spots without a value.
func mayLackProbes(t *parsed.Table) bool {
	return t.GEO != nil && t.GEO.IsOneSample
}

// extendFirst gives the first table the probes that only later samples have. A sample that
// has mostly other probes is of another array, and is left to be refused.
func (j joiner) extendFirst(tables []*parsed.Table) {
	own := j.names()
	differs := func(t *parsed.Table) bool { return mayLackProbes(t) && !slices.Equal(t.Probes().Texts(), own) }
	if !mayLackProbes(j.first) || !slices.ContainsFunc(tables, differs) {
		return
	}
	all := slices.Clone(own)
	known := rowsByName(own)
	for _, t := range tables {
		if !differs(t) {
			continue
		}
		names := t.Probes().Texts()
		further := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, isKnown := known[name]
			return isKnown
		})
		if 2*(len(names)-len(further)) < min(len(names), len(own)) || len(all)+len(further) > j.budget.Probes {
			continue
		}
		for _, name := range further {
			known[name] = parsed.Absent
		}
		all = append(all, further...)
	}

	order := make([]int, len(all))
	for i, name := range all {
		order[i] = known[name]
	}
	j.warnOfAbsent(j.first, len(all)-len(own))
	j.first.Pick(order)
	j.first.Probes().Values = table.Texts(all)
	j.budget.NoteRows(len(all))
}

func (j joiner) warnOfAbsent(t *parsed.Table, absent int) {
	if absent > 0 {
		j.report.Warn("%s: sample %s has no row for %d of the probes, which count as missing", t.File, t.Data[0].ID.Sample, absent)
	}
}

// orderOf returns a table's row for each probe of the first, or nil if there is nothing to reorder.
func (j joiner) orderOf(t *parsed.Table) []int {
	const rule = "all tables must hold the same probes"
	names := t.Probes().Texts()
	if slices.Equal(names, j.names()) {
		return nil
	}
	unused := rowsByName(names)
	order := make([]int, len(j.names()))
	for i, name := range j.names() {
		row, isThere := unused[name]
		switch {
		case isThere:
			order[i] = row
			delete(unused, name)
		case mayLackProbes(t):
			order[i] = parsed.Absent
		default:
			j.report.Add(t.Probes().At.Problem("the table lacks probe %s, which %s has; %s", problem.Quote(name), j.first.File, rule))
			return nil
		}
	}
	for _, name := range names {
		if _, isExtra := unused[name]; isExtra {
			j.report.Add(t.Probes().At.Problem("the table has probe %s, which %s lacks; %s", problem.Quote(name), j.first.File, rule))
			return nil
		}
	}
	j.warnOfAbsent(t, len(order)-len(names))
	return order
}

func (j joiner) reorder(ctx context.Context, t *parsed.Table, order []int) error {
	if order == nil {
		return nil
	}
	if t.Probes() != nil {
		added := (len(order) - t.Probes().Values.Len()) * (len(t.Data) + len(t.Annotations) - 1)
		if err := j.budget.Keep(problem.In(t.File), budget.Use{Cells: added}); err != nil {
			return err
		}
		t.Drop(experiment.ColumnProbe)
	}
	t.Pick(order)
	return ctx.Err()
}
