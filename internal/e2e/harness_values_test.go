package e2e_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

// parseTSV returns each row as a map from header to cell.
func parseTSV(tb testing.TB, text string) []map[string]string {
	tb.Helper()
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	require.NoError(tb, err)
	rows := make([]map[string]string, len(records)-1)
	for i, record := range records[1:] {
		rows[i] = make(map[string]string, len(record))
		for j, header := range records[0] {
			rows[i][header] = record[j]
		}
	}
	return rows
}

func column[V any](rows []map[string]V, name string) []V {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = row[name]
	}
	return values
}

// small returns a simulation that is quick to upload and to analyse.
func small(tb testing.TB) *experiment.Experiment {
	tb.Helper()
	simulation, err := simulate.Digestion{Seed: 7, Probes: 1500, Samples: 6, Loci: 12, Missing: 0.02}.Simulate()
	require.NoError(tb, err)
	return simulation.Experiment
}

func decode[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	require.NoError(tb, json.Unmarshal([]byte(text), &value), text)
	return value
}

// eventually waits for a condition that no signal announces.
func eventually(tb testing.TB, holds func() bool, what string) {
	tb.Helper()
	require.Eventually(tb, holds, time.Minute, 5*time.Millisecond, what)
}

func problemOf(tb testing.TB, err error) *api.Problem {
	tb.Helper()
	var problem *api.Problem
	require.ErrorAs(tb, err, &problem)
	return problem
}
