package analysis

import (
	"context"
	"fmt"
	"math"
	"sync"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Storage opens what is stored of a job that has succeeded.
type Storage struct {
	Table func(ctx context.Context, name string) (table.Stored, error)

	// Measurements opens the experiment's wide table, and Design says what it holds.
	Measurements func(ctx context.Context) (table.Stored, error)
	Design       experiment.Design

	// Reserve waits until that many bytes in all may be in use. It is called by one goroutine at a time.
	Reserve func(ctx context.Context, bytes int64) error
}

// Finished is a job that has succeeded, perhaps under an earlier release that had fewer
// parameters, tables and columns. Its figures may be drawn at the same time.
type Finished struct {
	Cohort

	Method  Method
	Params  Params
	Summary map[string]any // as decoded JSON
	Storage Storage

	wide   once[*measurements]
	ratios ratioCache

	memory sync.Mutex
	inUse  int64 // bytes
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

// FDR returns the greatest q-value of a finding: the job's parameter fdr, or its default if the method has none.
func (f *Finished) FDR() float64 {
	if f.Params.Has(FDRParam) {
		return f.Params.Number(FDRParam)
	}
	return valueAs[float64](FDRParam.Default)
}

// SignificantFilter selects the rows of a table whose q-value is at most [Finished.FDR].
func (f *Finished) SignificantFilter() string {
	return fmt.Sprintf("%s<=%g", AboutQValue.Name, f.FDR())
}

// reserve waits for more memory. Whether or not it fails, the bytes count until they are released.
func (f *Finished) reserve(ctx context.Context, bytes int64) error {
	f.memory.Lock()
	defer f.memory.Unlock()
	f.inUse += bytes
	return f.Storage.Reserve(ctx, f.inUse)
}

// release lets later work on the same job use some bytes again.
func (f *Finished) release(bytes int64) {
	f.memory.Lock()
	defer f.memory.Unlock()
	f.inUse -= bytes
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
