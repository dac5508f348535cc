package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/store"
	"dmh/internal/table"
)

const (
	// maxPageCells shortens the pages of very wide tables, which are built in memory.
	maxPageCells = 2_000_000

	// A query that needs less memory than smallQueryBytes does not queue for it behind jobs.
	smallQueryBytes = 16 << 20
)

func (s *Server) GetJobTable(ctx context.Context, request GetJobTableRequestObject) (GetJobTableResponseObject, error) {
	stored, err := jobTable(ctx, request.ID, request.Table)
	if err != nil {
		return nil, err
	}
	params := request.Params
	query, err := table.ParseQuery(stored.Fields, valueOf(params.Filter), valueOf(params.Sort))
	if err != nil {
		return nil, withStatus(http.StatusBadRequest, err)
	}

	if format := valueOf(params.Format); format != "" && format != api.TableFormatJSON {
		return download{name: stored.Name, extension: string(format), write: func(w io.Writer) error {
			return s.withMemory(ctx, stored.WorkingBytes(query, stored.ExportBatch(query)), func() error { return export(ctx, w, stored, query, format) })
		}}, nil
	}

	var page tablePage
	limit := min(*params.Limit, maxPageCells/len(stored.Fields))
	err = s.withMemory(ctx, stored.WorkingBytes(query, limit), func() (err error) {
		page.rows, page.total, err = stored.Page(ctx, query, *params.Offset, limit)
		return err
	})
	if end := *params.Offset + page.rows.Len(); end < page.total {
		page.next = sameURLWith(ctx, "offset", strconv.Itoa(end))
	}
	return page, err
}

func (s *Server) withMemory(ctx context.Context, bytes int64, query func() error) error {
	if bytes >= smallQueryBytes {
		lease := s.Memory.Lease()
		defer lease.Release()
		if err := s.reserve(ctx, lease, bytes, s.Limits.MemoryWait); err != nil {
			return err
		}
	}
	return query()
}

func export(ctx context.Context, w io.Writer, stored table.Stored, query table.Query, format api.TableFormat) error {
	switch format {
	case api.TableFormatTSV:
		return stored.Export(ctx, w, query, table.TSV)
	case api.TableFormatCSV:
		return stored.Export(ctx, w, query, table.CSV)
	}
	err := stored.ExportBED(ctx, w, query)
	if errors.Is(err, table.ErrNoCoordinates) {
		return withStatus(http.StatusUnprocessableEntity, err)
	}
	return err
}

// jobTable opens a result table, or explains why the job has none of that name.
func jobTable(ctx context.Context, id uuid.UUID, name string) (table.Stored, error) {
	stored, err := scope(ctx).JobTable(ctx, id, name)
	if !errors.Is(err, store.ErrNotFound) {
		return stored, err
	}
	job, err := succeededJob(ctx, id)
	switch _, justStored := job.TableRows[name]; {
	case err != nil:
		return stored, err
	case justStored:
		return scope(ctx).JobTable(ctx, id, name)
	default:
		return stored, statusErrorf(http.StatusNotFound, "the job has no table %q; its tables are %s", name, strings.Join(slices.Sorted(maps.Keys(job.TableRows)), ", "))
	}
}

func succeededJob(ctx context.Context, id uuid.UUID) (store.Job, error) {
	job, err := scope(ctx).Job(ctx, id)
	switch {
	case err != nil || job.State == store.Succeeded:
		return job, err
	case job.State == store.Failed:
		return job, statusErrorf(http.StatusConflict, "the job has no results, because it failed: %s", valueOf(job.Error))
	}
	return job, statusErrorf(http.StatusConflict, "the job is %s, and has no results", job.State)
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
