package api

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Retry repeats a call while the server is away or asks for it to be tried again, for as
// long after its first failure as patience lasts. A call that makes something must carry
// an Idempotency-Key. notify, which may be nil, is told of each failure that will be retried.
func Retry[T any](ctx context.Context, patience time.Duration, notify func(error), call func() (T, error)) (T, error) {
	// The first try, which may be a long upload, is made before backoff starts its clock.
	result, last := call()
	isFirst := true
	_, err := backoff.Retry(ctx, func() (T, error) {
		if !isFirst {
			result, last = call()
		}
		isFirst = false
		return result, advice(last)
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

// advice tells backoff whether and when to try again.
func advice(err error) error {
	problem, answered := errors.AsType[*Problem](err)
	_, unreachable := errors.AsType[*url.Error](err)
	if pause, asked := errors.AsType[*RetryLater](err); asked {
		return &backoff.RetryAfterError{Duration: pause.After}
	}
	if err == nil || unreachable || answered && problem.Status > 501 { // 502 to 504 are a proxy's.
		return err
	}
	return backoff.Permanent(err)
}

// RetryLater wraps a [*Problem] that came with a Retry-After header.
type RetryLater struct {
	*Problem

	After time.Duration
}

func (e *RetryLater) Unwrap() error {
	return e.Problem
}
