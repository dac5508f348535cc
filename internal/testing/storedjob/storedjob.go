// Package storedjob stands in for the database in tests of figures and reports.
package storedjob

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Job is a finished job in memory, which counts what its readers cost.
type Job struct {
	*analysis.Finished

	TableRows map[string]int

	MeasurementBytes atomic.Int64 // read of the experiment
	PeakBytes        int64        // the most memory that was reserved
}

// New stores a result of a method on an experiment, in which all its samples were planned.
func New(tb testing.TB, method analysis.Method, e *experiment.Experiment, result analysis.Result) *Job {
	tb.Helper()
	job := &Job{TableRows: map[string]int{}}
	tables := map[string]table.Stored{}
	for _, t := range result.Tables {
		tables[t.Name] = Table(t, new(atomic.Int64))
		job.TableRows[t.Name] = t.Len()
	}
	wide := Table(e.Wide(), &job.MeasurementBytes)
	storage := analysis.Storage{
		Table: func(_ context.Context, name string) (table.Stored, error) {
			stored, ok := tables[name]
			if !ok {
				return table.Stored{}, fmt.Errorf("the job has no table %s", name)
			}
			return stored, nil
		},
		Measurements: func(context.Context) (table.Stored, error) { return wide, nil },
		Design:       e.Design,
		Reserve: func(_ context.Context, bytes int64) error {
			job.PeakBytes = max(job.PeakBytes, bytes)
			return nil
		},
	}
	plan := analysis.Plan{Method: method.Name, Params: throughJSON(tb, result.Params), Samples: e.Samples}
	job.Finished = method.Finished(plan, throughJSON(tb, result.Summary), storage)
	return job
}

func throughJSON(tb testing.TB, values map[string]any) map[string]any {
	tb.Helper()
	text, err := json.Marshal(values)
	require.NoError(tb, err)
	var decoded map[string]any
	require.NoError(tb, json.Unmarshal(text, &decoded))
	return decoded
}

// Table keeps a table's encoded columns in memory, and adds up the bytes read.
func Table(t table.Table, bytesRead *atomic.Int64) table.Stored {
	t = t.Narrowed()
	encoded := make([][]byte, len(t.Columns))
	for i, column := range t.Columns {
		encoded[i] = table.AppendEncoded(nil, column.Values)
	}
	read := func(_ context.Context, ranges []table.Range, visit func(int, []byte)) error {
		for i, r := range slices.Backward(ranges) { // Storage promises no order.
			data := encoded[r.Column][r.Offset:]
			data = data[:min(len(data), r.Length)]
			bytesRead.Add(int64(len(data)))
			visit(i, data)
		}
		return nil
	}
	return table.Stored{Name: t.Name, Fields: t.Fields(), Len: t.Len(), Read: read}
}
