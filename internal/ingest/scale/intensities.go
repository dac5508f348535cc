package scale

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
)

const mixed = "raw and logged columns are mixed"

func (j Judge) scaleOfIntensities(channels []channel, arrays []parsed.Array, kind experiment.Kind) experiment.Scale {
	scale := cmp.Or(j.Stated, commonScale(channels))
	for _, c := range channels {
		j.checkIntensities(c, scale)
	}
	if scale == experiment.Log2 {
		j.checkLoggedBackgrounds(arrays, kind)
		j.checkLogBase(channels)
	}
	if j.Base != "" && j.Base != scale {
		j.Report.Add(channels[0].At.Problem("%s: this one is %s, and the extended experiment is %s", mixed, scale, j.Base))
	}
	return scale
}

// commonScale returns the scale of most channels, so that the odd ones are named.
func commonScale(channels []channel) experiment.Scale {
	votes := map[experiment.Scale]int{}
	for _, c := range channels {
		votes[c.scale()]++
	}
	if votes[experiment.Raw] > votes[experiment.Log2] {
		return experiment.Raw
	}
	return experiment.Log2
}

func (j Judge) checkIntensities(c channel, scale experiment.Scale) {
	if j.Report.IsFull() {
		return
	}
	figures := func() string { return fmt.Sprintf("with a median of %g and a maximum of %g", c.median(), c.max) }
	own := c.scale()
	switch {
	case own == "" && j.Stated == "":
		j.Report.Add(c.At.Problem("the column fits neither scale, %s; correct the values above %d, or state scale as raw or log2", figures(), maxLog2))
	case own != "" && own != scale && j.Stated != "":
		j.Report.Add(c.At.Problem("the column looks %s, %s, but scale is stated as %s", own, figures(), scale))
	case own != "" && own != scale:
		j.Report.Add(c.At.Problem("%s: this one looks %s, %s, and the others look %s", mixed, own, figures(), scale))
	case scale == experiment.Log2 && c.min < -maxLog2:
		j.Report.Add(c.At.Problem("the column holds %g, which is no log2 intensity; write NA or nothing for a missing value", c.min))
	case scale == experiment.Raw && c.notPositive > 0:
		j.Report.Warn("%s: column %s has %d intensities at or below zero, which count as missing", c.At.File, c.At.Header, c.notPositive)
	}
}

// checkLogBase refuses the logarithms to another base that it can tell: decimal ones by
// their range, and natural ones by a 16-bit scanner's saturated spots.
func (j Judge) checkLogBase(channels []channel) {
	const fewestValues, maxLog10 = 100, 6.1
	top := slices.MaxFunc(channels, func(a, b channel) int { return cmp.Compare(a.max, b.max) })
	isDecimal := top.max <= maxLog10 && top.min > 0
	isNatural := top.max >= math.Log(65_000) && top.max <= math.Log(65_600)
	if j.Stated == "" && top.count >= fewestValues && (isDecimal || isNatural) {
		j.Report.Add(top.At.Problem("no intensity is above this column's %g, so they look like logarithms to the base 10 or e; "+
			"upload raw or log2 intensities, or, if these are log2, state scale as log2", top.max))
	}
}

// checkLoggedBackgrounds refuses raw backgrounds beside logged channels. The
// reverse cannot be told, since a raw background may well be under maxLog2.
func (j Judge) checkLoggedBackgrounds(arrays []parsed.Array, kind experiment.Kind) {
	for _, array := range arrays {
		for _, field := range kind.Channels() {
			background := channel{Column: array.Fields[field.Background()]}
			if background.Column == nil {
				continue
			}
			background.summarise()
			if background.scale() == experiment.Raw {
				j.Report.Add(background.At.Problem("%s: this background looks raw, and its channel is log2", mixed))
			}
		}
	}
}
