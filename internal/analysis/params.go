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

// ParamType is the JSON type of a parameter.
type ParamType string

// The types of parameter.
const (
	Number  ParamType = "number"
	Integer ParamType = "integer"
	Boolean ParamType = "boolean"
	String  ParamType = "string"
	List    ParamType = "list" // of strings
	Numbers ParamType = "numbers"
)

// Param declares one parameter of a method.
type Param struct {
	Name        string
	Type        ParamType
	Default     any // as decoded JSON; nil if there is none
	Description string

	Min, Max     *float64 // inclusive bounds
	Above, Below *float64 // exclusive bounds
	Choices      []string
}

// Params holds a value for each of a method's parameters, as decoded JSON, so
// that it is the same before and after it is stored.
type Params map[string]any

func (p Params) number(param Param) float64 { return valueAs[float64](p[param.Name]) }
func (p Params) boolean(param Param) bool   { return valueAs[bool](p[param.Name]) }
func (p Params) text(param Param) string    { return valueAs[string](p[param.Name]) }

func (p Params) list(param Param) []string     { return itemsAs[string](p[param.Name]) }
func (p Params) numbers(param Param) []float64 { return itemsAs[float64](p[param.Name]) }

// setDefault fills in a parameter whose default depends on the experiment.
func (p Params) setDefault(param Param, value any) {
	if p[param.Name] == nil {
		p[param.Name] = value
	}
}

func itemsAs[T any](list any) []T {
	var items []T
	for _, item := range valueAs[[]any](list) {
		items = append(items, valueAs[T](item))
	}
	return items
}

// valueAs returns the zero value for null.
func valueAs[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func resolveParams(declared []Param, given map[string]any) (Params, error) {
	var faults []error
	params := make(Params, len(declared))
	names := make([]string, len(declared))
	for i, param := range declared {
		names[i], params[param.Name] = param.Name, param.Default
		if given[param.Name] == nil {
			continue
		}
		value, ok := param.accept(given[param.Name])
		if !ok {
			spelled, _ := json.Marshal(given[param.Name]) //nolint:errchkjson // It came from JSON.
			faults = append(faults, fmt.Errorf("%s must be %s, not %.100s", param.Name, param.expectation(), spelled))
		}
		params[param.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := params[name]; !known {
			faults = append(faults, fmt.Errorf("unknown parameter %q; the parameters are %s", name, strings.Join(names, ", ")))
		}
	}
	return params, errors.Join(faults...)
}

// accept reports whether a value has the parameter's type and is in its range.
func (p Param) accept(value any) (any, bool) {
	if itemType, isList := map[ParamType]ParamType{List: String, Numbers: Number}[p.Type]; isList {
		items, ok := value.([]any)
		if !ok {
			items = []any{value} // R's httr sends a list of one as a scalar.
		}
		p.Type = itemType
		return items, !slices.ContainsFunc(items, func(item any) bool { return !p.admits(item) })
	}
	return value, p.admits(value)
}

func (p Param) admits(value any) bool {
	switch v := value.(type) {
	case float64:
		return (p.Type == Number || p.Type == Integer && v == math.Trunc(v)) && p.inRange(v)
	case bool:
		return p.Type == Boolean
	case string:
		return p.Type == String && (p.Choices == nil || slices.Contains(p.Choices, v))
	}
	return false
}

func (p Param) inRange(v float64) bool {
	return (p.Min == nil || v >= *p.Min) && (p.Max == nil || v <= *p.Max) &&
		(p.Above == nil || v > *p.Above) && (p.Below == nil || v < *p.Below)
}

func (p Param) expectation() string {
	if p.Choices != nil {
		return "one of " + strings.Join(p.Choices, ", ")
	}
	var bounds []string
	for i, bound := range []*float64{p.Min, p.Above, p.Max, p.Below} {
		if bound != nil {
			bounds = append(bounds, fmt.Sprintf(" %s %g", []string{"≥", ">", "≤", "<"}[i], *bound))
		}
	}
	return map[ParamType]string{
		Number:  "a number",
		Integer: "a whole number",
		Boolean: "true or false",
		String:  "a string",
		List:    "a list of strings",
		Numbers: "a list of numbers",
	}[p.Type] + strings.Join(bounds, " and")
}
