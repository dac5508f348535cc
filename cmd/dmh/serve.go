package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"dmh/internal/service"
	"dmh/internal/store"
)

type serveCommand struct {
	databaseFlags `embed:""`
	workFlags     `embed:""`

	Listen      string   `default:"127.0.0.1:8080" help:"Address to listen on."`
	AdminKey    string   `help:"The admin's key. Without it, one is made and kept in the data folder." placeholder:"KEY"`
	CORSOrigins []string `name:"cors-origins" help:"Portals whose pages may call the API, such as https://portal.example.org." placeholder:"ORIGIN"`

	RateLimit    float64  `default:"${rate}" help:"Requests a second for each project, of which five seconds' worth may come at once."`
	QueueLimit   int      `default:"${queue}" help:"Unfinished jobs for each project."`
	StorageLimit byteSize `default:"${storage}" help:"Measurements and results stored for each project."`
}

func (c *serveCommand) Validate() error {
	if c.Listen == "" {
		return errors.New("--listen is empty, which would mean every interface; give an address such as 127.0.0.1:8080")
	}
	if !(c.RateLimit > 0) || c.QueueLimit < 1 || c.StorageLimit < 1 {
		return errors.New("--rate-limit, --queue-limit and --storage-limit must be above 0")
	}
	for _, origin := range c.CORSOrigins {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
			return fmt.Errorf("--cors-origins takes whole origins without a path, such as https://portal.example.org, and not %q", origin)
		}
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	config.AdminKey, config.Origins = strings.TrimSpace(c.AdminKey), c.CORSOrigins
	config.Limits.Rate, config.Limits.Quota = c.RateLimit, store.Quota{UnfinishedJobs: c.QueueLimit, Bytes: int64(c.StorageLimit)}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return err
	}
	return c.database().Use(ctx, config.Logger, func(ctx context.Context, db *store.Store) (err error) {
		if config.AdminKey == "" {
			if config.AdminKey, err = service.StoredKey(c.DataDir); err != nil {
				return err
			}
			config.Logger.InfoContext(ctx, "using the stored admin key", "file", service.KeyFile(c.DataDir))
		}
		config.Logger.InfoContext(ctx, "listening", "url", "http://"+listener.Addr().String(), "workers", c.Workers, "build", service.Build())
		return service.Serve(ctx, listener, db, config)
	})
}
