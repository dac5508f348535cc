package figure

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
)

// Names labels the places 0, 1, … of an axis, leaving some out if there are too many.
func (p Panel) Names(axis *plot.Axis, names []string) {
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += (len(names)-1)/maxLabels + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: Plain(names[i])})
	}
	axis.Tick.Marker, axis.Min, axis.Max = ticks, min(axis.Min, -0.6), max(axis.Max, float64(len(names))-0.4)
	if len(ticks) > maxLabels/2 {
		axis.Tick.Label.Font.Size = tickSize - 2
	}
	if axis == &p.X {
		axis.Tick.Label.Rotation, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
	}
}

// TicksAt labels an axis whose values have been transformed.
func TicksAt(transform func(float64) float64, values ...float64) (ticks plot.ConstantTicks) {
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: transform(v), Label: strconv.FormatFloat(v, 'f', -1, 64)})
	}
	return ticks
}

// RoundTicks marks multiples of 1, 2 or 5 times a power of ten.
type RoundTicks struct {
	Whole bool // for counts
}

// Ticks returns the marks between two values.
func (r RoundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	const most = 8
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	if r.Whole {
		step = max(step, 1)
	}
	for i := math.Ceil(low / step); i*step <= high && len(ticks) <= most; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: fmt.Sprintf("%.6g", i*step+0)})
	}
	return ticks
}
