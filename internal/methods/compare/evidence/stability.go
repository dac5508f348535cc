package evidence

import (
	"context"
	"sync"

	"dmh/internal/parallel"
)

// Stability says how well a list stands up to resampling each class.
type Stability struct {
	// Shares has, for each locus, the share of the resamples that call it again in the same direction.
	Shares []float64

	// Failures counts the resamples on which the method fails, and so calls none.
	Failures int
}

// Stability runs the method again on each resample.
func (s Study) Stability(ctx context.Context, loci []Locus, resampleDone func()) (Stability, error) {
	indexOf := make(map[int]int, len(loci))
	for i, locus := range loci {
		indexOf[locus.Probe] = i
	}
	var mutex sync.Mutex
	stability := Stability{Shares: make([]float64, len(loci))}
	err := parallel.Each(ctx, s.Resamples, func(i int) {
		defer resampleDone()
		again, failure := s.Select(ctx, s.Labels.Resample(s.Seed, i), s.Labels)
		mutex.Lock()
		defer mutex.Unlock()
		if failure != nil {
			stability.Failures++
		}
		for _, locus := range again {
			if k, ok := indexOf[locus.Probe]; ok && loci[k].Hyper == locus.Hyper {
				stability.Shares[k]++
			}
		}
	})
	for i := range stability.Shares {
		stability.Shares[i] /= float64(s.Resamples)
	}
	return stability, err
}
