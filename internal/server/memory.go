package server

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"dmh/internal/memory"
	"dmh/internal/store"
)

const (
	// Work that takes less than unaccountedBytes lives in the gap between the budget and the limit.
	unaccountedBytes = 256 << 10

	// A byte of JSON takes about rowGrowth bytes from its row in the database, through maps and
	// strings, to the answer. One of a request's body, which may be all empty objects and is
	// decoded twice, takes up to bodyGrowth.
	rowGrowth  = 8
	bodyGrowth = 32
)

// reserve grows a request's lease on memory, waiting for as long as patience lasts.
func (*Server) reserve(ctx context.Context, lease *memory.Lease, bytes int64, patience time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return classify(lease.Ensure(waiting, scope(ctx).ProjectID, bytes))
}

// admit reads an experiment, and waits for the memory to load it.
func (s *Server) admit(ctx context.Context, id uuid.UUID, lease *memory.Lease) (store.Experiment, error) {
	e, err := scope(ctx).Experiment(ctx, id)
	if err != nil {
		return e, err
	}
	return e, s.reserve(ctx, lease, e.WorkingBytes(), s.Limits.MemoryWait)
}

// accountForRows charges every route for the jobs, experiments and lists that it reads, until its
// answer has been sent. They are mostly small, but each has a sample sheet, which may not be.
func (s *Server) accountForRows(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		project := scope(r.Context()).ProjectID
		lease := s.Memory.Lease()
		defer lease.Release()
		ctx := store.WithAdmission(r.Context(), func(bytes int64) error {
			if bytes*rowGrowth < unaccountedBytes {
				return nil
			}
			return lease.TryEnsure(project, bytes*rowGrowth)
		})
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
