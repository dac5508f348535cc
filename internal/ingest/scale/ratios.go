package scale

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"dmh/internal/experiment"
)

// fewValues are too few for the lack of a negative one to say much.
const fewValues = 10

// checkRatios looks at the values as they were uploaded, before their base and direction are applied.
func (j Judge) checkRatios(channels []channel) {
	if j.Stated == experiment.Raw {
		j.Report.Add(channels[0].At.Problem("the table has no channel columns, so it holds log2 ratios, but scale is stated as raw"))
		return
	}
	// A file with a column that cannot be ratios is of some other kind, and advice on its
	// other columns would only help to load it as nonsense.
	isRefused := map[string]bool{}
	withNegatives := 0
	for _, c := range channels {
		if !isRefused[c.At.File] {
			isRefused[c.At.File] = !j.checkCouldBeRatios(c)
		}
		if c.min < 0 {
			withNegatives++
		}
	}
	for _, c := range channels {
		if !isRefused[c.At.File] && c.min >= 0 {
			j.checkAllPositive(c, 2*withNegatives > len(channels))
		}
	}
}

func (j Judge) checkCouldBeRatios(c channel) bool {
	toLog2 := cmp.Or(j.ToLog2, 1)
	switch {
	case c.max*toLog2 > maxLog2 && c.table.GEO != nil:
		j.Report.Add(c.At.Problem("the column is read as log ratios but holds %g, so it has intensities, or ratios that were never logged; "+
			"use the series' raw files", c.max))
	case c.max*toLog2 > maxLog2:
		j.refuseAsOtherFormat(c, "the column is read as log2 ratios but holds "+formatNumber(c.max))
	case c.min*toLog2 < -maxLog2:
		j.Report.Add(c.At.Problem("the column is read as log2 ratios but holds %g; write NA or nothing for a missing value", c.min))
	case c.IsBare && c.min >= 0 && c.max > 0 && c.count >= fewValues && !slices.ContainsFunc(c.Values, hasFraction):
		j.refuseAsOtherFormat(c, "the column is read as log2 ratios but holds only whole numbers, such as counts or places")
	default:
		return true
	}
	return false
}

func formatNumber(v float64) string {
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func hasFraction(v float64) bool {
	return v != math.Trunc(v) && !math.IsNaN(v)
}

func (j Judge) refuseAsOtherFormat(c channel, cause string) {
	const remedy = "name columns of intensities <sample>.<array>.digested and so on, or list the columns of data in the sample sheet"
	switch {
	case c.table.IsByShape:
		j.Report.Add(c.At.Problem("the file is in no %s: %s; if it is a table of your own, %s", j.Formats, cause, remedy))
	case c.IsBare:
		j.Report.Add(c.At.Problem("%s; %s; a scanner's file must be in a %s", cause, remedy, j.Formats))
	default:
		j.Report.Add(c.At.Problem("%s; %s", cause, remedy))
	}
}

// checkAllPositive suggests stating the scale only where these may well be log ratios.
func (j Judge) checkAllPositive(c channel, isAmongLogRatios bool) {
	switch {
	case j.Stated != "", j.ToLog2 != 0 && c.count < fewValues:
	case isAmongLogRatios, c.count < fewValues && !c.table.IsByShape:
		j.Report.Add(c.At.Problem("the column is read as log2 ratios but has no negative value; " +
			"remove it or, if it does hold them, state scale as log2"))
	case c.table.IsByShape:
		j.refuseAsOtherFormat(c, "the column is read as log2 ratios but has no negative value")
	default:
		j.Report.Add(c.At.Problem("the column is read as log ratios but has no negative value among its %d, so it seems to hold ratios "+
			"that were never logged, intensities of one colour, or beta values; upload log ratios, or both channels", c.count))
	}
}
