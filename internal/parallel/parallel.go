// Package parallel spreads a loop over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for every i in [0, n) and waits for the calls to end. Once ctx
// is done it starts no more of them and returns the context's error.
//
// A panic in do is raised again on the caller's goroutine, where it can be
// recovered; on its own it would end the process.
func Each(ctx context.Context, n int, do func(i int)) error {
	return EachWith(ctx, n, func(_ *struct{}, i int) { do(i) })
}

// EachWith is [Each] for loops that reuse memory: the calls on one goroutine
// share a scratch value, which starts as zero.
func EachWith[Scratch any](ctx context.Context, n int, do func(scratch *Scratch, i int)) error {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[string]
		workers  sync.WaitGroup
	)
	for range min(n, width(ctx)) {
		workers.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", value, debug.Stack())))
				}
			}()
			if ctx.Value(peersKey{}) != nil {
				giveWay()
			}
			var scratch Scratch
			for ctx.Err() == nil && panicked.Load() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				do(&scratch, i)
			}
		})
	}
	workers.Wait()
	if report := panicked.Load(); report != nil {
		panic(*report)
	}
	return ctx.Err()
}
