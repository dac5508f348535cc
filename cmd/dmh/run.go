package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

	Method string   `default:"mlda" help:"mlda, quantile, quantile-sweep, sam, pam, ratio or compare." short:"m"`
	Param  settings `help:"A parameter of the method, such as baseline=sensitive. Commas separate a list." placeholder:"NAME=VALUE" short:"p"`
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
	name, value, ok := strings.Cut(setting, "=")
	if _, repeated := (*s)[name]; repeated {
		return fmt.Errorf("%s is given twice; write a list with commas", name)
	} else if !ok {
		return fmt.Errorf("expected NAME=VALUE, and got %q", setting)
	} else if *s == nil {
		*s = settings{}
	}
	(*s)[name] = value
	return nil
}

func (c *runCommand) Validate() error {
	if _, ok := c.Field["dry_run"]; ok {
		return errors.New("dry_run stores nothing to run a job on; use it with curl, or see how files are read in the web pages")
	}
	hasFiles := len(c.Data) > 0 || len(c.Field) > 0 || c.Samples+c.Probes+c.Islands+c.Genes != ""
	if hasFiles == (c.Experiment != uuid.Nil) {
		return errors.New("give either files to upload or --experiment")
	}
	return checkUnused(c.Out)
}

func (c *runCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	request, err := c.jobRequest(ctx, s)
	if err != nil {
		return err
	}
	if c.Experiment == uuid.Nil {
		e, err := c.upload(ctx, s)
		if err != nil {
			return err
		}
		c.Experiment = e.ID
		say("Stored experiment %s: %d samples, %d probes.", e.ID, len(e.Samples), e.ProbeCount)
		warn(e.Warnings)
	}

	key := uuid.NewString()
	posted, err := retry(ctx, s, func() (*api.CreateJobResponse, error) {
		return s.CreateJobWithResponse(ctx, c.Experiment, &api.CreateJobParams{IdempotencyKey: &key}, request)
	})
	if err != nil {
		return fmt.Errorf("%w\nThe experiment is stored: to try again, give --experiment %s in place of the files", err, c.Experiment)
	}
	job, err := posted.Job()
	if err != nil {
		return err
	}
	say("Started job %s.", job.ID)
	return s.fetch(ctx, job.ID, c.Out)
}

// jobRequest gives each parameter its type, and refuses an unknown one before any upload.
func (c *runCommand) jobRequest(ctx context.Context, s session) (api.JobRequest, error) {
	request := api.JobRequest{Method: c.Method, Params: map[string]any{}}
	listed, err := retry(ctx, s, func() (*api.ListMethodsResponse, error) { return s.ListMethodsWithResponse(ctx) })
	if err != nil {
		return request, err
	} else if listed.JSON200 == nil {
		return request, fmt.Errorf("%w: %s is not a dmh server", errUsage, c.Server)
	}
	i := slices.IndexFunc(listed.JSON200.Items, func(m api.Method) bool { return m.Name == c.Method })
	if i < 0 {
		return request, fmt.Errorf("%w: the server has no method %q", errUsage, c.Method)
	}
	types := map[string]api.MethodParamType{}
	for _, param := range listed.JSON200.Items[i].Params {
		types[param.Name] = param.Type
	}
	for name, text := range c.Param {
		if types[name] == "" {
			return request, fmt.Errorf("%w: %s has no parameter %q; it has %s", errUsage, c.Method, name, strings.Join(slices.Sorted(maps.Keys(types)), ", "))
		}
		if request.Params[name], err = typed(types[name], text); err != nil {
			return request, fmt.Errorf("%w: %s must be of type %s, and %q is not", errUsage, name, types[name], text)
		}
	}
	return request, nil
}

func typed(kind api.MethodParamType, text string) (any, error) {
	switch kind {
	case api.MethodParamTypeBoolean:
		return strconv.ParseBool(text)
	case api.MethodParamTypeNumber, api.MethodParamTypeInteger:
		return strconv.ParseFloat(text, 64)
	case api.MethodParamTypeList, api.MethodParamTypeNumbers:
		items := []any{}
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
			value, err := typed(map[api.MethodParamType]api.MethodParamType{api.MethodParamTypeNumbers: api.MethodParamTypeNumber}[kind], strings.TrimSpace(item))
			if err != nil {
				return nil, err
			}
			items = append(items, value)
		}
		return items, nil
	}
	return text, nil
}

func (c *runCommand) upload(ctx context.Context, s session) (*api.Experiment, error) {
	paths := map[string][]string{"data": c.Data, "samples": {c.Samples}, "probes": {c.Probes}, "islands": {c.Islands}, "genes": {c.Genes}}
	key := uuid.NewString()
	return retry(ctx, s, func() (*api.Experiment, error) {
		var (
			parts []api.Part
			total int64
			bar   = newBytesBar("Uploading", -1)
		)
		defer bar.Close()
		for name, value := range c.Field {
			parts = append(parts, api.Part{Field: name, Content: strings.NewReader(value)})
		}
		// The small files go first, so that their faults show before the data is sent.
		for _, field := range []string{"samples", "probes", "islands", "genes", "data"} {
			for _, path := range slices.DeleteFunc(slices.Clone(paths[field]), func(path string) bool { return path == "" }) {
				file, err := os.Open(path)
				if err != nil {
					return nil, err
				}
				defer file.Close()
				info, err := file.Stat()
				if err != nil {
					return nil, err
				}
				parts, total = append(parts, api.Part{Field: field, FileName: filepath.Base(path), Content: io.TeeReader(file, bar)}), total+info.Size()
			}
		}
		bar.ChangeMax64(max(total, 1))
		return s.Upload(ctx, &api.CreateExperimentParams{IdempotencyKey: &key}, parts...)
	})
}

func warn(warnings []string) {
	for _, warning := range warnings {
		say("Warning: %s", warning)
	}
}
