package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Quality says how far a spot can be trusted. Larger is worse.
type Quality uint8

// The qualities.
const (
	Good    Quality = iota
	Weak            // has values, which are not to be trusted
	Missing         // has no finite values, or is flagged bad
)

// The GenePix flags with a meaning of their own. Any other marks a bad spot.
const (
	FlagNone int8 = 0
	FlagGood int8 = 100
	FlagWeak int8 = -50
	FlagBad  int8 = -100
)

// maxLog2 is the logarithm of the largest float64. No finite intensity lies
// beyond it, and the squares of what lies within it cannot overflow.
const maxLog2 = 1024

// Spots is an array as the methods see it.
type Spots struct {
	// Channels holds corrected log2 values, in the order of [Kind.Channels]. It
	// may share memory with the experiment.
	Channels [][]float64
	Quality  []Quality
}

// Spots prepares one array for analysis.
func (e *Experiment) Spots(id ArrayID, correction Correction) Spots {
	array := e.Arrays[id]
	spots := Spots{Quality: make([]Quality, len(e.Probes.Names))}
	for i, flag := range array.Flags {
		switch flag {
		case FlagNone, FlagGood:
		case FlagWeak:
			spots.Quality[i] = Weak
		default:
			spots.Quality[i] = Missing
		}
	}
	for _, channel := range e.Kind.Channels() {
		values := e.Scale.corrected(array.Values[channel], array.Values[channel.Background()], correction)
		for i, v := range values {
			if math.IsNaN(v) || math.Abs(v) > maxLog2 {
				spots.Quality[i] = Missing
			}
		}
		spots.Channels = append(spots.Channels, values)
	}
	return spots
}

// Ratios returns log2 ratios in which positive means methylated, with NaN for the
// spots that are worse than worst. It may share memory with the experiment.
func (s Spots) Ratios(kind Kind, worst Quality) []float64 {
	first := s.Channels[0]
	ratios := first
	switch kind {
	case Digestion:
		ratios = floats.SubTo(make([]float64, len(first)), s.Channels[1], first)
	case Reference:
		ratios = floats.SubTo(make([]float64, len(first)), first, s.Channels[1])
	}
	isShared := kind == Ratios
	for i, quality := range s.Quality {
		if quality > worst && !math.IsNaN(ratios[i]) {
			if isShared {
				ratios = slices.Clone(first)
				isShared = false
			}
			ratios[i] = math.NaN()
		}
	}
	return ratios
}

// OfControls returns the controls' values in a column, without the missing ones.
func (p Probes) OfControls(column []float64) (values []float64) {
	for row, isControl := range p.Control {
		if isControl && !math.IsNaN(column[row]) {
			values = append(values, column[row])
		}
	}
	return values
}

// Brightness returns the mean of each spot's two log2 intensities.
func (s Spots) Brightness() []float64 {
	means := floats.AddTo(make([]float64, len(s.Quality)), s.Channels[0], s.Channels[1])
	floats.Scale(0.5, means)
	return means
}
