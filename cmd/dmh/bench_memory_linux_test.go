package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/heavy"
	"dmh/internal/testing/reference"
)

// cappedServer starts a server whose address space may grow by no more than its DMH_MEMORY, so
// that it dies if it takes more. What it starts with is mostly ranges that Go reserves and never uses.
func cappedServer(b *testing.B, megabytes int) *node {
	b.Helper()
	// glibc would reserve 64 MB for each thread. Releases are built without it.
	c := newCluster(b, fmt.Sprintf("DMH_MEMORY=%dMB", megabytes), "MALLOC_ARENA_MAX=1")
	server := c.server("--workers=2")
	limit := uint64((server.residentMB(b, "VmSize") + float64(megabytes)) * 1e6)
	require.NoError(b, unix.Prlimit(server.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit}, nil))
	return server
}

// tenant is one project's client, with what it needs to make requests by hand.
type tenant struct {
	*api.ClientWithResponses

	b    *testing.B
	host string
	key  string
}

func newTenant(b *testing.B, server *node, name string) tenant {
	b.Helper()
	admin := server.client(b)
	project, err := admin.CreateProjectWithResponse(b.Context(), api.ProjectRequest{Name: name})
	require.NoError(b, err)
	key, err := admin.CreateKeyWithResponse(b.Context(), project.JSON201.ID, api.KeyRequest{Role: api.RoleWriter})
	require.NoError(b, err)
	client, err := api.Connect(server.url, key.JSON201.Key)
	require.NoError(b, err)
	return tenant{ClientWithResponses: client, b: b, host: strings.TrimPrefix(server.url, "http://"), key: key.JSON201.Key}
}

// isRefusal reports whether an error is one of the two answers to work that does not fit.
func isRefusal(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && (problem.Status == http.StatusRequestEntityTooLarge || problem.Status == http.StatusServiceUnavailable)
}

func (t tenant) uploadFile(name string, content []byte) (*api.Experiment, error) {
	return t.Upload(t.b.Context(), nil, api.Part{Field: "data", FileName: name, Content: bytes.NewReader(content)})
}

// postLargeSheetJobs queues jobs on 1,000 samples with 20 sheet columns.
func (t tenant) postLargeSheetJobs(jobs int) {
	table, sheet := heavy.LargeSheet(1000)
	e, err := t.Upload(t.b.Context(), nil,
		api.Part{Field: "data", FileName: "data.tsv", Content: strings.NewReader(table)},
		api.Part{Field: "samples", FileName: "samples.tsv", Content: strings.NewReader(sheet)})
	require.NoError(t.b, err)
	for range jobs {
		response, err := t.CreateJob(t.b.Context(), e.ID, nil, api.JobRequest{Method: "ratio", Params: mldaJob.Params})
		require.NoError(t.b, err)
		require.NoError(t.b, response.Body.Close())
	}
}

// countJobs follows the list of jobs to its end, asking for 1,000 at a time.
func (t tenant) countJobs() (int, error) {
	count := 0
	cursor := ""
	for {
		var editors []api.RequestEditorFn
		if cursor != "" {
			editors = append(editors, api.WithQuery("cursor", cursor))
		}
		page, err := t.ListJobsWithResponse(t.b.Context(), &api.ListJobsParams{Limit: new(1000)}, editors...)
		if err != nil {
			return count, err
		}
		count += len(page.JSON200.Items)
		if page.JSON200.Next == nil {
			return count, nil
		}
		next, err := url.Parse(*page.JSON200.Next)
		if err != nil {
			return count, err
		}
		cursor = next.Query().Get("cursor")
	}
}

// largeTable returns the path of a table with over 100,000 rows.
func (t tenant) largeTable() string {
	simulation, err := simulate.Islands{Seed: 1, Islands: 4000, Samples: 30}.Simulate()
	require.NoError(t.b, err)
	parts, err := simulation.Parts()
	require.NoError(t.b, err)
	e, err := t.Upload(t.b.Context(), nil, parts...)
	require.NoError(t.b, err)
	job, err := t.RunJob(t.b.Context(), e.ID, api.JobRequest{Method: "quantile"})
	require.NoError(t.b, err)
	require.Greater(t.b, job.Tables["effects"].Rows, 100_000)
	return job.Tables["effects"].URL
}

// askAndNotRead makes requests whose answers nobody takes, until the benchmark ends.
func (t tenant) askAndNotRead(path string, clients int) []net.Conn {
	dialer := net.Dialer{Control: func(_, _ string, socket syscall.RawConn) error {
		// The kernel would otherwise take much of the answer off the server's hands.
		return socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096) })
	}}
	conns := make([]net.Conn, clients)
	for i := range conns {
		conn, err := dialer.DialContext(t.b.Context(), "tcp", t.host)
		require.NoError(t.b, err)
		t.b.Cleanup(func() { _ = conn.Close() })
		_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: dmh\r\nAuthorization: Bearer %s\r\n\r\n", path, t.key)
		require.NoError(t.b, err)
		conns[i] = conn
	}
	return conns
}

// BenchmarkMemoryUnderALimit gives a server the work that is known to take most memory. The work must
// succeed or be refused, and the server must outlive it.
func BenchmarkMemoryUnderALimit(b *testing.B) {
	for _, row := range []struct {
		name      string
		megabytes int
		work      func(*testing.B, tenant)
	}{
		{"list_of_400_jobs_with_large_sheets", 500, listLargeJobs},
		{"100_clients_that_do_not_read", 1000, leavePagesUnread},
		{"workbook_with_a_779MB_pivot_cache", 500, uploadPivotWorkbook},
		{"gzip_with_8kB_in_each_gene", 500, uploadLongGenes},
	} {
		b.Run(row.name, func(b *testing.B) {
			for b.Loop() {
				server := cappedServer(b, row.megabytes)
				lab := newTenant(b, server, "lab")
				row.work(b, lab)
				_, err := lab.GetCallerWithResponse(b.Context())
				require.NoError(b, err, "the server is alive")
				b.ReportMetric(server.residentMB(b, "VmHWM"), "peak-MB")
			}
			reference.Target(b, "peak-MB", float64(row.megabytes))
		})
	}
}

func listLargeJobs(b *testing.B, lab tenant) {
	b.Helper()
	lab.postLargeSheetJobs(400)
	var others sync.WaitGroup
	for range 20 {
		others.Go(func() {
			response, err := lab.ListJobs(b.Context(), &api.ListJobsParams{Limit: new(1000)})
			if !isRefusal(err) && assert.NoError(b, err) {
				assert.NoError(b, response.Body.Close())
			}
		})
	}
	others.Wait()
	count, err := api.Retry(b.Context(), time.Minute, nil, lab.countJobs)
	require.NoError(b, err)
	require.Equal(b, 400, count)
}

func leavePagesUnread(b *testing.B, lab tenant) {
	b.Helper()
	served := 0
	for _, conn := range lab.askAndNotRead(lab.largeTable()+"?limit=100000", 100) {
		status, err := bufio.NewReaderSize(conn, 16).ReadString('\n')
		require.NoError(b, err)
		require.Regexp(b, "200|503", status)
		if strings.Contains(status, "200") {
			served++
		}
	}
	require.Positive(b, served)
	b.ReportMetric(float64(served), "served")
}

func uploadPivotWorkbook(b *testing.B, lab tenant) {
	b.Helper()
	_, err := lab.uploadFile("data.xlsx", heavy.PivotWorkbook(b, 779e6))
	require.NoError(b, err)
}

// uploadLongGenes sends a file that cannot fit, and then ever smaller ones. The first that is
// stored is then worked on.
func uploadLongGenes(b *testing.B, lab tenant) {
	b.Helper()
	for probes := 120_000; ; probes /= 2 {
		e, err := lab.uploadFile("data.tsv.gz", heavy.LongGenes(b, probes))
		if isRefusal(err) && probes > 1000 {
			continue
		}
		require.NoError(b, err)
		b.ReportMetric(float64(probes), "probes-stored")

		var readers sync.WaitGroup
		for range 10 {
			readers.Go(func() {
				_, err := lab.GetExperimentQCWithResponse(b.Context(), e.ID)
				assert.True(b, err == nil || isRefusal(err), err)
			})
		}
		readers.Wait()
		return
	}
}
