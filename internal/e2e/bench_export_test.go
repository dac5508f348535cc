package e2e_test

import (
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/server"
	"dmh/internal/simulate"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
	"dmh/internal/testing/reference"
)

// fetch copies the body of a request that must succeed.
func (h *harness) fetch(path string, to io.Writer) {
	h.tb.Helper()
	request, err := http.NewRequestWithContext(h.tb.Context(), http.MethodGet, h.url+path, nil)
	require.NoError(h.tb, err)
	request.Header.Set("Authorization", "Bearer "+h.key)
	response, err := h.http.Do(request)
	require.NoError(h.tb, err)
	defer response.Body.Close()
	require.Equal(h.tb, http.StatusOK, response.StatusCode)
	_, err = io.Copy(to, response.Body)
	require.NoError(h.tb, err)
}

// besideFwrite times saving a download to a new file, and reports as "x-fwrite" how many times
// longer that takes than data.table needs to save the same table from its memory.
func (h *harness) besideFwrite(b *testing.B, url string, target float64) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "table.tsv")
	save := func() {
		require.NoError(b, os.RemoveAll(path))
		file, err := os.Create(path)
		require.NoError(b, err)
		h.fetch(url, file)
		require.NoError(b, file.Close())
	}
	save()
	fwrite := reference.TimeR(b, "write_table", path)
	ours := reference.Against(b, 0, save)
	if fwrite > 0 {
		b.ReportMetric(fwrite.Seconds(), "R-s")
		b.ReportMetric(float64(ours)/float64(fwrite), "x-fwrite")
	}
	reference.Target(b, "x-fwrite", target)
}

// BenchmarkDownloadData times 244,000 × 80 intensities with one decimal.
func BenchmarkDownloadData(b *testing.B) {
	e := fullSize(b)
	random := rand.New(rand.NewPCG(1, 1))
	for _, array := range e.Arrays {
		for _, values := range array.Values {
			for i, v := range values {
				values[i] = (10*v + float64(random.IntN(10))) / 10
			}
		}
	}
	h := start(b)
	h.besideFwrite(b, "/v1/experiments/"+h.store(e).ID.String()+"/data", 1)
}

// BenchmarkEffects times the largest result of a 244K study: over a million rows, with every digit.
func BenchmarkEffects(b *testing.B) {
	simulation, err := simulate.Islands{Seed: 4, Islands: 27_800, Samples: 40, Hyper: 0.05}.Simulate()
	require.NoError(b, err)
	h := start(b)
	effects := h.run(h.store(simulation.Experiment), "quantile", nil).Tables["effects"].URL

	b.Run("tsv", func(b *testing.B) { h.besideFwrite(b, effects+"?format=tsv", 2) })
	for _, query := range [][2]string{
		{"sorted_tsv", "?format=tsv&sort=p_value"},
		{"page", "?offset=500000&limit=100"},
		{"sorted_page", "?sort=p_value&limit=100"},
		{"one_island", "?filter=island=cgi00007"},
		{"search", "?search=cgi0007&limit=100"},
	} {
		b.Run(query[0], func(b *testing.B) {
			reference.Against(b, 0, func() { h.fetch(effects+query[1], io.Discard) })
		})
	}
}

// BenchmarkStoreTenTimesTheIslands times only the storing of an upload, at two sizes in turn.
func BenchmarkStoreTenTimesTheIslands(b *testing.B) {
	db := pgtest.Store(b)
	scope := store.Scope{Store: db, ProjectID: store.DefaultProject, Quota: server.DefaultLimits().Quota}
	storing := func(islands int) func() time.Duration {
		simulation, err := simulate.Islands{Seed: 4, Islands: islands, Samples: 40}.Simulate()
		require.NoError(b, err)
		data := simulation.Experiment
		description := store.Experiment{Name: "x", Outline: data.Outline(), Files: []experiment.File{}}
		return func() time.Duration {
			started := time.Now()
			_, err := scope.CreateExperiment(b.Context(), description, data, nil)
			require.NoError(b, err)
			return time.Since(started)
		}
	}
	storeUsual := storing(27_800)
	storeTenfold := storing(278_000)

	var usual, tenfold time.Duration
	for b.Loop() {
		usual += storeUsual()
		tenfold += storeTenfold()
	}
	b.ReportMetric(usual.Seconds()*1000/float64(b.N), "usual-ms")
	b.ReportMetric(float64(tenfold)/float64(usual), "x-time")
	reference.Target(b, "x-time", 11)
}
