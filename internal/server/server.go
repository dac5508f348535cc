// Package server answers the HTTP API. Its routes are generated from
// openapi.yaml; a handler decodes, calls and responds, and returns any error
// for [Server.fail] to turn into a problem.
package server

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/cors"
	"github.com/swaggest/swgui/v5emb"
	"golang.org/x/time/rate"

	"dmh"
	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/store"
	"dmh/internal/web"
	"dmh/internal/webhook"
)

var httpMethods = []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete}

// Config holds what the handlers depend on.
type Config struct {
	// AdminKey is empty for a worker, which answers only probes and scrapes.
	AdminKey string

	// Origins are the portals whose pages may call the API, such as https://portal.example.org.
	Origins []string

	Limits   Limits
	Memory   *memory.Budget
	Sender   *webhook.Sender
	Store    *store.Store
	Queue    *jobs.Queue
	Logger   *slog.Logger
	Registry *prometheus.Registry
}

// Server implements the operations of openapi.yaml.
type Server struct {
	Config

	spec    *openapi3.T
	metrics metrics

	mutex     sync.Mutex
	throttles map[uuid.UUID]*rate.Limiter
}

// New returns the handler of every route.
func New(config Config) (http.Handler, error) {
	spec, err := openapi3.NewLoader().LoadFromData(dmh.OpenAPI)
	if err != nil {
		return nil, fmt.Errorf("loading openapi.yaml: %w", err)
	}
	s := &Server{Config: config, spec: spec, metrics: newMetrics(config.Registry), throttles: map[uuid.UUID]*rate.Limiter{}}

	router := chi.NewRouter()
	router.Use(s.pace, s.observe, s.recoverPanic, middleware.GetHead)
	router.Use(middleware.SetHeader("X-Content-Type-Options", "nosniff"), middleware.SetHeader("Cache-Control", "no-store"))
	if len(config.Origins) > 0 { // With none, the library would allow all.
		router.Use(allowOrigins(config.Origins))
	}
	router.Use(s.authenticate)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, statusErrorf(http.StatusNotFound, "no such route; /docs lists them"))
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) { s.refuseMethod(w, r, router) })
	s.routePages(router)
	s.routeOperations(router)
	return router, nil
}

func allowOrigins(origins []string) func(http.Handler) http.Handler {
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: httpMethods,
		AllowedHeaders: []string{"Authorization", "Content-Type", "Idempotency-Key", requestIDHeader},
		ExposedHeaders: []string{"Content-Disposition", "Location", "Retry-After", leftOutHeader, requestIDHeader},
		MaxAge:         int(time.Hour.Seconds()),
	}).Handler
}

// routePages adds the routes that openapi.yaml does not describe.
func (s *Server) routePages(router chi.Router) {
	// The metrics that do not need the database stay readable while it is away.
	router.Get("/metrics", promhttp.HandlerFor(s.Registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}).ServeHTTP)
	router.Get("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(dmh.OpenAPI)
	})
	docs := v5emb.New("dmh API", "/openapi.yaml", "/docs/")
	router.Get("/docs", docs.ServeHTTP)
	router.Get("/docs/*", docs.ServeHTTP)
	router.Get("/", web.Serve)
	router.Get("/app/*", web.Serve)
}

// routeOperations adds those that it does.
func (s *Server) routeOperations(router chi.Router) {
	malformed := func(w http.ResponseWriter, r *http.Request, err error) {
		// The schema has checked every parameter but the ids.
		if invalid, ok := errors.AsType[*InvalidParamFormatError](err); ok && strings.Contains(err.Error(), "UUID") {
			err = fmt.Errorf("%s must be a UUID, as this server gave it", invalid.ParamName)
		}
		s.fail(w, r, withStatus(http.StatusBadRequest, err))
	}
	options := StrictHTTPServerOptions{RequestErrorHandlerFunc: malformed, ResponseErrorHandlerFunc: s.fail}
	operations := NewStrictHandlerWithOptions(s, nil, options)
	HandlerWithOptions(operations, ChiServerOptions{BaseRouter: router.With(s.validate, s.accountForRows), ErrorHandlerFunc: malformed})
}

func (s *Server) refuseMethod(w http.ResponseWriter, r *http.Request, routes chi.Routes) {
	for _, method := range httpMethods {
		if routes.Match(chi.NewRouteContext(), method, r.URL.Path) {
			w.Header().Add("Allow", method)
		}
	}
	s.fail(w, r, statusErrorf(http.StatusMethodNotAllowed, "this route does not take %s", r.Method))
}

// valueOf returns the zero value for an absent parameter.
func valueOf[T any](p *T) T {
	if p == nil {
		return *new(T)
	}
	return *p
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// mapSlice converts each element. It never returns nil, which JSON writes as null.
func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}
