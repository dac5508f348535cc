package main

import (
	"context"
	"net"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"dmh/api"
	"dmh/internal/demo"
	"dmh/internal/service"
	"dmh/internal/store"
)

type demoCommand struct {
	Seed uint64 `default:"1" help:"Seed of the random numbers."`
}

func (c *demoCommand) Run(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "dmh-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	flags := workFlags{logFlags: quietLog, Workers: 1, MaxAttempts: 1, StaleAfter: time.Minute}
	config, err := flags.config()
	if err != nil {
		return err
	}
	config.AdminKey = store.NewSecret()
	database := service.Database{DataDir: folder}
	return database.Use(ctx, config.Logger, func(ctx context.Context, db *store.Store) error {
		return c.serveAndRun(ctx, db, config)
	})
}

// serveAndRun serves on a free port for as long as the demonstration takes.
func (c *demoCommand) serveAndRun(ctx context.Context, db *store.Store, config service.Config) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	client, err := api.Connect("http://"+listener.Addr().String(), config.AdminKey)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	serving, stop := context.WithCancel(ctx)
	group.Go(func() error { return service.Serve(serving, listener, db, config) })
	group.Go(func() error {
		defer stop()
		return demo.Run(ctx, os.Stdout, client, c.Seed)
	})
	return group.Wait()
}
