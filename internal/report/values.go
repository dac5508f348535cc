package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// noValue stands for a missing one.
const noValue = "–"

// Fact is a named value, written out.
type Fact struct {
	Name, Value string
}

// parameterFacts writes the parameters in full, so that the job can be repeated from its report.
func parameterFacts(params map[string]any) []Fact {
	var facts []Fact
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if params[name] != nil {
			facts = append(facts, Fact{Name: name, Value: write(params[name], inFull)})
		}
	}
	return facts
}

func summaryFacts(summary map[string]any) []Fact {
	var facts []Fact
	for _, name := range slices.Sorted(maps.Keys(summary)) {
		facts = append(facts, Fact{Name: words(name), Value: write(summary[name], rounded)})
	}
	return facts
}

// write spells out a value of decoded JSON.
func write(value any, number func(float64) string) string {
	switch v := value.(type) {
	case nil:
		return noValue
	case float64:
		return number(v)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = write(item, number)
		}
		return cmp.Or(strings.Join(items, ", "), "none")
	case map[string]any:
		var items []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, words(key)+" "+write(v[key], number))
		}
		return cmp.Or(strings.Join(items, ", "), "none")
	}
	return fmt.Sprint(value)
}

func inFull(v float64) string {
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// rounded writes a number for reading, with three significant digits. One of at most six is
// left as it is, since it was chosen rather than computed: a quantile of 0.9995 is not 1.
func rounded(v float64) string {
	const chosenDigits = 6
	chosen, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', chosenDigits, 64), 64)
	var text string
	switch {
	case math.IsNaN(v):
		return noValue
	case v == 0:
		return "0"
	case v == chosen && math.Abs(v) >= 1e-4:
		text = inFull(v)
	case math.Abs(v) >= 99.95:
		text = fmt.Sprintf("%.0f", v)
	default:
		text = fmt.Sprintf("%#.3g", v)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// percent never rounds some to none, or most to all.
func percent(count, of int) string {
	share := 100 * float64(count) / float64(of)
	switch {
	case count == 0:
		return "0"
	case count == of:
		return "100"
	case share < 0.1:
		return "<0.1"
	case share > 99.9:
		return ">99.9"
	}
	return fmt.Sprintf("%.1f", share)
}

// words turns a column's or a parameter's name into a heading.
func words(name string) string {
	return strings.ReplaceAll(name, "_", " ")
}

// hundredths is for log ratios and correlations, which are compared down a column.
func hundredths(v float64) string {
	switch {
	case math.IsNaN(v):
		return noValue
	case math.Abs(v) < 0.005:
		return "0.00" // and not −0.00
	}
	return strings.ReplaceAll(fmt.Sprintf("%.2f", v), "-", "−")
}
