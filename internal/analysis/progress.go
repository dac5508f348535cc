package analysis

import "sync/atomic"

// Progress reports the share of the work that is done. It may be called from
// any goroutine, and must return at once.
type Progress func(done float64)

// NoProgress is for work that nobody watches.
var NoProgress Progress = func(float64) {}

// Part returns the progress of a stage that takes the work from one share to another.
func (p Progress) Part(from, to float64) Progress {
	return func(done float64) { p(from + (to-from)*done) }
}

// Counter returns a function that is told how many of total steps have just ended.
func (p Progress) Counter(total int) func(steps int) {
	var done atomic.Int64
	return func(steps int) {
		soFar := done.Add(int64(steps))
		p(float64(soFar) / float64(total))
	}
}

// Ticker returns a function to call as each of total steps ends.
func (p Progress) Ticker(total int) func() {
	count := p.Counter(total)
	return func() { count(1) }
}
