package overview

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

const (
	ratiosName       = "ratios"
	componentsName   = "components"
	correlationsName = "correlations"
	associationsName = "associations"

	// sharesKey is where the summary has the components' shares of the variance.
	sharesKey = "variance_shares"

	// shownComponents is as many as the report's table has room for.
	shownComponents = 4
)

var aboutSample = analysis.Explain("sample", "The sample's name.")

var tableInfo = []analysis.TableInfo{{
	Name: ratiosName, Description: "Each probe's normalised log2 ratio in each sample: the matrix to take into Bioconductor, or to deposit.",
	Columns: analysis.AboutProbes(
		analysis.Explain(analysis.SamplesGroup, "The sample's log2 ratio, averaged over its arrays. Higher is more methylated."),
	),
}, {
	Name: componentsName, Description: "Each sample's first principal components. The summary has their shares of the variance.", Main: true,
	Columns: aboutComponents(),
}, {
	Name: correlationsName, Description: "The correlations between all samples, in the order of their clustering.",
	Columns: []analysis.ColumnInfo{
		aboutSample,
		analysis.Explain(analysis.SamplesGroup, "Pearson's correlation with this sample, over the probes that both have a value for."),
	},
}, {
	Name: associationsName, Description: "How far each column of the sample sheet explains each component, the strongest first.",
	Main: true, Significant: true,
	Columns: []analysis.ColumnInfo{
		analysis.Explain("column", "The column of the sample sheet."),
		analysis.Explain("type", "Whether it was read as numbers, with a straight line, or as categories, with a mean for each."),
		analysis.Explain("component", "The principal component."),
		analysis.Explain("variance_explained", "The share of the component's variance that the column accounts for."),
		analysis.Explain("p_value", "The chance of so large a share if the two were unrelated."),
		analysis.Explain("q_value", "The share of false associations to expect in a list that ends with this one."),
	},
}}

func aboutComponents() []analysis.ColumnInfo {
	columns := []analysis.ColumnInfo{aboutSample, analysis.Explain("class", "The sample's class.")}
	for component := range maxComponents {
		about := analysis.Explain(componentName(component), fmt.Sprintf("The sample's place along principal component %d.", component+1))
		about.Technical = component >= shownComponents
		columns = append(columns, about)
	}
	return columns
}

func componentName(component int) string {
	return fmt.Sprint("pc", component+1)
}

func ratiosTable(study *analysis.Study, ratios [][]float64) table.Table {
	columns := study.Data.Probes.Columns()
	for i, sample := range study.Samples {
		columns = append(columns, table.Column{Name: sample.Name, Group: analysis.SamplesGroup, Values: table.Numbers(ratios[i])})
	}
	return table.Table{Name: ratiosName, Columns: columns}
}

func (o outcome) componentsTable() table.Table {
	columns := []table.Column{
		{Name: "sample", Values: table.Texts(experiment.Names(o.samples))},
		table.Of("class", o.samples, func(sample experiment.Sample) string { return sample.Class }),
	}
	for component, scores := range o.components.scores {
		columns = append(columns, table.Column{Name: componentName(component), Values: table.Numbers(scores)})
	}
	return table.Table{Name: componentsName, Columns: columns}
}

func (o outcome) correlationsTable() table.Table {
	names := table.Pick(experiment.Names(o.samples), o.clustered)
	columns := []table.Column{{Name: "sample", Values: table.Texts(names)}}
	for i, sample := range o.clustered {
		values := table.Pick(o.correlations[sample], o.clustered)
		columns = append(columns, table.Column{Name: names[i], Group: analysis.SamplesGroup, Values: table.Numbers(values)})
	}
	return table.Table{Name: correlationsName, Columns: columns}
}

func (o outcome) associationsTable() table.Table {
	return table.Table{Name: associationsName, Columns: []table.Column{
		table.Of("column", o.associations, func(a association) string { return a.column.name }),
		table.Of("type", o.associations, func(a association) string {
			if a.column.numbers != nil {
				return "numbers"
			}
			return "categories"
		}),
		table.Of("component", o.associations, func(a association) string { return componentName(a.component) }),
		table.Of("variance_explained", o.associations, func(a association) float64 { return a.share }),
		table.Of("p_value", o.associations, func(a association) float64 { return a.p }),
		table.Of("q_value", o.associations, func(a association) float64 { return a.q }),
	}}
}
