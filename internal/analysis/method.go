// Package analysis holds what every method shares: its descriptor, its parameters, the
// choice of samples and classes, and the preparation of log ratios.
//
// A request becomes a [Plan] when it is posted. With the measurements, the plan becomes a
// [Study], which both the method and its figures read. The method gives a [Result].
package analysis

import (
	"context"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Method describes one kind of analysis. The API, the pages, the report and the command
// line learn all that they know of a method from this.
type Method struct {
	Name        string
	Title       string
	Description string
	Params      []Param
	Tables      []TableInfo
	Figures     []Figure // the most telling first

	// Needs lets a form offer only the methods that suit an experiment. Resolve has the last word.
	Needs []Need

	// FirstLook marks the method to run on a new experiment, before any test.
	FirstLook bool

	// DropsBystanders leaves out the samples that are in neither of two compared classes.
	// Otherwise they are analysed, and only take no part in the comparison.
	DropsBystanders bool

	// FewestCompared is for a method that runs with any classes, but compares them only if each has
	// this many samples.
	FewestCompared int

	// Resolve checks what the parameters' own ranges cannot, and fills in the defaults that
	// depend on the experiment. Excluded samples are already gone from the outline.
	Resolve func(outline experiment.Outline, params Params) error

	// Analyse does the work. Unless ctx is done, an error means that the data cannot give a
	// result, and that trying again is of no use.
	Analyse func(ctx context.Context, study *Study, progress Progress) (Result, error)
}

// Need is something that an experiment must have for a method to work on it.
type Need string

// The needs.
const (
	NeedsDigestion Need = "digestion" // digested and undigested intensities
	NeedsControls  Need = "controls"
	NeedsIslands   Need = "islands"
)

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

// Plan is a request that has been checked. With the measurements, which never
// change, it decides the result: relabelling the experiment later does not.
type Plan struct {
	Method  string
	Params  Params
	Samples []experiment.Sample // those that are not excluded
}

// Prepare checks a request and resolves its defaults. The given parameters are
// decoded JSON. The error lists the faults that it found, one to a line.
func (m Method) Prepare(outline experiment.Outline, given map[string]any) (Plan, error) {
	params, err := acceptParams(m.Params, given)
	if err != nil {
		return Plan{}, err
	}
	outline.Samples, err = withoutExcluded(outline.Samples, params.List(ExcludeParam))
	if err != nil {
		return Plan{}, err
	}
	if err := m.Resolve(outline, params); err != nil {
		return Plan{}, err
	}
	return Plan{Method: m.Name, Params: params, Samples: outline.Samples}, nil
}

// Run carries out a plan on the experiment that it was prepared for, which it may modify.
func (m Method) Run(ctx context.Context, plan Plan, e *experiment.Experiment, progress Progress) (Result, error) {
	plan, err := m.upgrade(plan, e)
	if err != nil {
		return Result{}, err
	}
	study := newStudy(m.Cohort(plan), plan.Params, e)

	// These read the measurements first, so that a method can let go of them once it has its ratios.
	ofDesign, err := m.designNotes(ctx, study)
	if err != nil {
		return Result{}, err
	}
	warnings := slices.Concat(ofDesign.warnings, study.faultWarnings(), study.bystanderWarnings(), study.backgroundWarnings())
	preparation := Paragraph(study.backgroundProse(), study.exclusionProse())

	result, err := m.Analyse(ctx, study, progress)
	if err != nil {
		return Result{}, err
	}
	result.Params = plan.Params
	result.Findings = append(result.Findings, ofDesign.findings...)
	result.Methods = Paragraph(result.Methods, preparation)
	result.Warnings = append(warnings, result.Warnings...)
	return result, nil
}

// upgrade gives a plan that an earlier release queued the parameters that are new since.
func (m Method) upgrade(plan Plan, e *experiment.Experiment) (Plan, error) {
	isNew := func(param Param) bool {
		_, planned := plan.Params[param.Name]
		return !planned
	}
	if !slices.ContainsFunc(m.Params, isNew) {
		return plan, nil
	}
	params, err := acceptParams(m.Params, plan.Params)
	if err != nil {
		return Plan{}, err
	}
	outline := e.Outline()
	outline.Samples = plan.Samples
	plan.Params = params
	return plan, m.Resolve(outline, params)
}
