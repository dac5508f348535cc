package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// standardStream, as a file's name, stands for standard output or input.
const standardStream = "-"

type backupCommand struct {
	databaseFlags `embed:""`

	File string `arg:"" help:"A new file to write, or - for standard output."`
}

func (c *backupCommand) Validate() error {
	_, err := os.Lstat(c.File)
	if err == nil && c.File != standardStream {
		return fmt.Errorf("%s exists, and a backup never replaces a file; name another", c.File)
	}
	return nil
}

func (c *backupCommand) Run(ctx context.Context) error {
	if c.File == standardStream {
		return c.write(ctx, os.Stdout)
	}

	// Only a whole backup gets the name. The draft is for its owner's eyes alone, as the
	// backup must be, since it holds every project's data.
	draft, err := os.CreateTemp(filepath.Dir(c.File), filepath.Base(c.File)+".unfinished-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := c.write(ctx, draft); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), c.File)
}

func (c *backupCommand) write(ctx context.Context, w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	manifest, err := c.database().Backup(ctx, quietLog.logger(), buffered)
	if err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	say("Backed up projects: %d, experiments: %d, jobs: %d.",
		manifest.Rows("projects"), manifest.Rows("experiments"), manifest.Rows("jobs"))
	return nil
}

type restoreCommand struct {
	databaseFlags `embed:""`

	File string `arg:"" help:"A file that dmh backup wrote, or - for standard input."`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	file, err := c.open()
	if err != nil {
		return err
	}
	defer file.Close()
	if err := c.database().Restore(ctx, quietLog.logger(), file); err != nil {
		return err
	}
	say("Restored the backup. The admin's key is not part of it; every other key works as before.")
	return nil
}

// open copies standard input to a file, since a backup's index is at its end.
func (c *restoreCommand) open() (*os.File, error) {
	if c.File != standardStream {
		return os.Open(c.File)
	}
	file, err := createScratchFile()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(file, os.Stdin); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	_, err = file.Seek(0, io.SeekStart)
	return file, err
}

// createScratchFile returns a file without a name, which vanishes however the process ends.
func createScratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "dmh-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
