package reference

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// PeakMB runs work once, and returns the most memory that the process held
// meanwhile, garbage included.
func PeakMB(work func()) float64 {
	debug.FreeOSMemory()
	done := make(chan struct{})
	peak := make(chan uint64)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		ticker := time.NewTicker(time.Millisecond)
		defer ticker.Stop()
		for most := uint64(0); ; {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-ticker.C:
			case <-done:
				peak <- most
				return
			}
		}
	}()
	work()
	close(done)
	return float64(<-peak) / 1e6
}
