package ingest

import (
	"context"
	"io"
)

// AddData is [Upload.Add] for data, without a context.
func (u *Upload) AddData(name string, r io.Reader) error {
	_, err := u.Add(context.Background(), Data, name, r)
	return err
}

// AddSheet is [Upload.Add] for the sample sheet, without a context.
func (u *Upload) AddSheet(name string, r io.Reader) error {
	_, err := u.Add(context.Background(), Samples, name, r)
	return err
}

// Finish is [Upload.Assemble] without a context.
func (u *Upload) Finish(options Options) (Result, error) {
	return u.Assemble(context.Background(), options)
}
