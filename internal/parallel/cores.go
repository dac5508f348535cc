package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// cores is what GOMAXPROCS was before KeepResponsive raised it, or 0.
var cores atomic.Int64

var startingCores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// KeepResponsive lets the process have more threads than loops keep busy, for up to
// jobs of them at once. Go notices a request at once only while it has a thread to
// spare; otherwise the request waits up to 20 ms for a loop to be preempted.
func KeepResponsive(jobs int) {
	cores.Store(int64(startingCores()))
	runtime.GOMAXPROCS(2*startingCores() + jobs)
}

type peersKey struct{}

// Among returns a context whose loops take an equal share of the cores with a changing
// number of peers, itself included, and give way to all other work.
func Among(ctx context.Context, peers *atomic.Int64) context.Context {
	return context.WithValue(ctx, peersKey{}, peers)
}

// width returns the number of goroutines for a loop that starts now.
func width(ctx context.Context) int {
	all := cores.Load()
	if all == 0 {
		all = int64(runtime.GOMAXPROCS(0))
	}
	if peers, ok := ctx.Value(peersKey{}).(*atomic.Int64); ok {
		return int(max(all/max(peers.Load(), 1), 1))
	}
	return int(all)
}
