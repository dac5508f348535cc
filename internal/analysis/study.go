package analysis

import (
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// Cohort says which samples take part in a job, and in which class.
type Cohort struct {
	Samples []experiment.Sample

	// BaselineClass and CaseClass name the classes that are compared. Either may be empty.
	BaselineClass, CaseClass string

	// Baseline and Cases are their members, as indices of Samples.
	Baseline, Cases []int

	// Bystanders names the samples that are in neither class, whether or not they take part.
	Bystanders []string
}

// Cohort chooses the samples of a plan that take part.
func (m Method) Cohort(plan Plan) Cohort {
	return newCohort(plan.Samples, plan.Params, m.DropsBystanders)
}

// ComparedCohort returns the samples of the two classes that resolved parameters name.
func ComparedCohort(samples []experiment.Sample, params Params) Cohort {
	return newCohort(samples, params, true)
}

func newCohort(samples []experiment.Sample, params Params, dropBystanders bool) Cohort {
	c := Cohort{BaselineClass: params.Text(BaselineParam), CaseClass: params.Text(CaseParam)}
	for _, sample := range samples {
		switch {
		case c.BaselineClass != "" && sample.Class == c.BaselineClass:
			c.Baseline = append(c.Baseline, len(c.Samples))
		case c.CaseClass != "" && sample.Class == c.CaseClass:
			c.Cases = append(c.Cases, len(c.Samples))
		case c.Compares():
			c.Bystanders = append(c.Bystanders, sample.Name)
			if dropBystanders {
				continue
			}
		}
		c.Samples = append(c.Samples, sample)
	}
	return c
}

// Compares reports whether two classes were named.
func (c Cohort) Compares() bool {
	return c.CaseClass != ""
}

// ArrayIDs lists every array, in the order of the samples.
func (c Cohort) ArrayIDs() []experiment.ArrayID {
	return experiment.Design{Samples: c.Samples}.ArrayIDs()
}

// faultWarnings repeats what the quality check found, for the arrays that take part.
func (c Cohort) faultWarnings() []string {
	var warnings []string
	for _, sample := range c.Samples {
		for _, array := range sample.Arrays {
			if fault, ok := sample.Faults[array]; ok {
				warnings = append(warnings, fault)
			}
		}
	}
	return warnings
}

func (c Cohort) bystanderWarnings() []string {
	if len(c.Bystanders) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("these samples are neither %s nor %s, and take no part in the comparison: %s",
		c.BaselineClass, c.CaseClass, strings.Join(c.Bystanders, ", "))}
}

// Study is a job's view of an experiment. The method and its figures both read it, so
// they cannot disagree on the samples or on their values.
type Study struct {
	Cohort

	Params Params

	// Data has only the cohort's samples, and no excluded probes.
	Data *experiment.Experiment
}

// newStudy cuts e down to what takes part.
func newStudy(cohort Cohort, params Params, e *experiment.Experiment) *Study {
	e.Samples = slices.Clip(cohort.Samples)
	e.DropExcludedProbes()
	return &Study{Cohort: cohort, Params: params, Data: e}
}
