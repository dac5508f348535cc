// Command dmh analyses differential methylation hybridisation microarrays.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"dmh/internal/server"
	"dmh/internal/service"
)

type commands struct {
	Run     runCommand     `cmd:"" group:"As a client" help:"Upload files, run a job, and save its tables, figures and report."`
	Methods methodsCommand `cmd:"" group:"As a client" help:"List the server's methods, or describe one with its parameters."`
	List    listCommand    `cmd:"" group:"As a client" help:"List experiments or jobs, newest first."`
	Fetch   fetchCommand   `cmd:"" group:"As a client" help:"Wait for a job, and save its results."`
	Cancel  cancelCommand  `cmd:"" group:"As a client" help:"Cancel a job."`
	Delete  deleteCommand  `cmd:"" group:"As a client" help:"Delete a job or an experiment."`
	Project projectCommand `cmd:"" group:"As the admin" help:"Make and list projects."`
	Key     keyCommand     `cmd:"" group:"As the admin" help:"Issue, list and revoke keys."`

	Serve    serveCommand    `cmd:"" help:"Serve the API and the web pages, and work on jobs."`
	Worker   workerCommand   `cmd:"" help:"Work on jobs, without serving the API."`
	Migrate  migrateCommand  `cmd:"" help:"Bring the database's schema up to date, and exit."`
	Backup   backupCommand   `cmd:"" help:"Write the whole database to a file. Servers may keep running."`
	Restore  restoreCommand  `cmd:"" help:"Fill an empty database, or a new data folder, from a backup."`
	Simulate simulateCommand `cmd:"" help:"Write a simulated experiment with its truth."`
	Demo     demoCommand     `cmd:"" help:"Simulate, serve, upload, analyse and print the loci, all in a temporary folder."`

	Version kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	limits := server.DefaultLimits()
	command := kong.Parse(&commands{},
		kong.Name("dmh"),
		kong.Description("Analysis of differential methylation hybridisation microarrays."),
		kong.Exit(exitFromParser),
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

// stopSignals are those that end dmh in good order. Under nohup a hang-up is ignored, and
// asking to be told of it would undo that.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// exitFromParser ends the process after the help, or after a wrong command line.
func exitFromParser(code int) {
	if code != 0 {
		code = exitUsage
	}
	os.Exit(code)
}
