package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/store"
	"dmh/internal/table"
)

// maxPageCells shortens the pages of very wide tables, which are built in memory.
const maxPageCells = 2_000_000

func (s *Server) GetJobTable(ctx context.Context, request GetJobTableRequestObject) (GetJobTableResponseObject, error) {
	stored, err := s.jobTable(ctx, request.ID, request.Table)
	if err != nil {
		return nil, err
	}
	params := request.Params
	query, err := table.ParseQuery(stored.Fields, valueOf(params.Filter), valueOf(params.Sort))
	if err != nil {
		return nil, withStatus(http.StatusBadRequest, err)
	}

	separators := map[api.TableFormat]table.Separator{api.TableFormatTSV: table.TSV, api.TableFormatCSV: table.CSV}
	if separator, ok := separators[valueOf(params.Format)]; ok {
		return download{name: stored.Name, separator: separator, write: func(w io.Writer) error {
			return stored.Export(ctx, w, query, separator)
		}}, nil
	}

	rows, total, err := stored.Page(ctx, query, *params.Offset, min(*params.Limit, maxPageCells/len(stored.Fields)))
	page := tablePage{rows: rows, total: total}
	if end := *params.Offset + rows.Len(); end < total {
		page.next = sameURLWith(ctx, "offset", strconv.Itoa(end))
	}
	return page, err
}

// jobTable opens a result table, or explains why the job has none of that name.
func (s *Server) jobTable(ctx context.Context, id uuid.UUID, name string) (table.Stored, error) {
	stored, err := s.Store.JobTable(ctx, id, name)
	if !errors.Is(err, store.ErrNotFound) {
		return stored, err
	}
	job, err := s.Store.Job(ctx, id)
	switch _, justStored := job.TableRows[name]; {
	case err != nil:
		return stored, err
	case justStored:
		return s.Store.JobTable(ctx, id, name)
	case job.State == store.Failed:
		return stored, statusErrorf(http.StatusConflict, "the job has no results, because it failed: %s", valueOf(job.Error))
	case job.State != store.Succeeded:
		return stored, statusErrorf(http.StatusConflict, "the job is %s, and has no results", job.State)
	default:
		return stored, statusErrorf(http.StatusNotFound, "the job has no table %q; its tables are %s", name, strings.Join(slices.Sorted(maps.Keys(job.TableRows)), ", "))
	}
}

// tablePage is an [api.TablePage] that keeps its columns in order, and is written
// without building a map for every row.
type tablePage struct {
	rows  table.Table
	total int
	next  *string
}

func (p tablePage) VisitGetJobTableResponse(w http.ResponseWriter) error {
	next, err := json.Marshal(p.next)
	if err != nil {
		return err
	}
	body := fmt.Appendf(p.rows.AppendJSON([]byte(`{"items":`)), `,"total":%d,"next":%s}`+"\n", p.total, next)
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, err = w.Write(body)
	return err
}

// download is a response that streams a table as a file.
type download struct {
	name      string
	separator table.Separator
	write     func(io.Writer) error
}

func (d download) VisitGetJobTableResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) VisitGetExperimentDataResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) VisitGetExperimentSamplesResponse(w http.ResponseWriter) error { return d.send(w) }

func (d download) send(w http.ResponseWriter) error {
	mediaType, extension := "text/tab-separated-values", ".tsv"
	if d.separator == table.CSV {
		mediaType, extension = "text/csv", ".csv"
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name + extension}))
	return d.write(w)
}
