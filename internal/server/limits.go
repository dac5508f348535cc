package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"dmh/internal/ingest"
	"dmh/internal/memory"
	"dmh/internal/store"
)

// Limits keep one client from taking the server from the others.
type Limits struct {
	Upload ingest.Limits
	Quota  store.Quota

	// Rate is the requests a second that one project may keep up, on one server.
	Rate float64

	// Patience is how far a client may fall behind minBytesPerSecond.
	Patience time.Duration

	// MemoryWait is how long a request waits for memory before it is turned away.
	MemoryWait time.Duration
}

const (
	// burstSeconds of a project's rate may come at once.
	burstSeconds = 5

	minBytesPerSecond = 10_000
)

// DefaultLimits admit a burst of 5,000 requests.
func DefaultLimits() Limits {
	return Limits{
		Upload:     ingest.DefaultLimits(),
		Quota:      store.Quota{UnfinishedJobs: 10_000, Bytes: 1e12},
		Rate:       1000,
		Patience:   time.Minute,
		MemoryWait: 20 * time.Second,
	}
}

func (s *Server) throttle(project uuid.UUID) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.throttles[project] == nil {
		s.throttles[project] = rate.NewLimiter(rate.Limit(s.Limits.Rate), max(int(burstSeconds*s.Limits.Rate), 1))
	}
	if s.throttles[project].Allow() {
		return nil
	}
	return retryAfter(time.Duration(float64(time.Second)/s.Limits.Rate),
		statusErrorf(http.StatusTooManyRequests, "the project passes the limit of %g requests a second; to wait for a job, use ?wait= rather than polling", s.Limits.Rate))
}

// reserve grows a request's lease on memory, or says when to try again.
func (s *Server) reserve(ctx context.Context, lease *memory.Lease, bytes int64, patience time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch err := lease.Ensure(waiting, scope(ctx).ProjectID, bytes); {
	case errors.Is(err, memory.ErrTooLarge):
		return statusErrorf(http.StatusRequestEntityTooLarge, "the request is %w", err)
	case err != nil:
		return retryAfter(busyPause, statusErrorf(http.StatusServiceUnavailable, "the server's memory is taken by other work; nothing was stored, so send this again"))
	}
	return nil
}

// pace cuts off a client that sends or takes a body too slowly.
func (s *Server) pace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := http.NewResponseController(w)
		body := &pacedBody{ReadCloser: r.Body, pacer: pacer{most: s.Limits.Patience, credit: s.Limits.Patience, setDeadline: conn.SetReadDeadline}}
		writer := &pacedWriter{ResponseWriter: w, pacer: pacer{most: s.Limits.Patience, credit: s.Limits.Patience, setDeadline: conn.SetWriteDeadline}}
		if r.ContentLength != 0 {
			// This also bounds net/http's own reading of a body that the handler leaves.
			_ = conn.SetReadDeadline(time.Now().Add(s.Limits.Patience))
		}
		r = r.WithContext(context.WithValue(r.Context(), bodyKey{}, body))
		r.Body = body
		next.ServeHTTP(writer, r)
	})
}

// pacer gives a client credit for the bytes that it moves, and charges it for the time
// that the server waits on it.
type pacer struct {
	credit, most time.Duration
	setDeadline  func(time.Time) error
}

func (p *pacer) do(move func() (int, error)) (int, error) {
	started := time.Now()
	_ = p.setDeadline(started.Add(p.credit)) // It fails only on a closed connection, as move then does.
	n, err := move()
	p.credit = min(p.credit-time.Since(started)+time.Duration(n)*time.Second/minBytesPerSecond, p.most)
	return n, err
}

type bodyKey struct{}

type pacedBody struct {
	io.ReadCloser
	pacer

	err error
}

func (b *pacedBody) Read(p []byte) (n int, err error) {
	// A deadline set after the end would cancel a request that is waiting for a job.
	if b.err == nil {
		n, b.err = b.do(func() (int, error) { return b.ReadCloser.Read(p) })
	}
	return n, b.err
}

func wasTooSlow(r *http.Request) bool {
	body, ok := r.Context().Value(bodyKey{}).(*pacedBody)
	return ok && errors.Is(body.err, os.ErrDeadlineExceeded)
}

type pacedWriter struct {
	http.ResponseWriter
	pacer
}

// Write goes in pieces, so that a large page earns credit as it is taken.
func (w *pacedWriter) Write(p []byte) (written int, err error) {
	const piece = 256 << 10
	for written < len(p) && err == nil {
		var n int
		n, err = w.do(func() (int, error) { return w.ResponseWriter.Write(p[written:min(written+piece, len(p))]) })
		written += n
	}
	return written, err
}

func (w *pacedWriter) Unwrap() http.ResponseWriter {
	return w.ResponseWriter
}
