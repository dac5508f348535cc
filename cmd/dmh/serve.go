package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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
	CORSOrigins []string `name:"cors-origins" help:"Portals that may call the API, such as https://portal.example.org." placeholder:"ORIGIN"`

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
		if !isOrigin(origin) {
			return fmt.Errorf("--cors-origins takes whole origins without a path, such as https://portal.example.org, and not %q", origin)
		}
	}
	return nil
}

// isOrigin reports whether a text is a scheme and one host, and nothing more.
func isOrigin(text string) bool {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || strings.Contains(text, "*") {
		return false
	}
	return text == address.Scheme+"://"+address.Host
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	config.Origins = c.CORSOrigins
	config.Limits.Rate = c.RateLimit
	config.Limits.Quota = store.Quota{UnfinishedJobs: c.QueueLimit, Bytes: int64(c.StorageLimit)}

	// A port that is taken shows before the database is touched.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return err
	}
	database := c.database()
	database.Connections = int(c.DatabaseConnections)
	return database.Use(ctx, config.Logger, func(ctx context.Context, db *store.Store) error {
		key, err := c.adminKey(ctx, config.Logger)
		if err != nil {
			return err
		}
		config.AdminKey = key
		address := "http://" + listener.Addr().String()
		config.Logger.InfoContext(ctx, "listening", "url", address, "workers", c.Workers, "build", service.Build())
		return service.Serve(ctx, listener, db, config)
	})
}

func (c *serveCommand) adminKey(ctx context.Context, logger *slog.Logger) (string, error) {
	given := strings.TrimSpace(c.AdminKey)
	if given != "" {
		return given, nil
	}
	logger.InfoContext(ctx, "using the stored admin key", "file", service.KeyFile(c.DataDir))
	return service.StoredKey(c.DataDir)
}
