package report

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"dmh/internal/table"
)

// WriteArchive streams a zip of the report, its figures, every table, and provenance as JSON.
func (r *Report) WriteArchive(ctx context.Context, w io.Writer) error {
	files := map[string]func(io.Writer) error{
		"report.html": r.WriteHTML,
		"provenance.json": func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(r.Provenance)
		},
	}
	for _, drawing := range r.Figures {
		files["figures/"+drawing.Name+".svg"] = func(w io.Writer) error {
			_, err := w.Write(drawing.SVG)
			return err
		}
	}
	for name := range r.TableRows {
		files[name+".tsv"] = func(w io.Writer) error {
			stored, err := r.openTable(ctx, name)
			if err != nil {
				return err
			}
			return stored.Export(ctx, w, table.Query{}, table.TSV)
		}
	}

	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: r.FinishedAt})
		if err == nil {
			err = files[name](file)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
