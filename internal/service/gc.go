package service

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Go collects once garbage reaches a fixed percentage of the live heap. No one percentage suits
// dmh, whose heap runs from 10 MB to gigabytes: a low one collects all the time during a small
// job, and a high one adds a gigabyte to a large one. Since a large heap is mostly numbers, which
// the collector need not scan, dmh allows about the same amount of garbage at every size.
const (
	garbageBytes = 96 << 20

	// These bound the time that a vast heap spends on collecting, and how far a small one
	// can overshoot before the next adjustment.
	leastGCPercent = 10
	mostGCPercent  = 400

	gcAdjustInterval = 50 * time.Millisecond
)

// gcPercent returns the setting that allows garbageBytes beside a live heap.
func gcPercent(liveBytes uint64) int {
	percent := 100 * garbageBytes / max(liveBytes, 1)
	return int(min(max(percent, leastGCPercent), mostGCPercent))
}

// paceGC keeps the collector's setting in step with the heap until ctx is done, unless the
// operator has chosen one. The limit from DMH_MEMORY holds either way.
func paceGC(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	ticker := time.NewTicker(gcAdjustInterval)
	defer ticker.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	current := 0
	for {
		metrics.Read(live)
		wanted := gcPercent(live[0].Value.Uint64())
		if wanted != current { // Each change stops the program for a moment.
			debug.SetGCPercent(wanted)
			current = wanted
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
