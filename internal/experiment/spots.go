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

// Correction is a way to take a spot's local background out of its intensity.
type Correction string

// The background corrections.
const (
	Multiplicative Correction = "multiplicative" // log2 foreground − log2 background
	Subtract       Correction = "subtract"       // log2 (foreground − background)
	NoCorrection   Correction = "none"
)

// DefaultCorrection returns the correction that is usual for the kind: the MLDA
// paper's for digestion, and otherwise limma's.
func (k Kind) DefaultCorrection() Correction {
	if k == Digestion {
		return Multiplicative
	}
	return Subtract
}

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
			if !(math.Abs(v) <= maxLog2) { // Written so as to hold for NaN.
				spots.Quality[i] = Missing
			}
		}
		spots.Channels = append(spots.Channels, values)
	}
	return spots
}

// LostToBackground counts the spots of an array that have intensities, but none
// that are positive once they are corrected.
func (e *Experiment) LostToBackground(id ArrayID, correction Correction) (lost int) {
	values, channels := e.Arrays[id].Values, e.Kind.Channels()
	if correction == NoCorrection || values[channels[0].Background()] == nil {
		return 0
	}
	zero := map[Scale]float64{Raw: 0, Log2: math.Inf(-1)}[e.Scale]
	survives := func(foreground, background float64) bool {
		return correction == Subtract && foreground > background || correction == Multiplicative && background > zero
	}
	first, second := values[channels[0]], values[channels[1]]
	firstBackground, secondBackground := values[channels[0].Background()], values[channels[1].Background()]
	for i := range first {
		if first[i] > zero && second[i] > zero && (!survives(first[i], firstBackground[i]) || !survives(second[i], secondBackground[i])) {
			lost++
		}
	}
	return lost
}

// Ratios returns log2 ratios in which positive means methylated, with NaN for the
// spots that are worse than worst. It may share memory with the experiment.
func (s Spots) Ratios(kind Kind, worst Quality) []float64 {
	first, ratios := s.Channels[0], s.Channels[0]
	switch kind {
	case Digestion:
		ratios = floats.SubTo(make([]float64, len(first)), s.Channels[1], first)
	case Reference:
		ratios = floats.SubTo(make([]float64, len(first)), first, s.Channels[1])
	}
	for i, quality := range s.Quality {
		if quality > worst && !math.IsNaN(ratios[i]) {
			if &ratios[0] == &first[0] {
				ratios = slices.Clone(first)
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

// corrected returns a channel in log2, without its background. Values that have
// no logarithm come out as NaN or infinite.
func (s Scale) corrected(foreground, background []float64, correction Correction) []float64 {
	if background == nil {
		correction = NoCorrection
	}
	if s == Log2 && correction == NoCorrection {
		return foreground
	}
	values := make([]float64, len(foreground))
	for i, f := range foreground {
		switch correction {
		case NoCorrection:
			values[i] = s.log2(f)
		case Multiplicative:
			values[i] = s.log2Ratio(f, background[i])
		case Subtract:
			values[i] = Raw.log2(s.raw(f) - s.raw(background[i]))
		}
	}
	return values
}

func (s Scale) log2(v float64) float64 {
	if s == Log2 {
		return v
	}
	return math.Log(v) * math.Log2E // Faster than math.Log2, which splits v twice.
}

// log2Ratio divides before it takes the logarithm, so that equal ratios stay equal.
func (s Scale) log2Ratio(a, b float64) float64 {
	if s == Log2 {
		return a - b
	}
	return s.log2(a / max(b, 0))
}

func (s Scale) raw(v float64) float64 {
	if s == Raw {
		return v
	}
	return math.Exp2(v)
}
