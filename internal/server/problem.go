package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"dmh/api"
	"dmh/internal/ingest"
	"dmh/internal/memory"
	"dmh/internal/store"
)

const (
	// statusClientGone is nginx's status for a client that hung up. It is only
	// ever seen in logs and metrics.
	statusClientGone = 499

	// busyPause is how long clients are told to wait for room.
	busyPause = 5 * time.Second

	// diskPause is the same for room on a disk, which takes a person to make.
	diskPause = time.Minute

	// net/http reads past smallBody bytes of an unwanted body by itself.
	smallBody = 256 << 10

	// lingerTimeout is how long the rest of a larger one is read for.
	lingerTimeout = 30 * time.Second
)

// statusError is an error whose text is meant for the client.
type statusError struct {
	error

	status int
}

func withStatus(status int, err error) error {
	if err == nil {
		return nil
	}
	return statusError{error: err, status: status}
}

func statusErrorf(status int, format string, args ...any) error {
	return withStatus(status, fmt.Errorf(format, args...))
}

func badRequestf(format string, args ...any) error {
	return statusErrorf(http.StatusBadRequest, format, args...)
}

// transientError is one that a later try may not meet.
type transientError struct {
	error

	after time.Duration
}

func (e transientError) Unwrap() error { return e.error }

func retryAfter(pause time.Duration, err error) error {
	return transientError{error: err, after: pause}
}

// classify gives the errors of the store and of the memory's budget their status, and their time to try again.
func classify(err error) error {
	_, hasStatus := errors.AsType[statusError](err)
	switch {
	case err == nil, hasStatus:
		return err
	case errors.Is(err, store.ErrNotFound):
		return withStatus(http.StatusNotFound, err)
	case errors.Is(err, store.ErrTaken), errors.Is(err, store.ErrTooManyWebhooks):
		return withStatus(http.StatusConflict, err)
	case errors.Is(err, store.ErrInFlight):
		return retryAfter(time.Second, withStatus(http.StatusConflict, err))
	case errors.Is(err, store.ErrOtherContent):
		return withStatus(http.StatusUnprocessableEntity, err)
	case errors.Is(err, store.ErrQueueFull):
		return retryAfter(busyPause, withStatus(http.StatusTooManyRequests, err))
	case errors.Is(err, store.ErrStorageFull):
		return withStatus(http.StatusRequestEntityTooLarge, err)
	case errors.Is(err, memory.ErrTooLarge):
		return statusErrorf(http.StatusRequestEntityTooLarge, "the request is %w", err)
	case errors.Is(err, memory.ErrBusy):
		return retryAfter(busyPause, statusErrorf(http.StatusServiceUnavailable, "%w; nothing was stored, so send this again", memory.ErrBusy))
	case store.IsDiskFull(err):
		return retryAfter(diskPause, statusErrorf(http.StatusInsufficientStorage,
			"the server's disk is full; nothing was stored, so tell its operator, and send this again once there is room"))
	case store.IsBadValue(err):
		return badRequestf("text must be UTF-8 without NUL characters, and numbers of a sensible size")
	case store.IsUnavailable(err):
		return retryAfter(busyPause, statusErrorf(http.StatusServiceUnavailable, "the database is away or busy; try again shortly"))
	}
	return statusErrorf(http.StatusInternalServerError, "the server's log has the cause under this request_id")
}

// fail answers with the RFC 9457 problem that suits an error.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	if wasTooSlow(r) {
		err = statusErrorf(http.StatusRequestTimeout,
			"the body came at under %d bytes a second; nothing was stored, so send it again", minBytesPerSecond)
	}
	problem := problemFor(err)
	if transient, ok := errors.AsType[transientError](classify(err)); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(transient.after.Seconds()))))
	}
	if problem.Status >= http.StatusInternalServerError {
		if r.Context().Err() != nil {
			problem.Status = statusClientGone
		} else {
			s.requestLogger(w).ErrorContext(r.Context(), "request failed", "error", err)
		}
	}
	if recorded, ok := w.(middleware.WrapResponseWriter); ok && recorded.Status() != 0 {
		// Break the connection, or half a download would pass for a whole one.
		panic(http.ErrAbortHandler)
	}

	sendProblem(w, r, problem)
}

func sendProblem(w http.ResponseWriter, r *http.Request, problem api.Problem) {
	problem.Type = "about:blank"
	problem.Title = http.StatusText(problem.Status)
	problem.RequestID = w.Header().Get(requestIDHeader)
	body, _ := json.Marshal(problem) //nolint:errchkjson // Strings and integers always encode.
	w.Header().Del("Content-Disposition")
	w.Header().Set("Content-Type", problemContentType(r))
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		defer linger(w, r)()
	}
	w.WriteHeader(problem.Status)
	_, _ = w.Write(append(body, '\n'))
}

func problemFor(err error) api.Problem {
	if refusal, ok := errors.AsType[*ingest.Error](err); ok {
		problem := api.Problem{Status: http.StatusUnprocessableEntity, Detail: refusal.Error()}
		if slices.ContainsFunc(refusal.Problems, func(p ingest.Problem) bool { return p.TooLarge }) {
			problem.Status = http.StatusRequestEntityTooLarge
		}
		problem.Errors = mapSlice(refusal.Problems, func(p ingest.Problem) api.FileProblem {
			return api.FileProblem{File: p.File, Line: p.Line, Column: p.Column, Header: p.Header, Cause: p.Cause}
		})
		return problem
	}
	known, _ := errors.AsType[statusError](classify(err))
	return api.Problem{Status: known.status, Detail: known.Error()}
}

// problemContentType spares R's httr a media type that it cannot parse.
func problemContentType(r *http.Request) string {
	const plain, problem = "application/json", "application/problem+json"
	accept := strings.Join(r.Header.Values("Accept"), ",")
	if strings.Contains(accept, plain) && !strings.Contains(accept, problem) {
		return plain
	}
	return problem
}

// linger prepares to answer a client that is still sending. The function that it
// returns sends the answer and reads the rest: many clients look for an answer
// only after their last byte, and would otherwise report a broken pipe.
func linger(w http.ResponseWriter, r *http.Request) func() {
	conn := http.NewResponseController(w)
	w.Header().Set("Connection", "close")
	duplex := conn.EnableFullDuplex() == nil
	return func() {
		if !duplex || conn.Flush() != nil {
			return
		}
		deadline := time.Now().Add(lingerTimeout)
		for time.Now().Before(deadline) {
			if _, err := io.CopyN(io.Discard, r.Body, smallBody); err != nil {
				return
			}
		}
	}
}
