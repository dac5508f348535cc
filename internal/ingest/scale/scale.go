// Package scale judges whether an upload's values are raw, logged or log ratios. It refuses
// any doubt, because data logged twice, or not at all, gives a plausible and wrong result.
package scale

import (
	"context"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

const maxLog2 = delimited.MaxLog2

// Judge holds what the caller has stated.
type Judge struct {
	Report *problem.Report

	Stated experiment.Scale
	Base   experiment.Scale // of the experiment that is extended

	// ToLog2 is the factor for the stated base of log ratios, or 0 if none is stated.
	ToLog2 float64

	// Formats names those that are read, for a file that turns out to be in none.
	Formats string
}

// Scale finds the scale of some new arrays, or checks the one stated.
func (j Judge) Scale(ctx context.Context, arrays []parsed.Array, kind experiment.Kind) (experiment.Scale, error) {
	if len(arrays) == 0 {
		return j.Base, nil
	}
	channels, err := j.channelsOf(ctx, arrays, kind)
	switch {
	case err != nil:
		return "", err
	case len(channels) == 0:
		j.Report.Add(arrays[0].At.Problem("no data column has any values"))
		return "", nil
	case kind == experiment.Ratios:
		j.checkRatios(channels)
		return experiment.Log2, nil
	default:
		return j.scaleOfIntensities(channels, arrays, kind), nil
	}
}

// channel is a column of intensities or ratios, with a summary of its values that are not missing.
type channel struct {
	*parsed.Column

	table *parsed.Table

	count, notPositive, rawSized int
	min, max                     float64
}

func (j Judge) channelsOf(ctx context.Context, arrays []parsed.Array, kind experiment.Kind) ([]channel, error) {
	var channels []channel
	for _, array := range arrays {
		for _, field := range kind.Channels() {
			channels = append(channels, channel{Column: array.Fields[field], table: array.Table})
		}
	}
	if err := parallel.Each(ctx, len(channels), func(i int) { channels[i].summarise() }); err != nil {
		return nil, err
	}
	for _, c := range channels {
		if c.count == 0 {
			j.Report.Warn("%s: column %s has no values", c.At.File, c.At.Header)
		}
	}
	return slices.DeleteFunc(channels, func(c channel) bool { return c.count == 0 }), nil
}

func (c *channel) summarise() {
	var count, notPositive, rawSized int
	least := math.Inf(1)
	most := math.Inf(-1)
	for _, v := range c.Values {
		count += stats.Indicator(!math.IsNaN(v))
		notPositive += stats.Indicator(v <= 0)
		rawSized += stats.Indicator(v > maxLog2)
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	*c = channel{Column: c.Column, table: c.table, count: count, notPositive: notPositive, rawSized: rawSized, min: least, max: most}
}

// median is slow, and so is left until a message or a close call needs it.
func (c *channel) median() float64 {
	return stats.Median(stats.AppendPresent(nil, c.Values))
}

// scale returns the one that a channel's values show, or "" if they fit neither: raw if their
// median is above maxLog2, and log2 if none of them is.
func (c *channel) scale() experiment.Scale {
	switch {
	case c.table != nil && c.table.Scan != nil: // A scan is raw, however dark.
		return experiment.Raw
	case c.rawSized == 0:
		return experiment.Log2
	case 2*c.rawSized > c.count, 2*c.rawSized == c.count && c.median() > maxLog2:
		return experiment.Raw
	default:
		return ""
	}
}
