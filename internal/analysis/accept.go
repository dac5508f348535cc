package analysis

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// acceptParams checks the given values against their declarations, and adds the defaults.
func acceptParams(declared []Param, given map[string]any) (Params, error) {
	var faults []error
	params := make(Params, len(declared))
	names := make([]string, len(declared))
	for i, param := range declared {
		names[i] = param.Name
		value, err := param.accept(given[param.Name])
		params[param.Name] = value
		faults = append(faults, err)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			faults = append(faults, fmt.Errorf("unknown parameter %q; the parameters are %s", name, strings.Join(names, ", ")))
		}
	}
	return params, errors.Join(faults...)
}

// accept returns the value to use for the one that was given.
func (p Param) accept(given any) (any, error) {
	if given == nil {
		return p.Default, nil
	}
	value := given
	items := []any{given}
	if p.Type == List || p.Type == Numbers {
		// R's httr sends a list of one as a scalar, so that is a list too.
		if list, isList := given.([]any); isList {
			items = list
		}
		value = items
	}
	for _, item := range items {
		if !p.admits(item) {
			spelled, _ := json.Marshal(given) //nolint:errchkjson // It came from JSON.
			return nil, fmt.Errorf("%s must be %s, not %.100s", p.Name, p.expectation(), spelled)
		}
	}
	return value, nil
}

// admits reports whether a value, or an item of a list, has the right type and range.
func (p Param) admits(item any) bool {
	switch p.Type {
	case Boolean:
		_, isBool := item.(bool)
		return isBool
	case String, List:
		text, isText := item.(string)
		return isText && (p.Choices == nil || slices.Contains(p.Choices, text))
	case Integer:
		number, isNumber := item.(float64)
		return isNumber && number == math.Trunc(number) && p.inRange(number)
	default:
		number, isNumber := item.(float64)
		return isNumber && p.inRange(number)
	}
}

func (p Param) inRange(v float64) bool {
	return (p.Min == nil || v >= *p.Min) && (p.Max == nil || v <= *p.Max) &&
		(p.Above == nil || v > *p.Above) && (p.Below == nil || v < *p.Below)
}

var typeInWords = map[ParamType]string{
	Number:  "a number",
	Integer: "a whole number",
	Boolean: "true or false",
	String:  "a string",
	List:    "a list of strings",
	Numbers: "a list of numbers",
}

// expectation says what the parameter takes.
func (p Param) expectation() string {
	if p.Choices != nil {
		return "one of " + strings.Join(p.Choices, ", ")
	}
	var bounds []string
	addBound := func(relation string, bound *float64) {
		if bound != nil {
			bounds = append(bounds, fmt.Sprintf(" %s %g", relation, *bound))
		}
	}
	addBound("≥", p.Min)
	addBound(">", p.Above)
	addBound("≤", p.Max)
	addBound("<", p.Below)
	return typeInWords[p.Type] + strings.Join(bounds, " and")
}
