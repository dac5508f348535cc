package main

import (
	"context"
	"errors"
	"net"

	"dmh/internal/service"
	"dmh/internal/store"
)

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
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", c.MetricsListen)
		if err != nil {
			return err
		}
	}
	database := service.Database{URL: c.DatabaseURL, Connections: int(c.DatabaseConnections)}
	return database.Use(ctx, config.Logger, func(ctx context.Context, db *store.Store) error {
		config.Logger.InfoContext(ctx, "working", "workers", c.Workers, "build", service.Build())
		return service.Serve(ctx, listener, db, config)
	})
}
