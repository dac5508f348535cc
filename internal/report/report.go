// Package report writes what a facility sends its customer: one HTML file about a job,
// and an archive of everything.
package report

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"dmh/internal/figure"
	"dmh/internal/parallel"
	"dmh/internal/qc"
	"dmh/internal/store"
	"dmh/internal/table"
)

// shownRows of the main table fit two printed pages.
const shownRows = 50

//go:embed report.html
var source string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"show": show, "words": words}).Parse(source))

// Report is a job with all that is shown of it.
type Report struct {
	Job        store.Job
	Experiment store.Experiment
	QC         qc.Report
	Figures    []Drawing
	Tables     []Excerpt

	// openTable is all that is kept of the results, so that a slow download holds no measurements.
	openTable func(ctx context.Context, name string) (table.Stored, error)
}

// Drawing is a figure as SVG.
type Drawing struct {
	figure.Figure

	SVG []byte
}

// URL holds the whole image. As an image, an SVG can run nothing.
func (d Drawing) URL() template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(d.SVG))
}

// Excerpt is the start of a table.
type Excerpt struct {
	Name    string
	Total   int
	Headers []string
	Rows    [][]any
}

// New checks the arrays, draws the figures and reads the top of the main tables.
func New(ctx context.Context, job store.Job, e store.Experiment, results *figure.Job) (*Report, error) {
	r := &Report{Job: job, Experiment: e, openTable: results.Table}
	data, err := results.Data(ctx)
	if err != nil {
		return nil, err
	}
	if r.QC, err = qc.Check(ctx, data); err != nil {
		return nil, err
	}

	figures := figure.Of(job.Method)
	drawings, failures := make([]Drawing, len(figures)), make([]error, len(figures))
	err = parallel.Each(ctx, len(figures), func(i int) {
		svg, err := figures[i].Draw(ctx, results, "", figure.SVG)
		if drawings[i] = (Drawing{figures[i], svg}); !errors.Is(err, figure.ErrNothingToDraw) {
			failures[i] = err
		}
	})
	r.Figures = slices.DeleteFunc(drawings, func(d Drawing) bool { return d.SVG == nil })

	for _, name := range []string{"methods", "loci", "differential", "evaluation", "rule"} {
		if job.TableRows[name] > 0 {
			failures = append(failures, r.addExcerpt(ctx, name))
		}
	}
	return r, errors.Join(append(failures, err)...)
}

func (r *Report) addExcerpt(ctx context.Context, name string) error {
	stored, err := r.openTable(ctx, name)
	if err != nil {
		return err
	}
	top, total, err := stored.Page(ctx, table.Query{}, 0, shownRows)
	excerpt := Excerpt{Name: name, Total: total, Rows: make([][]any, top.Len())}
	for _, column := range top.Columns {
		if slices.Contains([]string{"status", "objective"}, column.Name) {
			continue
		}
		excerpt.Headers = append(excerpt.Headers, column.Name)
		for row := range excerpt.Rows {
			excerpt.Rows[row] = append(excerpt.Rows[row], table.Value(column.Values, row))
		}
	}
	r.Tables = append(r.Tables, excerpt)
	return err
}

// Warnings lists the job's, which include the arrays', and the upload's.
func (r *Report) Warnings() []string {
	return slices.Concat(r.Job.Warnings, r.Experiment.Warnings)
}

// WriteHTML writes a page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	return page.Execute(w, r)
}

// words turns a column's or a parameter's name into a heading.
func words(name string) string {
	return strings.ReplaceAll(name, "_", " ")
}

// show writes a value for reading: three digits, unless it is whole.
func show(value any) string {
	switch v := value.(type) {
	case nil:
		return "–"
	case float64:
		if math.IsNaN(v) {
			return "–"
		} else if v == math.Trunc(v) || math.Abs(v) >= 1000 {
			return fmt.Sprintf("%.0f", v)
		}
		return strings.ReplaceAll(fmt.Sprintf("%.3g", v), "-", "−") // A hyphen would let the line break.
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = show(item)
		}
		return cmp.Or(strings.Join(items, ", "), "none")
	case map[string]any:
		var items []any
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, words(key)+" "+show(v[key]))
		}
		return show(items)
	}
	return fmt.Sprint(value)
}
