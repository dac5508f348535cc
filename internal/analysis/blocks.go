package analysis

import (
	"fmt"

	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
)

// The parameters of a study's design. A method declares those that it takes.
var (
	BlocksParam = Param{
		Name: "blocks", Type: List, Picks: PicksColumns,
		Description: "Columns of the sample sheet whose categories are allowed for. Defaults to those named batch, pair, patient, " +
			"subject or donor that put samples together. An empty list means none.",
	}
	CovariatesParam = Param{
		Name: "covariates", Type: List, Default: []any{}, Picks: PicksColumns,
		Description: "Columns of the sample sheet whose numbers are allowed for, such as age.",
	}
	FactorParam = Param{
		Name: "factor", Type: String, Picks: PicksColumn,
		Description: "A column of the sample sheet, such as class. Tests for any difference among its values, in place of baseline and case.",
	}
	TrendParam = Param{
		Name: "trend", Type: String, Picks: PicksColumn,
		Description: "A column of numbers in the sample sheet, such as age. Tests for a slope on it, in place of baseline and case.",
	}
	SampleWeightsParam = Param{
		Name: "sample_weights", Type: Boolean, Default: true, Advanced: true,
		Description: "Weigh each sample by its precision, so that noisy ones count for less.",
	}
)

// ResolveDesign checks the design of a method that takes blocks, once its classes are
// resolved. It records the blocks that were chosen, and the sheet's spelling of each column.
func ResolveDesign(samples []experiment.Sample, params Params) (design.Design, error) {
	request := designRequest(params)
	request.DefaultBlocks = !params.Has(BlocksParam)
	d, err := design.Resolve(samples, request)
	if err != nil {
		return design.Design{}, err
	}
	params.Set(BlocksParam, d.Blocks)
	if params.Has(CovariatesParam) {
		params.Set(CovariatesParam, d.Covariates)
	}
	if d.Factor != "" {
		params.Set(FactorParam, d.Factor)
	}
	if d.Trend != "" {
		params.Set(TrendParam, d.Trend)
	}
	return d, nil
}

func designRequest(params Params) design.Request {
	return design.Request{
		Baseline:   params.Text(BaselineParam),
		Case:       params.Text(CaseParam),
		Factor:     params.Text(FactorParam),
		Trend:      params.Text(TrendParam),
		Blocks:     params.List(BlocksParam),
		Covariates: params.List(CovariatesParam),
	}
}

// Design returns what [ResolveDesign] settled. If two classes are compared, its samples are
// only theirs, in the cohort's order. [Method.Run] passes its warnings and findings on.
func (s *Study) Design() (design.Design, error) {
	return design.Resolve(s.Samples, designRequest(s.Params))
}

// UnitsProse says which samples count as one, if any do.
func UnitsProse(d design.Design) string {
	if d.Joined == "" {
		return ""
	}
	return fmt.Sprintf("Samples of the same %s counted as one, which left %d independent observations.", d.Joined, len(d.Units))
}

// LooseProse says which blocks the test did not compare within, if any.
func LooseProse(d design.Design) string {
	if len(d.LooseBlocks) == 0 {
		return ""
	}
	return fmt.Sprintf("Too few samples were matched by %s to compare within it, so the test was not paired.", Series(d.LooseBlocks))
}

// ModelProse says what a linear model of the design allows for.
func ModelProse(d design.Design) string {
	var terms []string
	for _, block := range d.CrossingBlocks {
		terms = append(terms, block+" as a block")
	}
	for _, covariate := range d.Covariates {
		terms = append(terms, covariate+" as a covariate")
	}
	var allowed string
	if terms != nil {
		allowed = fmt.Sprintf("The model allowed for %s.", Series(terms))
	}
	return Paragraph(allowed, UnitsProse(d), LooseProse(d))
}
