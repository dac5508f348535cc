package qc

import (
	"fmt"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

const (
	// A 16-bit scanner's saturated spots read a little under its limit, once it has
	// taken off its dark offset.
	nearSaturation = 65_000
	scannerLimit   = 65_535

	// An intensity is impossible if it is beyond both of these: four times what a 20-bit scanner
	// reads, and, since tables may be in other units, a multiple of its column's bright spots.
	beyondAnyScanner  = 1 << 22
	beyondBrightSpots = 100
	brightQuantile    = 0.95
)

// onScale returns a raw intensity as an experiment would store it.
func onScale(scale experiment.Scale, intensity float64) float64 {
	if scale == experiment.Log2 {
		return math.Log2(intensity)
	}
	return intensity
}

// saturated goes by the scanner's word, and else by the intensities.
func saturated(e *experiment.Experiment, array experiment.Array) (count int) {
	for _, code := range array.Saturated {
		count += stats.Indicator(code != 0)
	}
	if array.Saturated != nil || e.Kind == experiment.Ratios {
		return count
	}
	low := onScale(e.Scale, nearSaturation)
	high := onScale(e.Scale, scannerLimit+1)
	first := array.Values[e.Kind.Channels()[0]]
	second := array.Values[e.Kind.Channels()[1]]
	for i := range first {
		count += stats.Indicator(first[i] >= low && first[i] <= high || second[i] >= low && second[i] <= high)
	}
	return count
}

// impossibleIntensity names an array's largest intensity that no scanner could have read, if it
// has one in a spot that analyses use.
func impossibleIntensity(e *experiment.Experiment, id experiment.ArrayID) string {
	if e.Kind == experiment.Ratios {
		return ""
	}
	var (
		count, worstRow int
		worst           float64
		worstField      experiment.Field
	)
	array := e.Arrays[id]
	for _, field := range e.Kind.Fields() {
		values := array.Values[field]
		for _, row := range impossibleRows(values, e.Scale) {
			if !isUsed(e.Probes, array, row) {
				continue
			}
			count++
			if values[row] > worst {
				worst = values[row]
				worstRow = row
				worstField = field
			}
		}
	}
	if count == 0 {
		return ""
	}
	others := ""
	if count > 1 {
		others = fmt.Sprintf(" (the largest of %d such)", count)
	}
	const message = "array %s has an intensity far beyond any scanner's range: %g for probe %s, in %s%s; " +
		"one such value can change a whole list, so correct it or flag the spot, and upload again"
	return fmt.Sprintf(message, id, worst, e.Probes.Names[worstRow], worstField, others)
}

func impossibleRows(values []float64, scale experiment.Scale) []int {
	rows := rowsAbove(values, onScale(scale, beyondAnyScanner))
	if rows == nil {
		return nil
	}
	// The largest value is left out, or in a short column it would be its own yardstick.
	present := stats.AppendPresent(nil, values)
	stats.Select(present, len(present)-1)
	bright := stats.Quantile(present[:len(present)-1], brightQuantile)
	if scale == experiment.Log2 {
		bright = math.Exp2(bright)
	}
	return rowsAbove(values, onScale(scale, max(beyondAnyScanner, beyondBrightSpots*bright)))
}

func rowsAbove(values []float64, limit float64) []int {
	var rows []int
	for row, value := range values {
		if value > limit && !math.IsInf(value, 1) {
			rows = append(rows, row)
		}
	}
	return rows
}

// isUsed reports whether a spot is neither excluded nor flagged as bad.
func isUsed(probes experiment.Probes, array experiment.Array, row int) bool {
	if probes.Excluded != nil && probes.Excluded[row] {
		return false
	}
	if array.Flags == nil {
		return true
	}
	flag := array.Flags[row]
	return flag == experiment.FlagNone || flag == experiment.FlagGood || flag == experiment.FlagWeak
}
