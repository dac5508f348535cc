package ingest

import (
	"context"
	"math"
	"math/bits"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/parallel"
)

// checkCopies refuses arrays with the same values, which a method would take
// for perfectly consistent replicates.
func checkCopies(ctx context.Context, arrays []parsed.Array, kind experiment.Kind, report *problem.Report) error {
	// The first rows tell nearly all arrays apart, and only the others are hashed in full.
	const firstRows = 1000
	hashes := make([]uint64, len(arrays))
	sharers := map[uint64]int{}
	for i, array := range arrays {
		hashes[i] = hashArray(array, kind, firstRows)
		sharers[hashes[i]]++
	}
	err := parallel.Each(ctx, len(arrays), func(i int) {
		if sharers[hashes[i]] > 1 {
			hashes[i] = hashArray(arrays[i], kind, math.MaxInt)
		}
	})
	if err != nil {
		return err
	}

	originals := map[uint64]parsed.Array{}
	for i, array := range arrays {
		original, isSeen := originals[hashes[i]]
		if !isSeen {
			originals[hashes[i]] = array
		} else if isCopy(array, original, kind) {
			report.Add(array.At.Problem("array %s has the same values as array %s; one of them is probably a copy", array.ID, original.ID))
		}
	}
	return nil
}

// hashArray need only be quick, as arrays with the same hash are then compared.
func hashArray(array parsed.Array, kind experiment.Kind, rows int) (hash uint64) {
	const oddMultiplier = 0x9E3779B97F4A7C15
	for _, channel := range kind.Channels() {
		values := array.Fields[channel].Values
		for _, v := range values[:min(rows, len(values))] {
			if math.IsNaN(v) {
				v = math.Inf(1) // NaN has many forms.
			}
			hash = bits.RotateLeft64(hash, 29)*oddMultiplier + math.Float64bits(v)
		}
	}
	return hash
}

// isCopy is false for two arrays without values.
func isCopy(a, b parsed.Array, kind experiment.Kind) bool {
	hasValues := false
	for _, channel := range kind.Channels() {
		if !parsed.SameNumbers(a.Fields[channel].Values, b.Fields[channel].Values) {
			return false
		}
		hasValues = hasValues || a.Fields[channel].HasNumbers()
	}
	return hasValues
}
