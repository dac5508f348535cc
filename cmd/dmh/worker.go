package main

import (
	"context"
	"errors"
	"net"
	"net/netip"

	"github.com/dustin/go-humanize"

	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/server"
	"dmh/internal/service"
	"dmh/internal/store"
)

// workFlags are those of any process that runs jobs.
type workFlags struct {
	logFlags `embed:""`

	Workers         int            `default:"${cores}" help:"Jobs to run at once. With 0, a server only queues them."`
	MaxAttempts     int            `default:"3" help:"Workers that may die on a job before it fails."`
	Memory          byteSize       `help:"Memory that this process may use, such as 4GB (default: the container's limit, or the machine's)." placeholder:"SIZE"`
	WebhookNetworks []netip.Prefix `help:"Private networks that webhooks may reach, such as 10.2.0.0/16." placeholder:"CIDR"`
}

func (f workFlags) config() (service.Config, error) {
	if f.Workers < 0 || f.MaxAttempts < 1 {
		return service.Config{}, errors.New("--workers cannot be negative, and --max-attempts must be at least 1")
	}
	budget, err := memory.Limit(uint64(f.Memory))
	return service.Config{
		Jobs:            jobs.Config{Workers: f.Workers, MaxAttempts: f.MaxAttempts, Build: service.Build()},
		Limits:          server.DefaultLimits(),
		MemoryBytes:     budget,
		WebhookNetworks: f.WebhookNetworks,
		Logger:          f.logger(),
	}, err
}

// byteSize is a flag such as 500MB or 2GiB.
type byteSize uint64

func (s *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*s = byteSize(bytes)
	return err
}

type workerCommand struct {
	workFlags `embed:""`

	DatabaseURL   string `help:"The PostgreSQL that the servers use." placeholder:"URL"`
	MetricsListen string `help:"Address for /healthz, /readyz and /metrics. Without it, there is none." placeholder:"ADDRESS"`
}

func (c *workerCommand) Validate() error {
	if c.DatabaseURL == "" || c.Workers == 0 {
		return errors.New("a worker needs --database-url, and --workers of at least 1")
	}
	return nil
}

func (c *workerCommand) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	var listener net.Listener
	if c.MetricsListen != "" {
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", c.MetricsListen); err != nil {
			return err
		}
	}
	return service.Database{URL: c.DatabaseURL}.Use(ctx, config.Logger, func(ctx context.Context, db *store.Store) error {
		config.Logger.InfoContext(ctx, "working", "workers", c.Workers, "build", service.Build())
		return service.Serve(ctx, listener, db, config)
	})
}
