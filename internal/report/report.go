// Package report writes what a facility sends its customer: one HTML file about a job,
// and an archive of everything. It knows a method only by its descriptor.
package report

import (
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/parallel"
)

//go:embed report.html
var source string

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"hundredths": hundredths,
	"percent":    percent,
}).Parse(source))

// Report is a job with all that is shown of it. It holds no measurements.
type Report struct {
	Job

	Method  analysis.Method
	Samples []experiment.Sample
	Params  []Fact
	Summary []Fact
	Tables  []Excerpt
	Figures []Drawing
	Quality Quality
}

// Drawing is a figure as SVG.
type Drawing struct {
	analysis.Figure

	Number int // from 1
	SVG    []byte
}

// Source is an attribute that holds the whole image. As an image, an SVG can run nothing. Base 64
// needs no escaping, which would be slow on so much text.
func (d Drawing) Source() template.HTMLAttr {
	return template.HTMLAttr(`src="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString(d.SVG) + `"`)
}

// New draws the figures, describes the arrays and reads the top of the main tables, on all cores.
func New(ctx context.Context, job Job, results *analysis.Finished) (*Report, error) {
	r := &Report{
		Job:     job,
		Method:  results.Method,
		Samples: results.Samples,
		Params:  parameterFacts(results.Params),
		Summary: summaryFacts(results.Summary),
	}
	r.Warnings = withoutRepeats(job.Warnings)

	figures := results.Figures()
	r.Figures = make([]Drawing, len(figures))
	var steps []func(context.Context) error
	for i, each := range figures {
		steps = append(steps, func(ctx context.Context) (err error) {
			r.Figures[i], err = draw(ctx, each, results)
			return err
		})
	}
	steps = append(steps, func(ctx context.Context) (err error) {
		r.Quality, err = describeArrays(ctx, results)
		return err
	}, func(ctx context.Context) (err error) {
		r.Tables, err = readExcerpts(ctx, job, results)
		return err
	})
	if err := together(ctx, steps...); err != nil {
		return nil, err
	}

	r.Figures = slices.DeleteFunc(r.Figures, func(d Drawing) bool { return d.SVG == nil })
	for i := range r.Figures {
		r.Figures[i].Number = i + 1
	}
	return r, nil
}

// draw returns no SVG for a figure that has nothing to show.
func draw(ctx context.Context, f analysis.Figure, results *analysis.Finished) (Drawing, error) {
	svg, err := f.Render(ctx, results, "", figure.SVG)
	if errors.Is(err, analysis.ErrNothingToDraw) {
		return Drawing{}, nil
	}
	return Drawing{Figure: f, SVG: svg}, err
}

// together runs steps at the same time, as far as there are cores. The first to fail stops the rest.
func together(ctx context.Context, steps ...func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	_ = parallel.Each(ctx, len(steps), func(i int) { // Its only error is the context's.
		if err := steps[i](ctx); err != nil {
			stop(err)
		}
	})
	return context.Cause(ctx)
}

func withoutRepeats(texts []string) []string {
	var distinct []string
	for _, text := range texts {
		if !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return distinct
}

// Bytes estimates the memory that it takes to hold the report and to write it.
func (r *Report) Bytes() int64 {
	const copies = 4 // as SVG, and a few times over in base 64
	var bytes int64
	for _, drawing := range r.Figures {
		bytes += copies * int64(len(drawing.SVG))
	}
	return bytes
}

// WriteHTML writes a page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	return page.Execute(w, r)
}
