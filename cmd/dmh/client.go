package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"dmh/api"
	"dmh/internal/service"
)

const defaultServer = "http://127.0.0.1:8080"

// The exit codes, which scripts rely on.
const (
	exitOther       = 1
	exitUsage       = 2
	exitRefused     = 3 // the files or the parameters
	exitJobFailed   = 4
	exitUnreachable = 5
	exitForbidden   = 6
	exitInterrupted = 130
)

var errUsage = errors.New("usage")

func exitCode(err error) int {
	problem, answered := errors.AsType[*api.Problem](err)
	_, unreachable := errors.AsType[*url.Error](err)
	_, busy := errors.AsType[*api.RetryLater](err)
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, errUsage):
		return exitUsage
	case errors.Is(err, api.ErrJobUnsuccessful):
		return exitJobFailed
	case unreachable || busy || answered && problem.Status >= http.StatusInternalServerError:
		return exitUnreachable
	case answered && (problem.Status == http.StatusUnauthorized || problem.Status == http.StatusForbidden):
		return exitForbidden
	case answered:
		return exitRefused
	}
	return exitOther
}

// clientFlags are those of every command that calls a server.
type clientFlags struct {
	Server   string        `default:"${server}" group:"Server" help:"The server's URL."`
	Key      string        `group:"Server" help:"Your key. On the default server, the admin's is found by itself." placeholder:"KEY"`
	Patience time.Duration `default:"1m" group:"Server" help:"How long to keep trying while the server is away or busy."`
}

// session is a connection to a server.
type session struct {
	*api.ClientWithResponses

	patience time.Duration
}

func (f clientFlags) connect() (session, error) {
	key := f.Key
	// The admin's key is never sent to another machine unless it is named.
	if address, err := url.Parse(f.Server); err != nil || address.Host == "" {
		return session{}, fmt.Errorf("%w: --server must be a URL such as %s", errUsage, defaultServer)
	} else if key == "" && f.Server == defaultServer {
		stored, _ := os.ReadFile(service.KeyFile(cmp.Or(os.Getenv("DMH_DATA_DIR"), defaultDataDir())))
		key = cmp.Or(os.Getenv("DMH_ADMIN_KEY"), string(stored))
	}
	if key = strings.TrimSpace(key); key == "" {
		return session{}, fmt.Errorf("%w: set DMH_KEY to your key", errUsage)
	}
	client, err := api.Connect(f.Server, key)
	return session{ClientWithResponses: client, patience: max(f.Patience, time.Nanosecond)}, err
}

// retry makes a call that is safe to repeat.
func retry[T any](ctx context.Context, s session, call func() (T, error)) (T, error) {
	return api.Retry(ctx, s.patience, func(err error) { say("Trying again after: %v", err) }, call)
}

// say writes for people, on standard error.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, harmless(fmt.Sprintf(format, args...)))
}

// harmless keeps the names in a text from driving the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}
