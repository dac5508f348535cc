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
	"time"

	"github.com/google/uuid"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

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
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name another folder with --out", folder)
	} else if errors.Is(err, os.ErrNotExist) {
		return nil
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
	} else if job.Err() != nil {
		return job.Err()
	}
	warn(job.Warnings)

	archive, err := os.CreateTemp("", "dmh-results-")
	if err != nil {
		return err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	size, err := retry(ctx, s, func() (int64, error) { return s.download(ctx, id, archive) })
	if err != nil {
		return err
	}
	files, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	folder = cmp.Or(folder, defaultOut(id))
	if err := os.CopyFS(folder, files); err != nil {
		return err
	}
	if loci, ok := job.Tables["loci"]; ok {
		say("Found %d loci. Start with report.html, in:", loci.Rows)
	}
	_, err = fmt.Println(folder)
	return err
}

func (s session) await(ctx context.Context, id uuid.UUID) (*api.Job, error) {
	const steps, pollSeconds = 100, 0.5
	bar := newBar("Queued", steps)
	defer bar.Close()
	for {
		job, err := retry(ctx, s, func() (*api.Job, error) { return s.AwaitJob(ctx, id, pollSeconds) })
		if err != nil || job.FinishedAt != nil {
			return job, err
		}
		bar.Describe(map[api.JobState]string{api.JobStateQueued: "Queued", api.JobStateRunning: "Running"}[job.State])
		_ = bar.Set(int(job.Progress * steps))
	}
}

// download writes the archive from the start of a file, and returns its size.
func (s session) download(ctx context.Context, id uuid.UUID, file *os.File) (int64, error) {
	bar := newBytesBar("Downloading", -1)
	defer bar.Close()
	response, err := s.GetJobArchive(ctx, id)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	size, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(file, 0), bar), response.Body)
	if _, isLocal := errors.AsType[*os.PathError](err); err != nil && !isLocal {
		err = &url.Error{Op: "Get", URL: response.Request.URL.String(), Err: err} // so that it is tried again
	}
	return size, err
}

// newBar returns a bar that shows only on a terminal, and leaves nothing behind.
func newBar(title string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	screen := io.Discard
	if term.IsTerminal(int(os.Stderr.Fd())) {
		screen = os.Stderr
	}
	return progressbar.NewOptions64(total, append(options, progressbar.OptionSetWriter(screen), progressbar.OptionSetDescription(title),
		progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0))...) // The spinner's own goroutine reads the bar without its lock.
}

func newBytesBar(title string, total int64) *progressbar.ProgressBar {
	return newBar(title, total, progressbar.OptionShowBytes(true))
}
