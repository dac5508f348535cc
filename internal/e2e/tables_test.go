package e2e_test

import (
	"io"
	"math"
	"mime"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/service"
	"dmh/internal/simulate"
)

// placedJob runs MLDA on probes of which every tenth has no coordinates.
func placedJob(h *harness, name string) *api.Job {
	h.tb.Helper()
	e := small(h.tb)
	for row := range e.Probes.Names {
		start := float64(1_000_000 - 100*row)
		if row%10 == 0 {
			start = math.NaN()
		}
		e.Probes.Chrom = append(e.Probes.Chrom, "chr"+strconv.Itoa(1+row%12))
		e.Probes.Start = append(e.Probes.Start, start)
		e.Probes.End = append(e.Probes.End, start+59)
	}
	return h.mlda(h.uploadWith(api.CreateExperimentParams{Name: &name}, h.parts(e)...), params{"baseline": "sensitive"})
}

// classMeansByEnd gives the mean of a class's values in each row that has coordinates, by the row's end.
func classMeansByEnd(rows []map[string]any, samples []experiment.Sample, class string) map[string]float64 {
	means := map[string]float64{}
	for _, row := range rows {
		var values []float64
		for _, sample := range samples {
			value, isPresent := row["samples"].(map[string]any)[sample.Name].(float64)
			if isPresent && sample.Class == class {
				values = append(values, value)
			}
		}
		end, isPlaced := row["end"].(float64)
		for _, value := range values {
			if isPlaced {
				means[strconv.Itoa(int(end))] += value / float64(len(values))
			}
		}
	}
	return means
}

func TestTracksSearchAndFileNames(t *testing.T) {
	h := start(t)
	job := placedJob(h, `../Eierstöcke "2"; x.exe`)
	scores := job.Tables["scores"].URL
	rows := h.rows(job, "scores")
	samples := small(t).Samples

	t.Run("a class's bedGraph has its samples' mean", func(t *testing.T) {
		want := classMeansByEnd(rows, samples, "sensitive")
		r := h.send(http.MethodGet, scores+"?format=bedgraph&class=Sensitive", "")
		require.Equal(t, http.StatusOK, r.status, r.body)
		assert.Equal(t, strconv.Itoa(len(rows)-len(want)), r.header.Get("X-Rows-Left-Out"))
		got := map[string]float64{}
		for _, line := range strings.Split(strings.TrimSpace(r.body), "\n")[2:] {
			fields := strings.Split(line, "\t")
			got[fields[2]] = decode[float64](t, fields[3])
		}
		require.NotEmpty(t, got)
		assert.InDeltaMapValues(t, want, got, 1e-12)
	})

	t.Run("bedtools reads the tracks", func(t *testing.T) {
		if _, err := exec.LookPath("bedtools"); err != nil {
			t.Skip(err)
		}
		ratios := h.run(&api.Experiment{ID: job.ExperimentID}, "overview", nil).Tables["ratios"].URL
		for url, command := range map[string]string{
			job.Tables["loci"].URL + "?format=bed":                "sort",
			scores + "?format=bedgraph&sample=" + samples[0].Name: "merge", // which refuses unsorted rows
			ratios + "?format=bedgraph&class=sensitive":           "merge",
		} {
			track := h.get(url)
			bedtools := exec.CommandContext(t.Context(), "bedtools", command, "-i", "stdin")
			bedtools.Stdin = strings.NewReader(track)
			output, err := bedtools.CombinedOutput()
			require.NoError(t, err, string(output))
			assert.Equal(t, strings.Count("\n"+track, "\nchr"), strings.Count(string(output), "\n"))
			assert.NotEmpty(t, output)
		}
	})

	t.Run("a track that cannot be made is explained", func(t *testing.T) {
		for url, want := range map[string]string{
			scores + "?format=bedgraph":                           "either sample or class",
			scores + "?format=bedgraph&sample=a&class=b":          "either sample or class",
			scores + "?format=bedgraph&sample=nobody":             "its samples are",
			scores + "?format=bedgraph&class=none":                "sensitive",
			scores + "?format=tsv&class=sensitive":                "only with format=bedgraph",
			job.Tables["models"].URL + "?format=bedgraph&class=a": "a column for each sample",
			job.Tables["models"].URL + "?format=bed":              "chrom and start",
		} {
			r := h.send(http.MethodGet, url, "")
			assert.Contains(t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity}, r.status, url)
			assert.Contains(t, r.body, want, url)
		}
	})

	t.Run("an export has the rows of the page", func(t *testing.T) {
		const query = "?search=CHR11&filter=start>0&sort=start"
		page := decode[api.TablePage](t, h.get(scores+query))
		require.NotEmpty(t, page.Items)
		assert.Subset(t, []any{"chr11"}, column(page.Items, "chrom"))
		assert.Contains(t, page.Columns, api.TableColumn{Name: "samples." + samples[0].Name, Type: api.TableColumnTypeNumber})
		exported := parseTSV(t, h.get(scores+query+"&format=tsv"))
		require.Len(t, exported, page.Total)
		for i, row := range exported {
			assert.Equal(t, page.Items[i]["probe"], row["probe"])
		}
	})

	t.Run("a download is named after its experiment and job", func(t *testing.T) {
		_, file, err := mime.ParseMediaType(h.send(http.MethodGet, scores+"?format=csv", "").header.Get("Content-Disposition"))
		require.NoError(t, err)
		assert.Equal(t, "Eierstöcke-2-x-exe_mlda_"+job.ID.String()[28:]+"_scores.csv", file["filename"])
	})
}

// startReading asks for a response, and leaves its body unread until the test ends.
func (h *harness) startReading(path string) *http.Response {
	h.tb.Helper()
	request, err := http.NewRequestWithContext(h.tb.Context(), http.MethodGet, h.url+path, nil)
	require.NoError(h.tb, err)
	request.Header.Set("Authorization", "Bearer "+h.key)
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // The harness's client would read it.
	response, err := client.Do(request)
	require.NoError(h.tb, err)
	h.tb.Cleanup(func() { response.Body.Close() })
	return response
}

func TestReadersThatStallStayWithinTheMemory(t *testing.T) {
	const budget = 300 << 20
	h := start(t, func(c *service.Config) {
		c.MemoryBytes = budget
		c.Limits.MemoryWait = 100 * time.Millisecond
	})
	simulation, err := simulate.Islands{Seed: 1, Islands: 4000, Samples: 40}.Simulate()
	require.NoError(t, err)
	effects := h.run(h.store(simulation.Experiment), "quantile", nil).Tables["effects"]

	// Each of these takes about a quarter of the budget while it is sorted.
	var sorted *http.Response
	for range 6 {
		sorted = h.startReading(effects.URL + "?format=tsv&sort=p_value") //nolint:bodyclose // The test's cleanup closes it.
		require.Equal(t, http.StatusOK, sorted.StatusCode)
	}
	text, err := io.ReadAll(sorted.Body)
	require.NoError(t, err)
	assert.Equal(t, effects.Rows+1, strings.Count(string(text), "\n"))

	status := http.StatusOK
	for readers := 0; readers < 100 && status == http.StatusOK; readers++ {
		status = h.startReading(effects.URL + "?limit=100000").StatusCode //nolint:bodyclose // As above.
	}
	assert.Equal(t, http.StatusServiceUnavailable, status)
	h.get(effects.URL + "?limit=100")
	_, other := h.newProject("other")
	other.mlda(other.store(small(t)), params{"baseline": "sensitive"})
}

func TestABedGraphsSampleIsNamedInAnyLetterCase(t *testing.T) {
	h := start(t)
	const ratios = "probe_id\tchrom\tstart\tend\tLiver\tskin\tSKIN\n" +
		"p1\tchr1\t100\t159\t0.5\t1.5\t-1\n" +
		"p2\tchr1\t300\t359\t-0.25\t0.75\t2\n" +
		"p3\tchr1\t500\t559\t1.25\t-2\t0.25\n"
	track := h.run(h.upload(data(ratios)), "overview", nil).Tables["ratios"].URL + "?format=bedgraph&sample="
	rowsOf := func(sample string) string {
		_, rows, found := strings.Cut(h.get(track+sample), "\nchr1")
		require.True(t, found)
		return rows
	}

	assert.Equal(t, rowsOf("Liver"), rowsOf("lIVER"))
	assert.NotEqual(t, rowsOf("skin"), rowsOf("SKIN"))
	ambiguous := h.send(http.MethodGet, track+"Skin", "")
	assert.Equal(t, http.StatusBadRequest, ambiguous.status)
	assert.Contains(t, ambiguous.body, "its samples are")
}
