package report

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"dmh/internal/analysis"
	"dmh/internal/table"
)

// Archive is a zip of a job's tables, report, figures and provenance.
type Archive struct {
	job    Job
	tables []table.Stored
}

// OpenArchive finds the job's tables. It reads none of their rows.
func OpenArchive(ctx context.Context, job Job, storage analysis.Storage) (*Archive, error) {
	a := &Archive{job: job}
	for _, name := range slices.Sorted(maps.Keys(job.TableRows)) {
		stored, err := storage.Table(ctx, name)
		if err != nil {
			return nil, err
		}
		a.tables = append(a.tables, stored)
	}
	return a, nil
}

// ExportBytes estimates the memory that writing the tables takes, one after another.
func (a *Archive) ExportBytes() int64 {
	var most int64
	for _, stored := range a.tables {
		most = max(most, stored.ExportBytes(table.Query{}))
	}
	return most
}

// Write streams the zip. The report is made while the tables go out.
// Compression takes longer than sending the text over a fast link, so it is optional.
func (a *Archive) Write(ctx context.Context, w io.Writer, compress bool, makeReport func(context.Context) (*Report, error)) error {
	files := newZip(w, compress, a.job)
	var r *Report
	err := together(ctx, func(ctx context.Context) (err error) {
		r, err = makeReport(ctx)
		return err
	}, func(ctx context.Context) error {
		return a.addTables(ctx, files)
	})
	if err != nil {
		return err
	}
	if err := r.addTo(files); err != nil {
		return err
	}
	return files.Close()
}

func (a *Archive) addTables(ctx context.Context, files zipWriter) error {
	for _, stored := range a.tables {
		err := files.add(stored.Name+".tsv", func(w io.Writer) error { return stored.Export(ctx, w, table.Query{}, table.TSV) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) addTo(files zipWriter) error {
	for _, drawing := range r.Figures {
		err := files.add("figures/"+drawing.Name+".svg", func(w io.Writer) error {
			_, err := w.Write(drawing.SVG)
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := files.add("report.html", r.WriteHTML); err != nil {
		return err
	}
	return files.add("provenance.json", func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r.Provenance)
	})
}

// zipWriter gives every file one header, but for its name.
type zipWriter struct {
	*zip.Writer

	header zip.FileHeader
}

func newZip(w io.Writer, compress bool, job Job) zipWriter {
	files := zipWriter{Writer: zip.NewWriter(w), header: zip.FileHeader{Method: zip.Store, Modified: job.FinishedAt}}
	if compress {
		files.header.Method = zip.Deflate
		files.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	}
	return files
}

func (z zipWriter) add(name string, write func(io.Writer) error) error {
	header := z.header
	header.Name = name
	file, err := z.CreateHeader(&header)
	if err != nil {
		return err
	}
	return write(file)
}
