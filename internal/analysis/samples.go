package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// The parameters that choose samples, which the methods share.
var (
	excludeParam = Param{
		Name: "exclude", Type: List, Default: []any{},
		Description: "Samples, or single arrays as sample.array, to leave out. The result equals that of an upload without them.",
	}
	baselineParam = Param{
		Name: "baseline", Type: String,
		Description: "The class to compare against. Required if the experiment has several classes.",
	}
	caseParam = Param{
		Name: "case", Type: String,
		Description: "The class in which hyper means more methylated. With exactly two classes, it defaults to the other one.",
	}
)

func withoutExcluded(samples []experiment.Sample, exclude []string) ([]experiment.Sample, error) {
	matched := make(map[string]bool, len(exclude))
	for _, name := range exclude {
		matched[name] = false
	}
	excludes := func(name string) bool {
		_, ok := matched[name]
		if ok {
			matched[name] = true
		}
		return ok
	}

	var kept []experiment.Sample
	for _, sample := range samples {
		sample.Arrays = slices.DeleteFunc(slices.Clone(sample.Arrays), func(array string) bool {
			return excludes(experiment.ArrayID{Sample: sample.Name, Array: array}.String())
		})
		if !excludes(sample.Name) && len(sample.Arrays) > 0 {
			kept = append(kept, sample)
		}
	}

	var faults []error
	for _, name := range exclude {
		if !matched[name] {
			faults = append(faults, fmt.Errorf("exclude names %q, which is neither a sample nor a sample.array of this experiment", name))
		}
	}
	if len(kept) == 0 {
		faults = append(faults, errors.New("exclude leaves no samples"))
	}
	return kept, errors.Join(faults...)
}

// resolveClasses checks baseline and case, and gives them the experiment's
// spelling. The direction of a comparison is never guessed.
func resolveClasses(samples []experiment.Sample, params Params) error {
	classes := experiment.Classes(samples)
	known := "the samples have no classes; give them some with a sample sheet or by relabelling"
	if len(classes) > 0 {
		known = "the classes are " + strings.Join(classes, ", ")
	}

	var faults []error
	others := slices.Clone(classes)
	for _, param := range []Param{baselineParam, caseParam} {
		if params[param.Name] == nil {
			continue
		}
		i := slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, params.text(param)) })
		if i < 0 {
			faults = append(faults, fmt.Errorf("%s is %q, which is the class of no sample in the analysis; %s", param.Name, params.text(param), known))
			continue
		}
		params[param.Name] = classes[i]
		others = slices.DeleteFunc(others, func(class string) bool { return class == classes[i] })
	}

	switch baseline, cases := params.text(baselineParam), params.text(caseParam); {
	case faults != nil:
		return errors.Join(faults...)
	case baseline == "" && (len(classes) > 1 || cases != ""):
		return fmt.Errorf("baseline is required, to fix the direction of the comparison; %s", known)
	case baseline != "" && baseline == cases:
		return fmt.Errorf("baseline and case are both %q; %s", baseline, known)
	case baseline != "" && cases == "" && len(others) > 1:
		return fmt.Errorf("case is required with more than two classes; %s", known)
	case baseline != "" && cases == "" && len(others) == 1:
		params[caseParam.Name] = others[0]
	}
	return nil
}

// resolveComparison is resolveClasses for a method that gives nothing without two
// classes of at least minSize samples each.
func resolveComparison(samples []experiment.Sample, params Params, minSize int) error {
	if err := resolveClasses(samples, params); err != nil {
		return err
	}
	baseline, cases := membersOf(params.text(baselineParam), samples), membersOf(params.text(caseParam), samples)
	if min(len(baseline), len(cases)) < minSize {
		return fmt.Errorf("the comparison needs two classes of at least %d samples each, and the baseline class has %d and the case class %d",
			minSize, len(baseline), len(cases))
	}
	return nil
}

// faultWarnings repeats what the quality check found, for the arrays that are not excluded.
func faultWarnings(samples []experiment.Sample) (warnings []string) {
	for _, sample := range samples {
		for _, array := range sample.Arrays {
			if fault, ok := sample.Faults[array]; ok {
				warnings = append(warnings, fault)
			}
		}
	}
	return warnings
}

// bystanderWarnings names the samples that a comparison passes over.
func bystanderWarnings(samples []experiment.Sample, params Params) []string {
	baseline, cases := params.text(baselineParam), params.text(caseParam)
	others := slices.DeleteFunc(slices.Clone(samples), func(s experiment.Sample) bool { return s.Class == baseline || s.Class == cases })
	if cases == "" || len(others) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("these samples are neither %s nor %s, and take no part in the comparison: %s", baseline, cases, strings.Join(experiment.Names(others), ", "))}
}

// membersOf returns the indices of the samples in a class.
func membersOf(class string, samples []experiment.Sample) []int {
	return where(samples, func(s experiment.Sample) bool { return class != "" && s.Class == class })
}
