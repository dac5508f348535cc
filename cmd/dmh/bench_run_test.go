package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

// BenchmarkRun times dmh run, from files on the disk to results on the disk, and divides
// that by the part of the same run that went on the upload and the job.
func BenchmarkRun(b *testing.B) {
	for _, size := range reference.Sizes() {
		b.Run(size.Name, func(b *testing.B) {
			folder := b.TempDir()
			require.NoError(b, size.Simulate(b).Save(folder))
			server := newCluster(b).server()
			timed := func(args ...string) time.Duration {
				started := time.Now()
				_, stderr, code := call(b, server.url, clusterKey, args...)
				require.Zero(b, code, stderr)
				return time.Since(started)
			}
			// Starting the program and asking for the methods is neither upload nor job. The first
			// call also pays for the server's first answer, so it does not count.
			timed("methods")
			preamble := min(timed("methods"), timed("methods"), timed("methods"))

			var whole, upload, job time.Duration
			for b.Loop() {
				started := time.Now()
				whole += timed("run", filepath.Join(folder, simulate.DataFile), "--samples", filepath.Join(folder, simulate.SamplesFile),
					"-m", size.Method, "-p", "baseline="+simulate.Baseline)
				jobs, err := server.client(b).ListJobsWithResponse(b.Context(), nil)
				require.NoError(b, err)
				latest := jobs.JSON200.Items[0]
				upload += latest.CreatedAt.Sub(started) - preamble
				job += latest.FinishedAt.Sub(latest.CreatedAt)
			}
			b.ReportMetric(upload.Seconds()/float64(b.N), "upload-s")
			b.ReportMetric(job.Seconds()/float64(b.N), "job-s")
			b.ReportMetric(float64(whole)/float64(upload+job), "x-upload-and-job")
			b.ReportMetric(server.residentMB(b, "VmHWM"), "server-peak-MB")
			switch size.Name {
			case "quantile_27800x40":
				reference.Target(b, "x-upload-and-job", 1.25)
			case "quantile_278000x40":
				reference.Target(b, "server-peak-MB", 1200)
			}
		})
	}
}

// BenchmarkBackup times dmh backup and dmh restore on a full-size study with its results.
func BenchmarkBackup(b *testing.B) {
	simulation, err := simulate.Trial(7).Simulate()
	require.NoError(b, err)
	parts, err := simulation.Parts()
	require.NoError(b, err)
	source := newCluster(b)
	client := source.server().client(b)
	e, err := client.Upload(b.Context(), nil, parts...)
	require.NoError(b, err)
	_, err = client.RunJob(b.Context(), e.ID, api.JobRequest{Method: "quantile"})
	require.NoError(b, err)
	storedMB := float64(source.count(`SELECT sum(stored_bytes)::bigint FROM projects`)) / 1e6

	var backingUp, restoring time.Duration
	for b.Loop() {
		path := filepath.Join(b.TempDir(), "backup.zip")
		target := newCluster(b)
		started := time.Now()
		output(b, source.env, "backup", path)
		backingUp += time.Since(started)

		started = time.Now()
		output(b, target.env, "restore", path)
		restoring += time.Since(started)
	}
	b.ReportMetric(storedMB*float64(b.N)/backingUp.Seconds(), "backup-MB/s")
	b.ReportMetric(storedMB*float64(b.N)/restoring.Seconds(), "restore-MB/s")
}
