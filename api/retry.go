package api

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Retry repeats a call for as long as patience lasts, while the server is away or asks
// for it to be tried again. A call that makes something must carry an Idempotency-Key.
// notify, which may be nil, is told of each failure that will be retried.
func Retry[T any](ctx context.Context, patience time.Duration, notify func(error), call func() (T, error)) (T, error) {
	var last error
	result, err := backoff.Retry(ctx, func() (result T, _ error) {
		result, last = call()
		problem, answered := errors.AsType[*Problem](last)
		_, unreachable := errors.AsType[*url.Error](last)
		if pause, asked := errors.AsType[*RetryLater](last); asked {
			return result, &backoff.RetryAfterError{Duration: pause.After}
		}
		if last == nil || unreachable || answered && problem.Status > 501 { // 502 to 504 are a proxy's.
			return result, last
		}
		return result, backoff.Permanent(last)
	}, backoff.WithMaxElapsedTime(patience), backoff.WithNotify(func(error, time.Duration) {
		if notify != nil {
			notify(last)
		}
	}))
	if err != nil && ctx.Err() == nil {
		err = last
	}
	return result, err
}

// RetryLater wraps a [*Problem] that came with a Retry-After header.
type RetryLater struct {
	*Problem

	After time.Duration
}

func (e *RetryLater) Unwrap() error {
	return e.Problem
}
