package main

import (
	"context"
	"errors"
	"net"
	"strings"

	"dmh/internal/ingest"
	"dmh/internal/jobs"
	"dmh/internal/service"
	"dmh/internal/store"
)

type serveCommand struct {
	databaseFlags `embed:""`
	logFlags      `embed:""`

	Listen   string `default:"127.0.0.1:8080" help:"Address to listen on."`
	Workers  int    `default:"${cores}" help:"Jobs to run at once. With 0, this server only queues them."`
	AdminKey string `help:"Key that clients must send. Without it, one is made and kept in the data folder." placeholder:"KEY"`
}

func (c *serveCommand) Validate() error {
	if c.Workers < 0 {
		return errors.New("--workers cannot be negative")
	}
	if c.Listen == "" {
		return errors.New("--listen is empty, which would mean every interface; give an address such as 127.0.0.1:8080")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	logger := c.logger()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return err
	}
	return c.database().Use(ctx, logger, func(ctx context.Context, db *store.Store) (err error) {
		key := strings.TrimSpace(c.AdminKey)
		if key == "" {
			if key, err = service.StoredKey(c.DataDir); err != nil {
				return err
			}
			logger.InfoContext(ctx, "using the stored admin key", "file", service.KeyFile(c.DataDir))
		}
		logger.InfoContext(ctx, "listening", "url", "http://"+listener.Addr().String(), "workers", c.Workers, "build", service.Build())
		return service.Serve(ctx, listener, db, service.Config{
			AdminKey: key,
			Jobs:     jobs.Config{Workers: c.Workers, Build: service.Build()},
			Limits:   ingest.DefaultLimits(),
			Logger:   logger,
		})
	})
}
