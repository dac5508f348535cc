package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"dmh/internal/figure"
)

// Figure is one kind of drawing of a method's results.
type Figure struct {
	Name    string
	Title   string
	Caption string // what it shows, in words that could stand in a paper

	// Subject is what the figure shows one of. It is empty for a figure of the whole job.
	Subject Subject

	// Applies reports whether a job has anything for it to show. If nil, every job has.
	Applies func(job *Finished) bool

	// Draw returns its panels, in reading order. An empty subject stands for the best locus, or
	// for the sample that was warned of. If the source has failed, what it returns is not used.
	Draw func(s *Source, subject string) []figure.Panel
}

// Subject is a kind of thing that a figure can show one of.
type Subject string

// The subjects.
const (
	OfSample Subject = "sample"
	OfArray  Subject = "array"
	OfProbe  Subject = "probe"
	OfIsland Subject = "island"
	OfColumn Subject = "column" // of the sample sheet
)

var (
	// ErrUnknown reports a figure or a subject that the job does not have.
	ErrUnknown = errors.New("not found")

	// ErrNothingToDraw reports a job whose results leave a figure empty.
	ErrNothingToDraw = errors.New("there is nothing to draw")
)

// Figure returns one of the method's figures.
func (m Method) Figure(name string) (Figure, error) {
	var names []string
	for _, f := range m.Figures {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Figure{}, fmt.Errorf("figure %q %w; those of method %s are %s", name, ErrUnknown, m.Name, strings.Join(names, ", "))
}

// Render returns the figure's file. It reserves memory as it finds what it needs.
func (f Figure) Render(ctx context.Context, job *Finished, subject string, format figure.Format) ([]byte, error) {
	source := &Source{Finished: job, ctx: ctx}
	defer func() { job.release(source.taken) }()
	panels := f.Draw(source, subject)
	if !source.Failed() {
		source.take(figure.RenderBytes(panels, format))
	}
	if source.Failed() {
		return nil, source.err
	}
	return figure.Render(panels, format)
}
