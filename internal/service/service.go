// Package service puts the parts together: database, queue and HTTP server.
package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/parallel"
	"dmh/internal/server"
	"dmh/internal/store"
	"dmh/internal/webhook"
)

const (
	readHeaderTimeout = 10 * time.Second
	idleTimeout       = 2 * time.Minute

	// shutdownTimeout outlasts the queue's drain, which clients may be waiting for.
	shutdownTimeout = 25 * time.Second
)

// Config sets up the service.
type Config struct {
	AdminKey string // empty for a worker, which answers only probes and scrapes
	Origins  []string
	Limits   server.Limits
	Jobs     jobs.Config

	MemoryBytes     int64          // for uploads and jobs together
	WebhookNetworks []netip.Prefix // private ones that events may be sent to

	Logger *slog.Logger
}

// Serve answers requests on listener and works on jobs until ctx is done, and
// then lets the requests and jobs in hand finish. It closes the listener, which may be nil
// for a worker.
func Serve(ctx context.Context, listener net.Listener, db *store.Store, config Config) error {
	if listener != nil {
		defer listener.Close()
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go paceGC(ctx)
	parallel.KeepResponsive(config.Jobs.Workers)

	registry := newRegistry(config.AdminKey != "")
	config.Jobs.Memory = memory.NewBudget(config.MemoryBytes)
	config.Jobs.Sender = webhook.NewSender(config.WebhookNetworks)
	queue, err := jobs.New(config.Jobs, db, config.Logger, registry)
	if err != nil {
		return err
	}
	if listener == nil {
		return queue.Run(ctx)
	}
	handler, err := server.New(server.Config{
		AdminKey: config.AdminKey,
		Origins:  config.Origins,
		Limits:   config.Limits,
		Memory:   config.Jobs.Memory,
		Sender:   config.Jobs.Sender,
		Store:    db,
		Queue:    queue,
		Logger:   config.Logger,
		Registry: registry,
	})
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return queue.Run(ctx) })
	group.Go(func() error { return serveHTTP(ctx, listener, handler, config.Logger) })
	return group.Wait()
}

// newRegistry returns a registry with the metrics of the process itself.
func newRegistry(servesAPI bool) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	// Workers are scraped like servers, so an alert needs this to notice that only workers are left.
	role := promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "dmh_serves_api",
		Help: "1 in a process that serves the API, and 0 in a worker.",
	})
	if servesAPI {
		role.Set(1)
	}
	return registry
}

// serveHTTP answers requests until ctx is done, and then lets those in hand finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	web := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: readHeaderTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		if web.Shutdown(patience) != nil {
			return web.Close()
		}
		return nil
	})
	return group.Wait()
}
