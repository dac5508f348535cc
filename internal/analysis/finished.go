package analysis

import (
	"context"
	"math"
	"sync"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Storage opens what is stored of a job that has succeeded.
type Storage struct {
	Table      func(ctx context.Context, name string) (table.Stored, error)
	Experiment func(ctx context.Context) (*experiment.Experiment, error)
}

// Finished is a job that has succeeded, perhaps under an earlier release that had fewer
// parameters, tables and columns. Its figures may be drawn at the same time.
type Finished struct {
	Cohort

	Method  Method
	Params  Params
	Summary map[string]any // as decoded JSON
	Storage Storage

	study  once[*Study]
	ratios once[[][]float64]
}

// Finished opens a job of this method. Nothing is read from storage until it is needed.
func (m Method) Finished(plan Plan, summary map[string]any, storage Storage) *Finished {
	return &Finished{Cohort: m.Cohort(plan), Method: m, Params: plan.Params, Summary: summary, Storage: storage}
}

// Figures lists those of the method's figures that apply to the job. It reads no storage.
func (f *Finished) Figures() []Figure {
	var figures []Figure
	for _, each := range f.Method.Figures {
		if each.Applies == nil || each.Applies(f) {
			figures = append(figures, each)
		}
	}
	return figures
}

// Number returns one of the summary's numbers, or NaN.
func (f *Finished) Number(name string) float64 {
	if v, ok := f.Summary[name].(float64); ok {
		return v
	}
	return math.NaN()
}

// LoadStudy returns the measurements as the job saw them. They must not be modified.
func (f *Finished) LoadStudy(ctx context.Context) (*Study, error) {
	return f.study.get(func() (*Study, error) {
		e, err := f.Storage.Experiment(ctx)
		if err != nil {
			return nil, err
		}
		return newStudy(f.Cohort, f.Params, e), nil
	})
}

func (f *Finished) loadRatios(ctx context.Context) ([][]float64, error) {
	return f.ratios.get(func() ([][]float64, error) {
		study, err := f.LoadStudy(ctx)
		if err != nil {
			return nil, err
		}
		return study.Ratios(ctx, NoProgress)
	})
}

// once is [sync.OnceValues] for a function that is known only at the first call.
type once[T any] struct {
	done  sync.Once
	value T
	err   error
}

func (o *once[T]) get(load func() (T, error)) (T, error) {
	o.done.Do(func() { o.value, o.err = load() })
	return o.value, o.err
}
