package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

type params = map[string]any

func runMethod(tb testing.TB, method string, e *experiment.Experiment, given params) (analysis.Result, error) {
	tb.Helper()
	plan, err := analysis.Prepare(e.Outline(), method, given)
	require.NoError(tb, err)
	return analysis.Run(tb.Context(), plan, e, func(float64) {})
}

// succeed also holds the tables to those that the method declares.
func succeed(tb testing.TB, method string, e *experiment.Experiment, given params) analysis.Result {
	tb.Helper()
	result, err := runMethod(tb, method, e, given)
	require.NoError(tb, err)

	methods := analysis.Methods()
	declared := methods[slices.IndexFunc(methods, func(m analysis.Method) bool { return m.Name == method })].Tables
	require.Len(tb, result.Tables, len(declared))
	for i, each := range result.Tables {
		assert.Equal(tb, declared[i].Name, each.Name)
		for _, column := range each.Columns {
			assert.Equal(tb, each.Len(), column.Values.Len(), "%s.%s", each.Name, column.Name)
		}
	}
	return result
}

// asTSV returns every table by name.
func asTSV(tb testing.TB, result analysis.Result) map[string]string {
	tb.Helper()
	texts := map[string]string{}
	for _, each := range result.Tables {
		var text strings.Builder
		require.NoError(tb, each.Write(&text, table.TSV))
		texts[each.Name] = text.String()
	}
	return texts
}

func valuesOf(result analysis.Result, tableName, columnName string) table.Values {
	found := result.Tables[slices.IndexFunc(result.Tables, func(t table.Table) bool { return t.Name == tableName })]
	return found.Columns[slices.IndexFunc(found.Columns, func(c table.Column) bool { return c.Name == columnName })].Values
}

func numbers(result analysis.Result, tableName, columnName string) table.Numbers {
	return valuesOf(result, tableName, columnName).(table.Numbers)
}

func texts(result analysis.Result, tableName, columnName string) table.Texts {
	return valuesOf(result, tableName, columnName).(table.Texts)
}
