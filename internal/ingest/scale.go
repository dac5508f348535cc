package ingest

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// maxLog2 is beyond any scanner's intensity on the log2 scale, and below any
// array's median intensity on the raw scale.
const maxLog2 = 32

func isRawSized(v float64) bool {
	return v > maxLog2
}

// summary describes the values of a column that are not missing.
type summary struct {
	count, notPositive int
	min, median, max   float64
}

func summarise(values []float64, scratch *[]float64) summary {
	*scratch = stats.AppendPresent((*scratch)[:0], values)
	s := summary{count: len(*scratch), min: math.Inf(1), max: math.Inf(-1)}
	for _, v := range *scratch {
		s.notPositive += stats.Indicator(v <= 0)
		if v < s.min || v > s.max {
			s.min, s.max = min(s.min, v), max(s.max, v)
		}
	}
	s.median = stats.Median(*scratch)
	return s
}

// scale returns the scale that a channel's values show, or "" if they fit neither.
func (s summary) scale() experiment.Scale {
	switch {
	case isRawSized(s.median):
		return experiment.Raw
	case !isRawSized(s.max):
		return experiment.Log2
	default:
		return ""
	}
}

// channel is a column of intensities or ratios that has values.
type channel struct {
	*dataColumn
	summary

	scanned bool // and so raw, whatever its values
}

// judgeScale finds the scale of the data, or checks the one stated. It refuses
// any doubt, because data logged twice gives a plausible and wrong result.
func (a *assembly) judgeScale(arrays []arrayColumns, kind experiment.Kind) experiment.Scale {
	fresh := slices.DeleteFunc(slices.Clone(arrays), func(c arrayColumns) bool { return c.format == Stored })
	if len(fresh) == 0 {
		return a.Base.Scale
	}
	channels := a.channelsOf(fresh, kind)
	switch {
	case len(channels) == 0:
		a.add(fresh[0].at.problem("no data column has any values"))
		return ""
	case kind == experiment.Ratios:
		a.checkRatios(channels, a.Scale != "" || a.LogBase != "")
		return experiment.Log2
	}

	scale := cmp.Or(a.Scale, commonScale(channels))
	for _, c := range channels {
		a.checkIntensities(c, scale, a.Scale != "")
	}
	if scale == experiment.Log2 {
		a.checkLoggedBackgrounds(fresh, kind)
		a.checkLogBase(channels)
	}
	if a.Base != nil && a.Base.Scale != scale {
		a.add(channels[0].at.problem("raw and logged columns are mixed: this one is %s, and the extended experiment is %s", scale, a.Base.Scale))
	}
	return scale
}

func (a *assembly) channelsOf(arrays []arrayColumns, kind experiment.Kind) []channel {
	var channels []channel
	for _, array := range arrays {
		for _, field := range kind.Channels() {
			channels = append(channels, channel{dataColumn: array.fields[field], scanned: array.format.isScan()})
		}
	}
	_ = parallel.EachWith(context.Background(), len(channels), func(scratch *[]float64, i int) {
		channels[i].summary = summarise(channels[i].values, scratch)
	})
	return slices.DeleteFunc(channels, func(c channel) bool {
		if c.count == 0 {
			a.warn("%s: column %s has no values", c.at.File, c.at.Header)
		}
		return c.count == 0
	})
}

func (c channel) scale() experiment.Scale {
	if c.scanned {
		return experiment.Raw
	}
	return c.summary.scale()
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

func (a *assembly) checkIntensities(c channel, scale experiment.Scale, isStated bool) {
	switch own := c.scale(); {
	case own == "" && !isStated:
		a.add(c.at.problem("the column fits neither scale, with a median of %g and a maximum of %g; correct the values above %d, or state scale as raw or log2", c.median, c.max, maxLog2))
	case own != "" && own != scale && isStated:
		a.add(c.at.problem("the column looks %s, with a median of %g and a maximum of %g, but scale is stated as %s", own, c.median, c.max, scale))
	case own != "" && own != scale:
		a.add(c.at.problem("raw and logged columns are mixed: this one looks %s, with a median of %g and a maximum of %g, and the others look %s", own, c.median, c.max, scale))
	case scale == experiment.Log2 && c.min < -maxLog2:
		a.add(c.at.problem("the column holds %g, which is no log2 intensity; write NA or nothing for a missing value", c.min))
	case scale == experiment.Raw && c.notPositive > 0:
		a.warn("%s: column %s has %d intensities at or below zero, which count as missing", c.at.File, c.at.Header, c.notPositive)
	}
}

// checkLogBase refuses the logarithms to another base that it can tell: decimal ones by
// their range, and natural ones by a 16-bit scanner's saturated spots.
func (a *assembly) checkLogBase(channels []channel) {
	const fewestValues, maxLog10 = 100, 6.1
	top := slices.MaxFunc(channels, func(a, b channel) int { return cmp.Compare(a.max, b.max) })
	isDecimal := top.max <= maxLog10 && top.min > 0
	isNatural := top.max >= math.Log(65_000) && top.max <= math.Log(65_600)
	if a.Scale == "" && top.count >= fewestValues && (isDecimal || isNatural) {
		a.add(top.at.problem("no intensity is above this column's %g, so they look like logarithms to the base 10 or e; upload raw or log2 intensities, or, if these are log2, state scale as log2", top.max))
	}
}

// checkLoggedBackgrounds refuses raw backgrounds beside logged channels. The
// reverse cannot be told, since a raw background may well be under maxLog2.
func (a *assembly) checkLoggedBackgrounds(arrays []arrayColumns, kind experiment.Kind) {
	var scratch []float64
	for _, array := range arrays {
		for _, field := range kind.Channels() {
			column := array.fields[field.Background()]
			if column != nil && summarise(column.values, &scratch).scale() == experiment.Raw {
				a.add(column.at.problem("raw and logged columns are mixed: this background looks raw, and its channel is log2"))
			}
		}
	}
}

func (a *assembly) checkRatios(channels []channel, isStated bool) {
	if a.Scale == experiment.Raw {
		a.add(channels[0].at.problem("the table has no channel columns, so it holds log2 ratios, but scale is stated as raw"))
		return
	}
	for _, c := range channels {
		switch {
		case c.max > maxLog2:
			a.add(c.at.problem("the column is read as log2 ratios but holds %g; name columns of intensities <sample>.<array>.digested and so on, or list them in the sample sheet", c.max))
		case c.min < -maxLog2:
			a.add(c.at.problem("the column is read as log2 ratios but holds %g; write NA or nothing for a missing value", c.min))
		case c.min >= 0 && !isStated:
			a.add(c.at.problem("the column is read as log2 ratios but has no negative value; if it does hold them, state scale as log2"))
		}
	}
}
