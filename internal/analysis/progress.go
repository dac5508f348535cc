package analysis

import "sync/atomic"

// Progress reports the share of the work that is done. It may be called from
// any goroutine, and must return at once.
type Progress func(done float64)

// part returns the progress of a stage that takes the work from one share to another.
func (p Progress) part(from, to float64) Progress {
	return func(done float64) { p(from + (to-from)*done) }
}

// counter returns a function that is told how many of total steps have just ended.
func (p Progress) counter(total int) func(steps int) {
	var done atomic.Int64
	return func(steps int) { p(float64(done.Add(int64(steps))) / float64(total)) }
}

// ticker returns a function to call as each of total steps ends.
func (p Progress) ticker(total int) func() {
	count := p.counter(total)
	return func() { count(1) }
}
