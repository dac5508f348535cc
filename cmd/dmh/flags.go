package main

import (
	"errors"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"
	"github.com/dustin/go-humanize"

	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/server"
	"dmh/internal/service"
)

// databaseFlags are those of a command that can use either kind of database.
type databaseFlags struct {
	DatabaseURL string `help:"PostgreSQL to use. Without it, a private one runs in the data folder." placeholder:"URL"`
	DataDir     string `default:"${data_dir}" help:"Folder of the private PostgreSQL and of the admin key." type:"path"`
}

func (f databaseFlags) database() service.Database {
	return service.Database{URL: f.DatabaseURL, DataDir: f.DataDir}
}

func defaultDataDir() string {
	if os.Geteuid() == 0 {
		return "/var/lib/dmh"
	}
	return filepath.Join(xdg.DataHome, "dmh")
}

type logFlags struct {
	LogLevel  slog.Level `default:"info" help:"Least level to log: debug, info, warn or error."`
	LogFormat string     `default:"json" enum:"json,text" help:"Format of the log, which goes to standard error: json or text."`
}

// quietLog suits a command that a person runs and that reports for itself.
var quietLog = logFlags{LogLevel: slog.LevelWarn, LogFormat: "text"}

func (f logFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "text" {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}

// workFlags are those of any process that runs jobs.
type workFlags struct {
	logFlags `embed:""`

	Workers     int      `default:"${cores}" help:"Jobs to run at once. With 0, a server only queues them."`
	MaxAttempts int      `default:"3" help:"Workers that may die on a job before it fails."`
	Memory      byteSize `help:"Memory to use, such as 4GB (default: the container's limit, or the machine's)." placeholder:"SIZE"`

	StaleAfter time.Duration `default:"15s" help:"How long a process may be silent before its jobs go to others. Give all the same."`

	DatabaseConnections uint16         `help:"Size of this process's pool of connections to PostgreSQL." placeholder:"N"`
	WebhookNetworks     []netip.Prefix `help:"Private networks that webhooks may reach, such as 10.2.0.0/16." placeholder:"CIDR"`
}

func (f workFlags) config() (service.Config, error) {
	if f.Workers < 0 || f.MaxAttempts < 1 {
		return service.Config{}, errors.New("--workers cannot be negative, and --max-attempts must be at least 1")
	}
	if f.StaleAfter < time.Second {
		return service.Config{}, errors.New("--stale-after must be at least 1s, or a busy process would be taken for a dead one")
	}
	budget, err := memory.Limit(uint64(f.Memory))
	if err != nil {
		return service.Config{}, err
	}
	return service.Config{
		Jobs:            jobs.Config{Workers: f.Workers, MaxAttempts: f.MaxAttempts, StaleAfter: f.StaleAfter, Build: service.Build()},
		Limits:          server.DefaultLimits(),
		MemoryBytes:     budget,
		WebhookNetworks: f.WebhookNetworks,
		Logger:          f.logger(),
	}, nil
}

// byteSize is a flag such as 500MB or 2GiB.
type byteSize uint64

func (s *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*s = byteSize(bytes)
	return err
}
