package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

// residentMB reads one of Linux's figures for a process: VmRSS, or its peak VmHWM.
func (n *node) residentMB(b *testing.B, figure string) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.Process.Pid))
	if err != nil {
		b.Skip("no /proc to read the memory from")
	}
	match := regexp.MustCompile(figure + `:\s+(\d+)`).FindStringSubmatch(string(status))
	kilobytes, err := strconv.ParseFloat(match[1], 64)
	require.NoError(b, err)
	return kilobytes * 1024 / 1e6
}

func isBusy(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && (problem.Status == http.StatusServiceUnavailable || problem.Status == http.StatusTooManyRequests)
}

// BenchmarkReadWhileBusy compares the 99th percentile of the time to read a job, with
// no worker busy and with all of them.
func BenchmarkReadWhileBusy(b *testing.B) {
	client := newCluster(b).server().client(b)
	e, err := client.Upload(b.Context(), nil, exampleParts(b)...)
	require.NoError(b, err)
	job, err := client.RunJob(b.Context(), e.ID, quickJob)
	require.NoError(b, err)
	read := func(times *[]time.Duration) {
		for range 1000 {
			time.Sleep(time.Millisecond)
			started := time.Now()
			_, err := client.GetJobWithResponse(b.Context(), job.ID, nil)
			require.NoError(b, err)
			*times = append(*times, time.Since(started))
		}
	}

	var idle, busy []time.Duration
	for b.Loop() {
		read(&idle)
		load, err := client.Upload(b.Context(), nil, exampleParts(b)...)
		require.NoError(b, err)
		for range 64 {
			_, err := client.CreateJobWithResponse(b.Context(), load.ID, nil, longJob)
			require.NoError(b, err)
		}
		read(&busy)
		_, err = client.DeleteExperimentWithResponse(b.Context(), load.ID)
		require.NoError(b, err)
		time.Sleep(time.Second) // for the workers to notice
	}
	p99 := func(times []time.Duration) float64 {
		return slices.Sorted(slices.Values(times))[len(times)*99/100].Seconds() * 1000
	}
	b.ReportMetric(p99(idle), "idle-p99-ms")
	b.ReportMetric(p99(busy), "busy-p99-ms")
	b.ReportMetric(p99(busy)/p99(idle), "x-slower")
	reference.Target(b, "x-slower", 5)
}

// BenchmarkTenUploadsAtOnce sends ten full-size tables to a server that may use 2 GB.
func BenchmarkTenUploadsAtOnce(b *testing.B) {
	design := simulate.Trial(7)
	design.Intensities = true
	simulation, err := design.Simulate()
	require.NoError(b, err)
	path := reference.SaveTSV(b, simulation.Experiment.Wide())
	server := newCluster(b, "DMH_MEMORY=2GB").server()
	client := server.client(b)

	var refusals atomic.Int64
	for b.Loop() {
		var uploads sync.WaitGroup
		for range 10 {
			uploads.Go(func() {
				for {
					err := uploadTable(b.Context(), client, path)
					if !isBusy(err) {
						assert.NoError(b, err)
						return
					}
					refusals.Add(1)
					time.Sleep(time.Second)
				}
			})
		}
		uploads.Wait()
	}
	b.ReportMetric(float64(refusals.Load()), "503s")
	b.ReportMetric(server.residentMB(b, "VmHWM"), "peak-MB")
	reference.Target(b, "peak-MB", 2000)
}

func uploadTable(ctx context.Context, client *api.ClientWithResponses, path string) error {
	table, err := os.Open(path)
	if err != nil {
		return err
	}
	defer table.Close()
	_, err = client.Upload(ctx, nil, api.Part{Field: "data", FileName: "data.tsv", Content: table})
	return err
}

var soakTime = flag.Duration("soak", 30*time.Second, "how long BenchmarkSoak lasts")

// BenchmarkSoak has 200 clients mix uploads, jobs, reads and deletions. It fails on any error
// but a refusal for being busy. A leak shows as a peak of memory that keeps rising.
func BenchmarkSoak(b *testing.B) {
	server := newCluster(b).server()
	client := server.client(b, api.WithHTTPClient(&http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200}}))
	ctx, stop := context.WithCancel(b.Context())
	var (
		clients            sync.WaitGroup
		sessions, refusals atomic.Int64
	)
	for range 200 {
		clients.Go(func() {
			for ctx.Err() == nil {
				err := visit(ctx, b, client)
				if isBusy(err) {
					refusals.Add(1)
					time.Sleep(time.Second)
				} else if ctx.Err() == nil && assert.NoError(b, err) {
					sessions.Add(1)
				}
			}
		})
	}
	for third := 1; third <= 3; third++ {
		time.Sleep(*soakTime / 3)
		b.ReportMetric(server.residentMB(b, "VmHWM"), fmt.Sprintf("peak-MB-after-%d/3", third))
	}
	stop()
	clients.Wait()
	b.ReportMetric(float64(sessions.Load()), "sessions")
	b.ReportMetric(float64(refusals.Load()), "refusals")
}

func visit(ctx context.Context, tb testing.TB, client *api.ClientWithResponses) error {
	tb.Helper()
	e, err := client.Upload(ctx, nil, exampleParts(tb)...)
	if err != nil {
		return err
	}
	others := []string{"sam", "pam", "ratio"}
	for _, method := range []string{"mlda", others[rand.IntN(len(others))]} {
		job, err := client.RunJob(ctx, e.ID, api.JobRequest{Method: method, Params: map[string]any{"baseline": "sensitive"}})
		if err != nil {
			return err
		}
		if _, err := client.Rows(ctx, job.ID, "scores", api.GetJobTableParams{Sort: new("-probe")}); err != nil {
			return err
		}
		if _, err := client.ListJobsWithResponse(ctx, nil); err != nil {
			return err
		}
	}
	if rand.IntN(2) == 0 {
		_, err = client.DeleteExperimentWithResponse(ctx, e.ID)
	}
	return err
}

// BenchmarkStartUp times a server with a private PostgreSQL, from nothing to listening.
func BenchmarkStartUp(b *testing.B) {
	dataDir := b.TempDir()
	startAndStop := func(b *testing.B, dataDir string) {
		b.Helper()
		server := launch(b, "listening", []string{"DMH_DATA_DIR=" + dataDir, "DMH_LISTEN=127.0.0.1:0"}, "serve")
		b.StopTimer()
		require.NoError(b, server.Process.Signal(syscall.SIGTERM))
		require.NoError(b, server.Wait())
		b.StartTimer()
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			startAndStop(b, b.TempDir())
		}
	})
	b.Run("again", func(b *testing.B) {
		startAndStop(b, dataDir)
		for b.Loop() {
			startAndStop(b, dataDir)
		}
	})
}
