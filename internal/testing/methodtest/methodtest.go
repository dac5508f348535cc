// Package methodtest runs methods in tests, without a server or a database.
package methodtest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods"
	"dmh/internal/table"
)

// Params are a request's parameters, as decoded JSON.
type Params = map[string]any

// Run prepares a job, which must be accepted, and runs it.
func Run(tb testing.TB, method string, e *experiment.Experiment, given Params) (analysis.Result, error) {
	tb.Helper()
	plan, err := methods.Prepare(e.Outline(), method, given)
	require.NoError(tb, err)
	own := *e // A method may let go of its experiment's arrays.
	return methods.Run(tb.Context(), plan, &own, analysis.NoProgress)
}

// Succeed runs a job that must succeed, and holds its result to the method's descriptor.
func Succeed(tb testing.TB, method string, e *experiment.Experiment, given Params) analysis.Result {
	tb.Helper()
	result, err := Run(tb, method, e, given)
	require.NoError(tb, err)
	assert.NotEmpty(tb, result.Findings)
	assert.NotEmpty(tb, result.Methods)

	descriptor, err := methods.Find(method)
	require.NoError(tb, err)
	require.Len(tb, result.Tables, len(descriptor.Tables))
	for i, each := range result.Tables {
		checkTable(tb, descriptor.Tables[i], each)
	}
	return result
}

func checkTable(tb testing.TB, declared analysis.TableInfo, t table.Table) {
	tb.Helper()
	assert.Equal(tb, declared.Name, t.Name)
	for _, column := range t.Columns {
		assert.Equal(tb, t.Len(), column.Values.Len(), "%s.%s", t.Name, column.Name)
		name := cmp.Or(column.Group, column.Name)
		isExplained := slices.ContainsFunc(declared.Columns, func(c analysis.ColumnInfo) bool { return c.Name == name })
		assert.True(tb, isExplained, "the descriptor does not explain %s.%s", t.Name, name)
	}
}

// AsTSV returns every table by name.
func AsTSV(tb testing.TB, result analysis.Result) map[string]string {
	tb.Helper()
	texts := map[string]string{}
	for _, each := range result.Tables {
		var text strings.Builder
		require.NoError(tb, each.Write(&text, table.TSV))
		texts[each.Name] = text.String()
	}
	return texts
}

// Values returns a column, and panics if the result has none of that name.
func Values(result analysis.Result, tableName, columnName string) table.Values {
	i := slices.IndexFunc(result.Tables, func(t table.Table) bool { return t.Name == tableName })
	columns := result.Tables[i].Columns
	k := slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == columnName })
	return columns[k].Values
}

// Numbers is [Values] for a column of numbers.
func Numbers(result analysis.Result, tableName, columnName string) table.Numbers {
	return table.Floats(Values(result, tableName, columnName))
}

// Texts is [Values] for a column of text.
func Texts(result analysis.Result, tableName, columnName string) table.Texts {
	return Values(result, tableName, columnName).(table.Texts)
}
