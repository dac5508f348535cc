package server

import (
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode"

	"dmh/internal/store"
)

var mediaTypes = map[string]string{
	"tsv":      "text/tab-separated-values; charset=utf-8",
	"csv":      "text/csv; charset=utf-8",
	"bed":      "text/plain; charset=utf-8",
	"bedgraph": "text/plain; charset=utf-8",
	"html":     "text/html; charset=utf-8",
	"svg":      "image/svg+xml",
	"png":      "image/png",
	"pdf":      "application/pdf",
	"zip":      "application/zip",
}

// download is a response that streams a file.
type download struct {
	name, extension string // The name comes from experimentFileName or jobFileName.
	inline          bool   // to be shown rather than saved
	write           func(io.Writer) error

	// respond, if set, takes the place of write for a file that has headers of its own.
	respond func(http.ResponseWriter) error
}

func (d download) VisitGetJobTableResponse(w http.ResponseWriter) error       { return d.send(w) }
func (d download) VisitGetJobFigureResponse(w http.ResponseWriter) error      { return d.send(w) }
func (d download) VisitGetJobReportResponse(w http.ResponseWriter) error      { return d.send(w) }
func (d download) VisitGetJobArchiveResponse(w http.ResponseWriter) error     { return d.send(w) }
func (d download) VisitGetExperimentQCResponse(w http.ResponseWriter) error   { return d.send(w) }
func (d download) VisitGetExperimentDataResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) VisitGetExperimentSamplesResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) send(w http.ResponseWriter) error {
	disposition := "attachment"
	if d.inline {
		disposition = "inline"
	}
	file := map[string]string{"filename": d.name + "." + d.extension}
	w.Header().Set("Content-Type", mediaTypes[d.extension])
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, file))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox allow-modals")
	if d.respond != nil {
		return d.respond(w)
	}
	return d.write(w)
}

// experimentFileName names a download, without its extension, as in "Ovarian-lines_samples".
func experimentFileName(e store.Experiment, content ...string) string {
	return joinFileName(append([]string{e.Name}, content...))
}

// jobFileName names a download, without its extension, as in "Ovarian-lines_mlda_4b7a2f13_loci".
// It takes the end of the job's id, since the start is a time that close jobs share.
func jobFileName(e store.Experiment, job store.Job, content ...string) string {
	const idDigits = 8
	id := job.ID.String()
	return joinFileName(append([]string{e.Name, job.Method, id[len(id)-idDigits:]}, content...))
}

// lookUpJobFileName is jobFileName for a caller that has not read the experiment.
func lookUpJobFileName(ctx context.Context, job store.Job, content ...string) (string, error) {
	e, err := scope(ctx).Experiment(ctx, job.ExperimentID)
	return jobFileName(e, job, content...), err
}

// joinFileName keeps the letters, digits and underscores of each part, so that users' text
// cannot make a path, a hidden file, an option or another extension.
func joinFileName(parts []string) string {
	const maxPartBytes = 64 // File systems allow 255 for the whole name.
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_' }
	var kept []string
	for _, part := range parts {
		part = strings.Join(strings.FieldsFunc(part, isSeparator), "-")
		part = strings.ToValidUTF8(part[:min(len(part), maxPartBytes)], "")
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "_")
}
