package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/google/uuid"

	"dmh/api"
)

type runCommand struct {
	clientFlags `embed:""`

	Data       []string  `arg:"" optional:"" help:"Tables, scanner files or archives." type:"existingfile"`
	Samples    string    `env:"-" help:"The sample sheet." placeholder:"FILE" type:"existingfile"`
	Probes     string    `env:"-" help:"The probes' annotation." placeholder:"FILE" type:"existingfile"`
	Islands    string    `env:"-" help:"CpG islands, as BED or a UCSC table." placeholder:"FILE" type:"existingfile"`
	Genes      string    `env:"-" help:"Genes, as BED6 or refFlat." placeholder:"FILE" type:"existingfile"`
	Field      settings  `help:"A field of the upload, such as controls=mito*." placeholder:"NAME=VALUE" short:"f"`
	Experiment uuid.UUID `help:"An experiment that is stored already, in place of files." placeholder:"ID"`

	Method string   `help:"The method (default: the first that dmh methods lists)." placeholder:"NAME" short:"m"`
	Param  settings `help:"A parameter of the method. Commas separate a list, and NAME= is an empty one." placeholder:"NAME=VALUE" short:"p"`
	Out    string   `help:"A new or empty folder for the results (default: dmh-JOB)." placeholder:"FOLDER" short:"o" type:"path"`
}

// settings is a flag of the form NAME=VALUE. Of a name given twice, kong's own maps would
// keep the last value in silence.
type settings map[string]string

func (s *settings) Decode(ctx *kong.DecodeContext) error {
	var setting string
	if err := ctx.Scan.PopValueInto("setting", &setting); err != nil {
		return err
	}
	name, value, found := strings.Cut(setting, "=")
	if !found {
		return fmt.Errorf("expected NAME=VALUE, and got %q", setting)
	}
	if _, repeated := (*s)[name]; repeated {
		return fmt.Errorf("%s is given twice; write a list with commas", name)
	}
	if *s == nil {
		*s = settings{}
	}
	(*s)[name] = value
	return nil
}

func (c *runCommand) Validate() error {
	if _, ok := c.Field["dry_run"]; ok {
		return errors.New("dry_run stores nothing to run a job on; use it with curl, or see how files are read in the web pages")
	}
	uploads := len(c.files()) > 0 || len(c.Field) > 0
	reuses := c.Experiment != uuid.Nil
	if uploads == reuses {
		return errors.New("give either files to upload or --experiment")
	}
	return checkUnused(c.Out)
}

func (c *runCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	// A wrong method or parameter shows before the upload, which may be long.
	request, err := c.jobRequest(ctx, s)
	if err != nil {
		return err
	}

	experiment := c.Experiment
	if experiment == uuid.Nil {
		stored, err := c.upload(ctx, s)
		if err != nil {
			return err
		}
		say("Stored experiment %s: %d samples, %d probes.", stored.ID, len(stored.Samples), stored.ProbeCount)
		warn(stored.Warnings)
		experiment = stored.ID
	}

	job, err := s.startJob(ctx, experiment, request)
	if err != nil {
		return fmt.Errorf("%w\nThe experiment is stored: to try again, give --experiment %s in place of the files", err, experiment)
	}
	say("Started job %s.", job.ID)
	return s.fetch(ctx, job.ID, c.Out)
}

func (c *runCommand) jobRequest(ctx context.Context, s session) (api.JobRequest, error) {
	methods, err := s.methods(ctx)
	if err != nil {
		return api.JobRequest{}, err
	}
	method, err := findMethod(methods, c.Method)
	if err != nil {
		return api.JobRequest{}, err
	}
	params, err := parseParams(method, c.Param)
	return api.JobRequest{Method: method.Name, Params: params}, err
}

func (s session) startJob(ctx context.Context, experiment uuid.UUID, request api.JobRequest) (*api.Job, error) {
	once := &api.CreateJobParams{IdempotencyKey: new(uuid.NewString())}
	posted, err := retry(ctx, s, func() (*api.CreateJobResponse, error) {
		return s.CreateJobWithResponse(ctx, experiment, once, request)
	})
	if err != nil {
		return nil, err
	}
	return posted.Job()
}

// uploadFile is a file on the disk, and the field of the upload form that it goes in.
type uploadFile struct {
	field string
	path  string
}

// files puts the small ones first, so that their faults show before the data is sent.
func (c *runCommand) files() []uploadFile {
	files := []uploadFile{{"samples", c.Samples}, {"probes", c.Probes}, {"islands", c.Islands}, {"genes", c.Genes}}
	for _, path := range c.Data {
		files = append(files, uploadFile{"data", path})
	}
	return slices.DeleteFunc(files, func(file uploadFile) bool { return file.path == "" })
}

func (c *runCommand) upload(ctx context.Context, s session) (*api.Experiment, error) {
	once := &api.CreateExperimentParams{IdempotencyKey: new(uuid.NewString())}
	return retry(ctx, s, func() (*api.Experiment, error) { return c.tryUpload(ctx, s, once) })
}

// tryUpload sends every file from its start.
func (c *runCommand) tryUpload(ctx context.Context, s session, params *api.CreateExperimentParams) (*api.Experiment, error) {
	bar := newBytesBar("Uploading")
	defer bar.Close()

	var parts []api.Part
	for name, value := range c.Field {
		parts = append(parts, api.Part{Field: name, Content: strings.NewReader(value)})
	}
	var total int64
	for _, upload := range c.files() {
		file, err := os.Open(upload.path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		total += info.Size()
		parts = append(parts, api.Part{Field: upload.field, FileName: filepath.Base(upload.path), Content: io.TeeReader(file, bar)})
	}
	bar.ChangeMax64(max(total, 1))
	return s.Upload(ctx, params, parts...)
}
