package figure

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	// mostNames is the most that are written along an axis. The panel grows to hold them.
	mostNames = 100

	// namePitch is the least distance between two names.
	namePitch = nameSize + 1.5
)

// Names labels the places 0, 1, … of one of the panel's axes, after its data has been added.
// The panel grows so that they do not collide, and of very many only every few are written.
func (p Panel) Names(axis *plot.Axis, names []string) {
	names = PlainNames(names)
	stride := (len(names)-1)/mostNames + 1
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += stride {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: names[i]})
	}
	axis.Tick.Marker = ticks
	axis.Tick.Label.Font.Size = nameSize
	axis.Min = min(axis.Min, -0.6)
	axis.Max = max(axis.Max, float64(len(names))-0.4)

	length := vg.Length(axis.Max-axis.Min) / vg.Length(stride) * namePitch
	if axis == &p.Y {
		p.extras.leastData.Y = length
		return
	}
	p.extras.leastData.X = length
	for i := range ticks {
		ticks[i].Label += "\u00a0\u00a0" // gonum would run turned text into its tick.
	}
	axis.Tick.Label.Rotation = math.Pi / 2
	axis.Tick.Label.XAlign = text.XRight
	axis.Tick.Label.YAlign = text.YCenter
}

// ShareY gives panels one range of y, so that they can be compared.
func ShareY(a, b Panel) {
	a.Y.Min = min(a.Y.Min, b.Y.Min)
	a.Y.Max = max(a.Y.Max, b.Y.Max)
	b.Y.Min = a.Y.Min
	b.Y.Max = a.Y.Max
}

// TicksAt labels an axis whose values have been transformed.
func TicksAt(transform func(float64) float64, values ...float64) plot.ConstantTicks {
	var ticks plot.ConstantTicks
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: transform(v), Label: withMinus(strconv.FormatFloat(v, 'f', -1, 64))})
	}
	return ticks
}

// PowersOfTen labels an axis of log10 counts.
func PowersOfTen() plot.ConstantTicks {
	return TicksAt(math.Log10, 1, 10, 100, 1000, 10_000, 100_000, 1_000_000)
}

// RoundTicks marks multiples of 1, 2 or 5 times a power of ten.
type RoundTicks struct {
	Whole bool // for counts
	Most  int  // the most steps, where labels are long; 8 if unset
}

// Ticks returns the marks between two values.
func (r RoundTicks) Ticks(low, high float64) []plot.Tick {
	most := 8
	if r.Most > 0 {
		most = r.Most
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/float64(most))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > float64(most) {
			step *= factor
		}
	}
	if r.Whole {
		step = max(step, 1)
	}
	var ticks []plot.Tick
	for i := math.Ceil(low / step); i*step <= high && len(ticks) <= most; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: number(i*step, 10)})
	}
	return ticks
}

// number writes a value with at most some significant digits.
func number(v float64, digits int) string {
	if v == 0 {
		return "0" // and not −0
	}
	return withMinus(fmt.Sprintf("%.*g", digits, v))
}

func withMinus(number string) string {
	return strings.ReplaceAll(number, "-", "−")
}
