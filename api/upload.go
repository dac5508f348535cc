package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime/multipart"
)

// Part is one file of an upload.
type Part struct {
	Field    string // a file of the upload form, such as "data" or "samples"
	FileName string
	Content  io.Reader
}

// Upload streams files to the server as a new experiment. params may be nil.
func (c *ClientWithResponses) Upload(ctx context.Context, params *CreateExperimentParams, parts ...Part) (*Experiment, error) {
	response, err := c.postForm(ctx, params, parts)
	if err != nil {
		return nil, err
	}
	return decoded(response.JSON201, response.HTTPResponse)
}

// DryRun asks how the server would read an upload, and stores nothing.
func (c *ClientWithResponses) DryRun(ctx context.Context, params *CreateExperimentParams, parts ...Part) (*Reading, error) {
	dry := *cmp.Or(params, &CreateExperimentParams{})
	dry.DryRun = new(true)
	response, err := c.postForm(ctx, &dry, parts)
	if err != nil {
		return nil, err
	}
	return decoded(response.JSON200, response.HTTPResponse)
}

func (c *ClientWithResponses) postForm(ctx context.Context, params *CreateExperimentParams, parts []Part) (*CreateExperimentResponse, error) {
	body, pipe := io.Pipe()
	defer body.Close() // It ends the writer if the server answers early.
	form := multipart.NewWriter(pipe)
	go func() { pipe.CloseWithError(writeParts(form, parts)) }()
	return c.CreateExperimentWithBodyWithResponse(ctx, params, form.FormDataContentType(), body)
}

func writeParts(form *multipart.Writer, parts []Part) error {
	for _, part := range parts {
		w, err := form.CreateFormFile(part.Field, part.FileName)
		if err != nil {
			return err
		}
		if _, err := io.Copy(w, part.Content); err != nil {
			return fmt.Errorf("sending %s: %w", part.FileName, err)
		}
	}
	return form.Close()
}
