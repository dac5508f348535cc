package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"dmh/api"
)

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
	case unreachable, busy:
		return exitUnreachable
	case !answered:
		return exitOther
	case problem.Status >= http.StatusInternalServerError:
		return exitUnreachable
	case problem.Status == http.StatusUnauthorized, problem.Status == http.StatusForbidden:
		return exitForbidden
	default:
		return exitRefused
	}
}
