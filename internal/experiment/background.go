package experiment

import (
	"math"

	"dmh/internal/stats/normexp"
)

// Background is a way to take a spot's local background out of its intensity.
type Background string

// The ways.
const (
	Multiplicative Background = "multiplicative" // log2 foreground − log2 background
	Subtract       Background = "subtract"       // log2 (foreground − background)
	Normexp        Background = "normexp"        // log2 (the signal to expect of that difference + an offset)
	NoCorrection   Background = "none"
)

// Correction says how to correct intensities for their background.
type Correction struct {
	Background Background
	Offset     float64 // what Normexp adds, to steady the ratios of dim spots
}

// DefaultCorrection returns the correction that is usual for the kind: the MLDA
// paper's for digestion, and otherwise limma's.
func (k Kind) DefaultCorrection() Correction {
	if k == Digestion {
		return Correction{Background: Multiplicative}
	}
	return Correction{Background: Subtract}
}

// LostToBackground counts the spots of an array that have intensities, but none
// that are positive once they are corrected.
func (e *Experiment) LostToBackground(id ArrayID, correction Correction) (lost int) {
	values := e.Arrays[id].Values
	channels := e.Kind.Channels()
	canLose := correction.Background == Subtract || correction.Background == Multiplicative
	if !canLose || values[channels[0].Background()] == nil {
		return 0
	}
	zero := 0.0
	if e.Scale == Log2 {
		zero = math.Inf(-1)
	}
	survives := func(foreground, background float64) bool {
		if correction.Background == Subtract {
			return foreground > background
		}
		return background > zero
	}
	first := values[channels[0]]
	second := values[channels[1]]
	firstBackground := values[channels[0].Background()]
	secondBackground := values[channels[1].Background()]
	for i := range first {
		hasIntensities := first[i] > zero && second[i] > zero
		if hasIntensities && (!survives(first[i], firstBackground[i]) || !survives(second[i], secondBackground[i])) {
			lost++
		}
	}
	return lost
}

// corrected returns a channel in log2, without its background, which may be nil. Values that
// have no logarithm come out as NaN or infinite.
func (s Scale) corrected(foreground, background []float64, correction Correction) []float64 {
	if correction.Background == Normexp {
		return s.byNormexp(foreground, background, correction.Offset)
	}
	isUncorrected := background == nil || correction.Background == NoCorrection
	if isUncorrected && s == Log2 {
		return foreground
	}
	values := make([]float64, len(foreground))
	switch {
	case isUncorrected:
		for i, f := range foreground {
			values[i] = log2(f)
		}
	case correction.Background == Multiplicative:
		for i, f := range foreground {
			values[i] = s.log2Ratio(f, background[i])
		}
	default:
		for i, f := range foreground {
			values[i] = log2(s.raw(f) - s.raw(background[i]))
		}
	}
	return values
}

// byNormexp fits the model to every spot that has a value, flagged or not, since the dim spots
// that scanners flag are what shows the noise. A channel that does not vary is left as it is.
func (s Scale) byNormexp(foreground, background []float64, offset float64) []float64 {
	values := make([]float64, len(foreground))
	for i, f := range foreground {
		values[i] = s.raw(f)
		if background != nil {
			values[i] -= s.raw(background[i])
		}
		if math.IsInf(values[i], 0) {
			values[i] = math.NaN()
		}
	}
	model, isFitted := normexp.Fit(values)
	for i, value := range values {
		if isFitted {
			value = model.Signal(value)
		}
		values[i] = log2(value + offset)
	}
	return values
}

// log2 is faster than math.Log2, which splits v twice.
func log2(v float64) float64 {
	return math.Log(v) * math.Log2E
}

// log2Ratio divides before it takes the logarithm, so that equal ratios stay equal.
func (s Scale) log2Ratio(a, b float64) float64 {
	if s == Log2 {
		return a - b
	}
	return log2(a / max(b, 0))
}

func (s Scale) raw(v float64) float64 {
	if s == Raw {
		return v
	}
	return math.Exp2(v)
}
