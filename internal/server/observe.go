package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const requestIDHeader = "X-Request-Id"

// usableRequestID admits a client's own id if it is safe to echo and to log.
var usableRequestID = regexp.MustCompile(`^[\w.:-]{1,100}$`)

type metrics struct {
	requests        *prometheus.CounterVec
	requestDuration *prometheus.HistogramVec
	uploads         *prometheus.CounterVec
	uploadBytes     prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	return metrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "dmh_http_requests_total", Help: "Requests answered.",
		}, []string{"method", "route", "status"}),
		requestDuration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "dmh_http_request_duration_seconds", Help: "Time to answer a request, any wait included.",
			Buckets: prometheus.ExponentialBuckets(0.001, 3, 12),
		}, []string{"method", "route"}),
		uploads: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "dmh_uploads_total", Help: "Uploads, by whether they were stored, refused, a dry run, or failed to be stored.",
		}, []string{"outcome"}),
		uploadBytes: factory.NewCounter(prometheus.CounterOpts{
			Name: "dmh_upload_bytes_total", Help: "Bytes of the files of stored uploads, as they were sent.",
		}),
	}
}

type requestURLKey struct{}

// requestURL returns the URL that the client asked for.
func requestURL(ctx context.Context) url.URL {
	u, _ := ctx.Value(requestURLKey{}).(url.URL)
	return u
}

// observe gives a request its id, and logs and counts it once it is answered.
func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(requestIDHeader)
		if !usableRequestID.MatchString(id) {
			id = uuid.NewString()
		}
		w.Header().Set(requestIDHeader, id)

		ctx := context.WithValue(r.Context(), requestURLKey{}, *r.URL)
		recorded := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		defer s.record(ctx, recorded, r, time.Now())
		next.ServeHTTP(recorded, r.WithContext(ctx))
	})
}

func (s *Server) record(ctx context.Context, w middleware.WrapResponseWriter, r *http.Request, started time.Time) {
	elapsed := time.Since(started)
	status := cmp.Or(w.Status(), http.StatusOK)

	// Labels take only values from the routes, so clients cannot multiply them.
	method := r.Method
	route := chi.RouteContext(ctx).RoutePattern()
	if route == "" {
		method = "other"
		route = "other"
	}
	s.metrics.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	s.metrics.requestDuration.WithLabelValues(method, route).Observe(elapsed.Seconds())

	level := slog.LevelInfo
	if status < http.StatusBadRequest && !strings.HasPrefix(route, "/v1") {
		level = slog.LevelDebug // Probes and scrapes would drown the rest.
	}
	logger := s.requestLogger(w)
	location := w.Header().Get("Location")
	if location != "" {
		logger = logger.With("location", location) // It ties a job's id to its request.
	}
	logger.Log(ctx, level, "request", "method", r.Method, "path", r.URL.Path, "status", status, "bytes", w.BytesWritten(), "duration", elapsed)
}

func (s *Server) requestLogger(w http.ResponseWriter) *slog.Logger {
	return s.Logger.With("request_id", w.Header().Get(requestIDHeader))
}

func (s *Server) recoverPanic(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			value := recover()
			err, _ := value.(error)
			if errors.Is(err, http.ErrAbortHandler) {
				panic(value)
			}
			if value != nil {
				s.fail(w, r, fmt.Errorf("panic: %v\n%s", value, debug.Stack()))
			}
		}()
		next.ServeHTTP(w, r)
	})
}
