// Package analysis lists the methods. It checks a request against a method's
// parameters and an experiment's design, runs it, and returns named tables.
//
// A new method is a package of its own, a file here that maps parameters to it
// and its results to tables, and an entry in [Methods].
package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Method describes one kind of analysis.
type Method struct {
	Name        string
	Description string
	Params      []Param
	Tables      []TableInfo

	// resolve checks what the parameters' own ranges cannot, and fills in the
	// defaults that depend on the outline, from which exclusions are already gone.
	resolve func(outline experiment.Outline, params Params) error
	run     func(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error)
}

// TableInfo describes one of a method's result tables.
type TableInfo struct {
	Name        string
	Description string
}

// Methods returns every method.
func Methods() []Method {
	return []Method{mldaMethod(), quantileMethod(), sweepMethod(), samMethod(), pamMethod(), ratioMethod(), compareMethod()}
}

func find(name string) (Method, error) {
	methods := Methods()
	names := make([]string, len(methods))
	for i, method := range methods {
		names[i] = method.Name
	}
	if i := slices.Index(names, name); i >= 0 {
		return methods[i], nil
	}
	return Method{}, fmt.Errorf("unknown method %q; the methods are %s", name, strings.Join(names, ", "))
}

// Plan is a request that has been checked. With the measurements, which never
// change, it decides the result: relabelling the experiment later does not.
type Plan struct {
	Method  string
	Params  Params
	Samples []experiment.Sample // those that are not excluded
}

// Restrict leaves an experiment with the samples and probes that the plan works on.
func (p Plan) Restrict(e *experiment.Experiment) {
	e.Samples = p.Samples
	e.DropExcludedProbes()
}

// Spots returns one array of a restricted experiment, as the plan's method sees it.
func (p Plan) Spots(e *experiment.Experiment, id experiment.ArrayID) experiment.Spots {
	return e.Spots(id, experiment.Correction(p.Params.text(backgroundParam)))
}

// Ratios returns the log ratios of each sample of a restricted experiment, likewise.
func (p Plan) Ratios(ctx context.Context, e *experiment.Experiment) ([][]float64, error) {
	return sampleRatios(ctx, e, p.Params, func() {})
}

// Prepare checks a request and resolves its defaults. The given parameters are
// decoded JSON. The error lists the faults that it found, one to a line.
func Prepare(outline experiment.Outline, methodName string, given map[string]any) (Plan, error) {
	method, err := find(methodName)
	if err != nil {
		return Plan{}, err
	}
	params, err := resolveParams(method.Params, given)
	if err != nil {
		return Plan{}, err
	}
	if outline.Samples, err = withoutExcluded(outline.Samples, params.list(excludeParam)); err != nil {
		return Plan{}, err
	}
	if err := method.resolve(outline, params); err != nil {
		return Plan{}, err
	}
	return Plan{Method: method.Name, Params: params, Samples: outline.Samples}, nil
}

// Result is what a method found.
type Result struct {
	Summary  map[string]any // fit for JSON
	Warnings []string
	Tables   []table.Table

	// Findings say what was found, the most important first, and Methods how, as a paragraph
	// for a paper. They are stored with the job, since a later release may work differently.
	Findings []string
	Methods  string

	// Params are those that the job ran with. They differ from its plan's only if the job was
	// queued by an earlier release, which had fewer.
	Params Params
}

// Run carries out a plan on the experiment that it was prepared for, which it
// may modify. Unless ctx is done, an error means that the data cannot give a
// result, and trying again is of no use.
func Run(ctx context.Context, plan Plan, e *experiment.Experiment, progress Progress) (Result, error) {
	method, err := find(plan.Method)
	if err != nil {
		return Result{}, err
	}
	plan.Restrict(e)
	result, err := method.run(ctx, e, plan.Params, progress)
	result.Warnings = slices.Concat(faultWarnings(plan.Samples), bystanderWarnings(plan.Samples, plan.Params), backgroundWarnings(e, plan.Params), result.Warnings)
	result.Params = plan.Params
	return result, err
}
