package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/memory"
	"dmh/internal/store"
	"dmh/internal/table"
)

const (
	// A page is held in memory, so that of a very wide or wordy table is shortened to these.
	maxPageCells = 2_000_000
	maxPageBytes = 64 << 20

	// A query that needs less memory than smallQueryBytes does not queue for it behind jobs.
	smallQueryBytes = 1 << 20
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
	query = query.WithSearch(stored.Fields, valueOf(params.Search))

	format := valueOf(params.Format)
	if format != api.TableFormatBedgraph && (params.Sample != nil || params.Class != nil) {
		return nil, badRequestf("sample and class go only with format=bedgraph; to choose rows, use filter")
	}
	if format != "" && format != api.TableFormatJSON {
		return s.exportJobTable(ctx, request, stored, query)
	}
	return tablePage(func(w http.ResponseWriter) error {
		return s.sendPage(ctx, w, stored, query, *params.Offset, *params.Limit)
	}), nil
}

// tablePage writes an [api.TablePage]. It reads its rows as the response is sent, so that
// one function can hold their memory from first to last.
type tablePage func(http.ResponseWriter) error

func (send tablePage) VisitGetJobTableResponse(w http.ResponseWriter) error {
	return send(w)
}

func (s *Server) sendPage(ctx context.Context, w http.ResponseWriter, stored table.Stored, query table.Query, offset, limit int) error {
	limit = min(limit, maxPageCells/len(stored.Fields))
	for limit > 1 && stored.WritingBytes(limit) > maxPageBytes {
		limit /= 2
	}
	lease := s.Memory.Lease()
	defer lease.Release()
	if err := s.reserveUnlessSmall(ctx, lease, stored.PageBytes(query, limit)); err != nil {
		return err
	}
	rows, total, err := stored.Page(ctx, query, offset, limit)
	if err != nil {
		return err
	}
	lease.Shrink(stored.WritingBytes(rows.Len()))

	var next *string
	if end := offset + rows.Len(); end < total {
		next = sameURLWith(ctx, "offset", strconv.Itoa(end))
	}
	nextJSON, err := json.Marshal(next)
	if err != nil {
		return err
	}
	columnsJSON, err := json.Marshal(mapSlice(stored.Fields, tableColumnJSON))
	if err != nil {
		return err
	}

	w.Header().Set("Content-Type", jsonType)
	body := bufio.NewWriter(w) // It keeps its first error for Flush.
	fmt.Fprint(body, `{"items":`)
	if err := rows.WriteJSON(ctx, body); err != nil {
		return err
	}
	fmt.Fprintf(body, `,"total":%d,"next":%s,"columns":%s}`+"\n", total, nextJSON, columnsJSON)
	return body.Flush()
}

func (s *Server) reserveUnlessSmall(ctx context.Context, lease *memory.Lease, bytes int64) error {
	if bytes < smallQueryBytes {
		return nil
	}
	return s.reserve(ctx, lease, bytes, s.Limits.MemoryWait)
}

func tableColumnJSON(field table.Field) api.TableColumn {
	column := api.TableColumn{Name: field.Path(), Type: api.TableColumnTypeNumber}
	switch field.Kind {
	case table.KindText:
		column.Type = api.TableColumnTypeText
	case table.KindBool:
		column.Type = api.TableColumnTypeBoolean
	}
	return column
}

// jobTable opens a result table, or explains why the job has none of that name.
func jobTable(ctx context.Context, id uuid.UUID, name string) (table.Stored, error) {
	stored, err := scope(ctx).JobTable(ctx, id, name)
	if !errors.Is(err, store.ErrNotFound) {
		return stored, err
	}
	job, err := succeededJob(ctx, id)
	if err != nil {
		return stored, err
	}
	if _, wasJustStored := job.TableRows[name]; wasJustStored {
		return scope(ctx).JobTable(ctx, id, name)
	}
	names := slices.Sorted(maps.Keys(job.TableRows))
	return stored, statusErrorf(http.StatusNotFound, "the job has no table %q; its tables are %s", name, strings.Join(names, ", "))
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
