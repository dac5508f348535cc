// Package design works out, from the sample sheet, how a study's samples relate: which of them
// take part, what is tested, what must be allowed for, and which samples count as one.
//
// A block is a column of categories, such as batch or patient, and a covariate is a column of
// numbers. Nothing here depends on the order of the samples.
package design

import (
	"errors"
	"fmt"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/stats/linmod"
)

// Kind says what a design tests.
type Kind int

// The kinds of test.
const (
	NoTest     Kind = iota // only blocks and covariates, to be taken out
	TwoClasses             // the case class against the baseline class
	Factor                 // any difference among the values of a column
	Trend                  // a slope on a column of numbers
)

// Request is what a job asks for. It names at most one test.
type Request struct {
	Baseline, Case string // classes, as the samples spell them; a test only if both are given
	Factor         string
	Trend          string

	Blocks        []string
	DefaultBlocks bool // choose the blocks from the sheet, and ignore Blocks
	Covariates    []string
}

// Design is a request that has been checked against the samples.
type Design struct {
	// Request has the blocks that were chosen, and the sheet's spelling of every column.
	// Resolving it again gives the same design, warnings included.
	Request

	Kind    Kind
	Samples []experiment.Sample // those that take part, in the order given

	// Groups are the baseline and the case class, or the factor's values in alphabetical order.
	Groups []string

	// Each block is in one of these. The first are terms of the model. The second lie within
	// what is tested, and join samples into units. The third name individuals of whom too few
	// have samples to compare, and only join their replicates.
	CrossingBlocks, UnitBlocks, LooseBlocks []string

	// Joined is what the samples of a unit have in common, such as "patient and class". It is
	// empty if every sample is a unit.
	Joined string

	// Units are the independent observations, in the order of their names.
	Units []Unit

	// Model has a value for each unit in each term. What it tests is case − baseline, each
	// further group's difference from the first, or the slope.
	Model linmod.Model

	// Coinciding names the usual blocks that cannot be told from what is tested.
	Coinciding []string

	// Warnings belong before all others. Findings say what informs the test, unless every sample
	// does so on its own.
	Warnings, Findings []string
}

// Resolve checks a request against the samples. Its errors name the column at fault.
func Resolve(samples []experiment.Sample, request Request) (Design, error) {
	kind, err := request.kind()
	if err != nil {
		return Design{}, err
	}
	request, err = request.spelledAs(samples)
	if err != nil {
		return Design{}, err
	}
	if kind == TwoClasses {
		samples = slices.DeleteFunc(slices.Clone(samples), func(sample experiment.Sample) bool {
			return sample.Class != request.Baseline && sample.Class != request.Case
		})
	}

	s := study{samples: samples}
	s.test, err = readTest(samples, kind, request)
	if err != nil {
		return Design{}, err
	}
	if err := s.readCovariates(request.Covariates); err != nil {
		return Design{}, err
	}
	if request.DefaultBlocks {
		request.Blocks = s.defaultBlocks()
		request.DefaultBlocks = false
	}
	if err := s.readBlocks(request.Blocks); err != nil {
		return Design{}, err
	}

	d := Design{Request: request, Kind: kind, Samples: samples, Groups: s.test.groups, Units: s.units()}
	d.Model, err = s.model(d.Units)
	if err != nil {
		return Design{}, err
	}
	s.describe(&d)
	return d, nil
}

func (r Request) kind() (Kind, error) {
	namesClass := r.Baseline != "" || r.Case != ""
	switch {
	case r.Factor != "" && r.Trend != "":
		return NoTest, fmt.Errorf("factor (%s) and trend (%s) are different tests; give one of them", r.Factor, r.Trend)
	case namesClass && (r.Factor != "" || r.Trend != ""):
		return NoTest, errors.New("baseline and case compare two classes, and factor and trend are other tests; give one test")
	case r.Factor != "":
		return Factor, nil
	case r.Trend != "":
		return Trend, nil
	case r.Baseline != "" && r.Case != "":
		return TwoClasses, nil
	}
	return NoTest, nil
}

// spelledAs gives each column of the request the sheet's spelling, and refuses one that the
// sheet lacks or that is named twice.
func (r Request) spelledAs(samples []experiment.Sample) (Request, error) {
	columns := Columns(samples)
	usedBy := map[string]string{}
	if r.Baseline != "" && r.Case != "" {
		usedBy[ClassColumn] = "baseline and case"
	}
	var faults []error
	spell := func(parameter string, names ...string) []string {
		spelled := make([]string, len(names))
		for i, name := range names {
			column, err := findColumn(columns, parameter, name)
			if err != nil {
				faults = append(faults, err)
				continue
			}
			if earlier, isUsed := usedBy[column]; isUsed {
				faults = append(faults, fmt.Errorf("the column %q is used twice, by %s and by %s; use it once", column, earlier, parameter))
			}
			usedBy[column] = parameter
			spelled[i] = column
		}
		return spelled
	}

	if r.Factor != "" {
		r.Factor = spell("factor", r.Factor)[0]
	}
	if r.Trend != "" {
		r.Trend = spell("trend", r.Trend)[0]
	}
	if !r.DefaultBlocks {
		r.Blocks = spell("blocks", r.Blocks...)
	}
	r.Covariates = spell("covariates", r.Covariates...)
	return r, errors.Join(faults...)
}

// study holds the columns of the sheet that are in use, with a value for each sample.
type study struct {
	samples    []experiment.Sample
	test       test
	blocks     []block
	covariates []numbers
}

func (s *study) readCovariates(names []string) error {
	var faults []error
	for _, name := range names {
		covariate, err := readNumbers(s.samples, name)
		s.covariates = append(s.covariates, covariate)
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// DF returns the residual degrees of freedom of a feature without missing values.
func (d Design) DF() int {
	return len(d.Units) - 1 - len(d.Model.Adjusted) - len(d.Model.Tested)
}
