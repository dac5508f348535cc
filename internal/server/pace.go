package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"time"
)

const minBytesPerSecond = 10_000

// pace cuts off a client that sends or takes a body too slowly.
func (s *Server) pace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := http.NewResponseController(w)
		body := &pacedBody{ReadCloser: r.Body, pacer: newPacer(s.Limits.Patience, conn.SetReadDeadline)}
		writer := &pacedWriter{ResponseWriter: w, pacer: newPacer(s.Limits.Patience, conn.SetWriteDeadline)}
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
	credit      time.Duration
	maxCredit   time.Duration
	setDeadline func(time.Time) error
}

func newPacer(patience time.Duration, setDeadline func(time.Time) error) pacer {
	return pacer{credit: patience, maxCredit: patience, setDeadline: setDeadline}
}

func (p *pacer) do(move func() (int, error)) (int, error) {
	started := time.Now()
	_ = p.setDeadline(started.Add(p.credit)) // It fails only on a closed connection, as move then does.
	n, err := move()
	earned := time.Duration(n) * time.Second / minBytesPerSecond
	p.credit = min(p.credit-time.Since(started)+earned, p.maxCredit)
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
func (w *pacedWriter) Write(p []byte) (int, error) {
	const pieceBytes = 256 << 10
	written := 0
	for piece := range slices.Chunk(p, pieceBytes) {
		n, err := w.do(func() (int, error) { return w.ResponseWriter.Write(piece) })
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *pacedWriter) Unwrap() http.ResponseWriter {
	return w.ResponseWriter
}
