// Command dmh analyses differential methylation hybridisation microarrays.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"dmh/internal/server"
	"dmh/internal/service"
)

type commands struct {
	Run     runCommand     `cmd:"" group:"As a client" help:"Upload files, run a job, and save its tables, figures and report."`
	List    listCommand    `cmd:"" group:"As a client" help:"List experiments or jobs, newest first."`
	Fetch   fetchCommand   `cmd:"" group:"As a client" help:"Wait for a job, and save its results."`
	Cancel  cancelCommand  `cmd:"" group:"As a client" help:"Cancel a job."`
	Project projectCommand `cmd:"" group:"As the admin" help:"Make and list projects."`
	Key     keyCommand     `cmd:"" group:"As the admin" help:"Issue, list and revoke keys."`

	Serve    serveCommand    `cmd:"" help:"Serve the API and the web pages, and work on jobs."`
	Worker   workerCommand   `cmd:"" help:"Work on jobs, without serving the API."`
	Migrate  migrateCommand  `cmd:"" help:"Bring the database's schema up to date, and exit."`
	Simulate simulateCommand `cmd:"" help:"Write a simulated experiment with its truth."`
	Demo     demoCommand     `cmd:"" help:"Simulate, serve, upload, analyse and print the loci, all in a temporary folder."`

	Version kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	limits := server.DefaultLimits()
	command := kong.Parse(&commands{},
		kong.Name("dmh"),
		kong.Description("Analysis of differential methylation hybridisation microarrays."),
		kong.Exit(func(code int) { os.Exit(min(code, 1) * exitUsage) }),
		kong.DefaultEnvars("DMH"),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Vars{
			"version":  service.Build(),
			"server":   defaultServer,
			"data_dir": defaultDataDir(),
			"cores":    strconv.Itoa(runtime.GOMAXPROCS(0)),
			"rate":     fmt.Sprint(limits.Rate),
			"queue":    strconv.Itoa(limits.Quota.UnfinishedJobs),
			"storage":  humanize.Bytes(uint64(limits.Quota.Bytes)),
		},
	)
	if err := command.Run(); err != nil {
		say("dmh: %v", err)
		os.Exit(exitCode(err))
	}
}

func defaultDataDir() string {
	if os.Geteuid() == 0 {
		return "/var/lib/dmh"
	}
	return filepath.Join(xdg.DataHome, "dmh")
}

type databaseFlags struct {
	DatabaseURL string `help:"PostgreSQL to use. Without it, a private one runs in the data folder." placeholder:"URL"`
	DataDir     string `default:"${data_dir}" help:"Folder of the private PostgreSQL and of the admin key." type:"path"`
}

func (f databaseFlags) database() service.Database {
	return service.Database{URL: f.DatabaseURL, DataDir: f.DataDir}
}

type logFlags struct {
	LogLevel  slog.Level `default:"info" help:"Least level to log: debug, info, warn or error."`
	LogFormat string     `default:"json" enum:"json,text" help:"Format of the log, which goes to standard error: json or text."`
}

func (f logFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "text" {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}
