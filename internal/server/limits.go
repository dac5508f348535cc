package server

import (
	"net/http"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"dmh/internal/ingest"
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

// burstSeconds of a project's rate may come at once.
const burstSeconds = 5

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
	return retryAfter(time.Duration(float64(time.Second)/s.Limits.Rate), statusErrorf(http.StatusTooManyRequests,
		"the project passes the limit of %g requests a second; to wait for a job, use ?wait= rather than polling", s.Limits.Rate))
}
