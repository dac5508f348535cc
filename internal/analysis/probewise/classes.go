package probewise

import (
	"context"
	"fmt"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/analysis/twoclass"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// minUnits is the fewest independent observations that give a class a spread.
const minUnits = 2

// Classes lines up the samples of the two classes: the baseline's first, and each class's by
// name. What is drawn at random from them then does not depend on the order of the upload.
type Classes struct {
	Samples []int // indices of the cohort's samples
	Labels  twoclass.Labels
	Blocks  twoclass.Blocks // nil if the job has none

	design design.Design
}

// ResolveBlocks settles the blocks of a method that keeps its wrong labellings within them.
func ResolveBlocks(samples []experiment.Sample, params analysis.Params) error {
	d, err := analysis.ResolveDesign(samples, params)
	if err != nil {
		return err
	}
	for group, class := range d.Groups {
		if analysis.Count(d.Units, func(u design.Unit) bool { return u.Group == group }) < minUnits {
			return fmt.Errorf("the samples of class %s all have the same %s, and so count as one, where a class needs %d; "+
				"if they are independent, give blocks without it (an empty list means none)", class, d.Joined, minUnits)
		}
	}
	return nil
}

// LineUp returns the classes of a study that compares two.
func LineUp(study *analysis.Study) (Classes, error) {
	c := Classes{
		Samples: slices.Concat(experiment.ByName(study.Samples, study.Baseline), experiment.ByName(study.Samples, study.Cases)),
		Labels:  slices.Concat(make(twoclass.Labels, len(study.Baseline)), slices.Repeat(twoclass.Labels{true}, len(study.Cases))),
	}
	if len(study.Params.List(analysis.BlocksParam)) == 0 {
		return c, nil
	}

	var err error
	c.design, err = study.Design()
	if err != nil {
		return Classes{}, err
	}
	blockOf := map[string]twoclass.Block{}
	for i, unit := range c.design.Units {
		for _, sample := range unit.Samples {
			blockOf[c.design.Samples[sample].Name] = twoclass.Block{Unit: i, Stratum: unit.Stratum, Family: unit.Family}
		}
	}
	for _, sample := range c.Samples {
		c.Blocks = append(c.Blocks, blockOf[study.Samples[sample].Name])
	}
	return c, nil
}

// With returns the classes with a column for each of c.Samples.
func (c Classes) With(columns [][]float64) twoclass.Data {
	return twoclass.Data{Columns: columns, Labels: c.Labels, Blocks: c.Blocks}
}

// Ratios lines up a study's classes, and returns them with their log ratios. A sample with no
// usable spot is left out, and it is an error if that leaves a class fewer than minSize.
func Ratios(ctx context.Context, study *analysis.Study, minSize int, progress analysis.Progress) (Classes, twoclass.Data, error) {
	classes, err := LineUp(study)
	if err != nil {
		return Classes{}, twoclass.Data{}, err
	}
	ratios, err := study.Ratios(ctx, progress)
	if err != nil {
		return Classes{}, twoclass.Data{}, err
	}
	usable := analysis.Where(table.Pick(ratios, classes.Samples), analysis.HasValues)
	classes.Samples = table.Pick(classes.Samples, usable)
	classes.Labels = table.Pick(classes.Labels, usable)
	classes.Blocks = table.Pick(classes.Blocks, usable)

	baseline, cases := classes.Labels.Split()
	if min(len(baseline), len(cases)) < minSize {
		const message = "the comparison needs %d samples with usable spots in each class, and %s has %d and %s has %d; " +
			"see the quality check for arrays that failed"
		return Classes{}, twoclass.Data{}, fmt.Errorf(message, minSize, study.BaselineClass, len(baseline), study.CaseClass, len(cases))
	}
	return classes, classes.With(table.Pick(ratios, classes.Samples)), nil
}

// BlocksProse says how the blocks limit the wrong labellings, if there are any.
func (c Classes) BlocksProse() string {
	var within, together string
	if len(c.design.CrossingBlocks) > 0 {
		within = fmt.Sprintf("Labels were exchanged only among samples of the same %s.", analysis.Series(c.design.CrossingBlocks))
	}
	if c.design.Joined != "" {
		together = fmt.Sprintf("Samples of the same %s always kept one label.", c.design.Joined)
	}
	return analysis.Paragraph(within, together, analysis.LooseProse(c.design))
}
