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

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/parallel"
	"dmh/internal/qc"
	"dmh/internal/table"
)

// shownRows of the main table fit two printed pages.
const shownRows = 50

//go:embed report.html
var source string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"show": show, "words": words}).Parse(source))

// Report is a job with all that is shown of it.
type Report struct {
	Job

	Method  analysis.Method
	Samples []experiment.Sample
	Params  analysis.Params
	Summary map[string]any
	QC      qc.Report
	Figures []Drawing
	Tables  []Excerpt

	// openTable is all that is kept of the results, so that a slow download holds no measurements.
	openTable func(ctx context.Context, name string) (table.Stored, error)
}

// Drawing is a figure as SVG.
type Drawing struct {
	analysis.Figure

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
func New(ctx context.Context, job Job, results *analysis.Finished) (*Report, error) {
	r := &Report{
		Job:       job,
		Method:    results.Method,
		Samples:   results.Samples,
		Params:    results.Params,
		Summary:   results.Summary,
		openTable: results.Storage.Table,
	}
	study, err := results.LoadStudy(ctx)
	if err != nil {
		return nil, err
	}
	r.QC, err = qc.Check(ctx, study.Data)
	if err != nil {
		return nil, err
	}
	r.Figures, err = drawAll(ctx, results)
	if err != nil {
		return nil, err
	}
	for _, info := range results.Method.Tables {
		if !info.Main || job.TableRows[info.Name] == 0 {
			continue
		}
		if err := r.addExcerpt(ctx, info); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// drawAll leaves out the figures that have nothing to show.
func drawAll(ctx context.Context, results *analysis.Finished) ([]Drawing, error) {
	figures := results.Figures()
	drawings := make([]Drawing, len(figures))
	failures := make([]error, len(figures))
	err := parallel.Each(ctx, len(figures), func(i int) {
		svg, err := figures[i].Render(ctx, results, "", figure.SVG)
		drawings[i] = Drawing{Figure: figures[i], SVG: svg}
		if !errors.Is(err, analysis.ErrNothingToDraw) {
			failures[i] = err
		}
	})
	drawings = slices.DeleteFunc(drawings, func(d Drawing) bool { return d.SVG == nil })
	return drawings, errors.Join(append(failures, err)...)
}

func (r *Report) addExcerpt(ctx context.Context, info analysis.TableInfo) error {
	stored, err := r.openTable(ctx, info.Name)
	if err != nil {
		return err
	}
	top, total, err := stored.Page(ctx, table.Query{}, 0, shownRows)
	excerpt := Excerpt{Name: info.Name, Total: total, Rows: make([][]any, top.Len())}
	for _, column := range top.Columns {
		if slices.ContainsFunc(info.Columns, func(c analysis.ColumnInfo) bool { return c.Name == column.Name && c.Technical }) {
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
