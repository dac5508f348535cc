package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// The parameters that name the classes to compare.
var (
	BaselineParam = Param{
		Name: "baseline", Type: String, Picks: PicksClass,
		Description: "The class to compare against. Required if the experiment has several classes.",
	}
	CaseParam = Param{
		Name: "case", Type: String, Picks: PicksClass,
		Description: "The class in which hyper means more methylated. With exactly two classes, it defaults to the other one.",
	}
)

// ResolveClasses checks baseline and case, and gives them the experiment's
// spelling. The direction of a comparison is never guessed.
func ResolveClasses(samples []experiment.Sample, params Params) error {
	classes := experiment.Classes(samples)
	err := errors.Join(respellClass(BaselineParam, classes, params), respellClass(CaseParam, classes, params))
	if err != nil {
		return err
	}

	baseline := params.Text(BaselineParam)
	cases := params.Text(CaseParam)
	switch {
	case baseline == "" && (len(classes) > 1 || cases != ""):
		return fmt.Errorf("baseline is required, to fix the direction of the comparison; %s", listClasses(classes))
	case baseline == "":
		return nil
	case baseline == cases:
		return fmt.Errorf("baseline and case are both %q; %s", baseline, listClasses(classes))
	case cases == "" && len(classes) > 2:
		return fmt.Errorf("case is required with more than two classes; %s", listClasses(classes))
	case cases == "" && len(classes) == 2:
		other := 1 - slices.Index(classes, baseline)
		params.Set(CaseParam, classes[other])
	}
	return nil
}

// ResolveComparison is [ResolveClasses] for a method that gives nothing without two
// classes of at least minSize samples each.
func ResolveComparison(samples []experiment.Sample, params Params, minSize int) error {
	if err := ResolveClasses(samples, params); err != nil {
		return err
	}
	cohort := ComparedCohort(samples, params)
	if min(len(cohort.Baseline), len(cohort.Cases)) < minSize {
		return fmt.Errorf("the comparison needs two classes of at least %d samples each, and the baseline class has %d and the case class %d",
			minSize, len(cohort.Baseline), len(cohort.Cases))
	}
	return nil
}

// respellClass matches a class that was given, in any letter case.
func respellClass(param Param, classes []string, params Params) error {
	if !params.Has(param) {
		return nil
	}
	given := params.Text(param)
	for _, class := range classes {
		if strings.EqualFold(class, given) {
			params.Set(param, class)
			return nil
		}
	}
	return fmt.Errorf("%s is %q, which is the class of no sample in the analysis; %s", param.Name, given, listClasses(classes))
}

func listClasses(classes []string) string {
	if len(classes) == 0 {
		return "the samples have no classes; give them some with a sample sheet or by relabelling"
	}
	return "the classes are " + strings.Join(classes, ", ")
}
