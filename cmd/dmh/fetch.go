package main

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"

	"github.com/google/uuid"

	"dmh/api"
)

type fetchCommand struct {
	clientFlags `embed:""`

	Job uuid.UUID `arg:"" help:"The job's id."`
	Out string    `help:"A new or empty folder for the results (default: dmh-JOB)." placeholder:"FOLDER" short:"o" type:"path"`
}

func (c *fetchCommand) Validate() error {
	return checkUnused(cmp.Or(c.Out, defaultOut(c.Job)))
}

func (c *fetchCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	return s.fetch(ctx, c.Job, c.Out)
}

func defaultOut(job uuid.UUID) string {
	return "dmh-" + job.String()
}

// checkUnused keeps new results from being mixed with old ones.
func checkUnused(folder string) error {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name another folder with --out", folder)
	}
	return err
}

// fetch waits for a job, saves its results, and prints their folder on standard output.
func (s session) fetch(ctx context.Context, id uuid.UUID, folder string) error {
	job, err := s.await(ctx, id)
	if errors.Is(err, context.Canceled) {
		say("The job goes on. Get it with dmh fetch %s, or stop it with dmh cancel %[1]s.", id)
	}
	if err != nil {
		return err
	}
	if err := job.Err(); err != nil {
		return err
	}
	warn(job.Warnings)
	for _, finding := range job.Findings {
		say("%s", finding)
	}

	folder = cmp.Or(folder, defaultOut(id))
	if err := s.saveResults(ctx, id, folder); err != nil {
		return fmt.Errorf("%w\nThe results are kept on the server: get them with dmh fetch %s", err, id)
	}
	say("Start with report.html, in:")
	_, err = fmt.Println(folder)
	return err
}

func (s session) await(ctx context.Context, id uuid.UUID) (*api.Job, error) {
	const (
		steps       = 100
		pollSeconds = 0.5 // only for the bar: the answer comes as soon as the job ends
	)
	bar := newBar("Queued", steps)
	defer bar.Close()
	for {
		job, err := retry(ctx, s, func() (*api.Job, error) { return s.AwaitJob(ctx, id, pollSeconds) })
		if err != nil || job.FinishedAt != nil {
			return job, err
		}
		if job.State == api.JobStateRunning {
			bar.Describe("Running")
		} else {
			bar.Describe("Queued")
		}
		_ = bar.Set(int(job.Progress * steps))
	}
}

// saveResults unpacks a job's archive into a folder.
func (s session) saveResults(ctx context.Context, id uuid.UUID, folder string) error {
	archive, err := createScratchFile()
	if err != nil {
		return err
	}
	defer archive.Close()
	size, err := retry(ctx, s, func() (int64, error) { return s.download(ctx, id, archive) })
	if err != nil {
		return err
	}
	files, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	return os.CopyFS(folder, files)
}

// download writes the archive from the start of a file, and returns its size.
func (s session) download(ctx context.Context, id uuid.UUID, file *os.File) (int64, error) {
	bar := newBytesBar("Downloading")
	defer bar.Close()
	// Compression halves the bytes, but takes longer than sending them within one machine.
	response, err := s.GetJobArchive(ctx, id, api.WithQuery("compress", strconv.FormatBool(!s.isLocal)))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	size, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(file, 0), bar), response.Body)
	_, diskFailed := errors.AsType[*os.PathError](err)
	if err != nil && !diskFailed {
		// As a failure of the network, it is tried again.
		err = &url.Error{Op: "Get", URL: response.Request.URL.String(), Err: err}
	}
	return size, err
}
