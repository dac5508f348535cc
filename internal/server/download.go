package server

import (
	"io"
	"mime"
	"net/http"
)

var mediaTypes = map[string]string{
	"tsv": "text/tab-separated-values; charset=utf-8", "csv": "text/csv; charset=utf-8", "bed": "text/plain; charset=utf-8",
	"html": "text/html; charset=utf-8", "svg": "image/svg+xml", "png": "image/png", "zip": "application/zip",
}

// download is a response that streams a file. No user's text is part of its name.
type download struct {
	name, extension string
	inline          bool // to be shown rather than saved
	write           func(io.Writer) error
}

func (d download) VisitGetJobTableResponse(w http.ResponseWriter) error       { return d.send(w) }
func (d download) VisitGetJobFigureResponse(w http.ResponseWriter) error      { return d.send(w) }
func (d download) VisitGetJobReportResponse(w http.ResponseWriter) error      { return d.send(w) }
func (d download) VisitGetJobArchiveResponse(w http.ResponseWriter) error     { return d.send(w) }
func (d download) VisitGetExperimentDataResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) VisitGetExperimentSamplesResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) send(w http.ResponseWriter) error {
	disposition := map[bool]string{true: "inline", false: "attachment"}[d.inline]
	w.Header().Set("Content-Type", mediaTypes[d.extension])
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": d.name + "." + d.extension}))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox allow-modals")
	return d.write(w)
}
