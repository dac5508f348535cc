package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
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
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(figure + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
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
					table, err := os.Open(path)
					if err == nil {
						_, err = client.Upload(b.Context(), nil, api.Part{Field: "data", FileName: "data.tsv", Content: table})
						_ = table.Close()
					}
					if !isBusy(err) {
						assert.NoError(b, err)
						return
					}
					refusals.Add(1)
					time.Sleep(5 * time.Second)
				}
			})
		}
		uploads.Wait()
	}
	b.ReportMetric(float64(refusals.Load()), "503s")
	b.ReportMetric(server.residentMB(b, "VmHWM"), "peak-MB")
	reference.Target(b, "peak-MB", 2000)
}

// BenchmarkSoak has 200 clients mix uploads, jobs, reads and deletions for five minutes.
// It fails on any error but a refusal for being busy.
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
				if err := visit(ctx, b, client); isBusy(err) {
					refusals.Add(1)
					time.Sleep(time.Second)
				} else if ctx.Err() == nil && assert.NoError(b, err) {
					sessions.Add(1)
				}
			}
		})
	}
	for minute := 1; minute <= 5; minute++ {
		time.Sleep(time.Minute)
		b.ReportMetric(server.residentMB(b, "VmHWM"), fmt.Sprintf("peak-MB-by-minute-%d", minute))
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
	for _, method := range []string{"mlda", []string{"sam", "pam", "ratio"}[rand.IntN(3)]} {
		job, err := client.RunJob(ctx, e.ID, api.JobRequest{Method: method, Params: map[string]any{"baseline": "sensitive"}})
		if err == nil {
			_, err = client.Rows(ctx, job.ID, "scores", api.GetJobTableParams{Sort: new("-probe")})
		}
		if err == nil {
			_, err = client.ListJobsWithResponse(ctx, nil)
		}
		if err != nil {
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
	for name, folder := range map[string]func() string{"first": b.TempDir, "again": func() string { return dataDir }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				server := launch(b, "listening", []string{"DMH_DATA_DIR=" + folder(), "DMH_LISTEN=127.0.0.1:0"}, "serve")
				b.StopTimer()
				require.NoError(b, errors.Join(server.Process.Signal(syscall.SIGTERM), server.Wait()))
				b.StartTimer()
			}
		})
	}
}

// BenchmarkRun times dmh run, from files on the disk to results on the disk.
func BenchmarkRun(b *testing.B) {
	for _, size := range reference.Sizes() {
		b.Run(size.Name, func(b *testing.B) {
			folder, server := b.TempDir(), newCluster(b).server()
			require.NoError(b, size.Simulate(b).Save(folder))
			for b.Loop() {
				_, stderr, code := call(b, server.url, clusterKey, "run", filepath.Join(folder, simulate.DataFile),
					"--samples", filepath.Join(folder, simulate.SamplesFile), "-m", size.Method, "-p", "baseline="+simulate.Baseline)
				require.Zero(b, code, stderr)
			}
			b.ReportMetric(server.residentMB(b, "VmHWM"), "peak-MB")
		})
	}
}
