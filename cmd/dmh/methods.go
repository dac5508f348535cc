package main

import (
	"context"
	"fmt"
	"go/doc/comment"
	"math"
	"strconv"
	"strings"

	"dmh/api"
)

type methodsCommand struct {
	clientFlags `embed:""`

	Name string `arg:"" optional:"" help:"A method to describe, with its parameters and tables."`
}

func (c *methodsCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	methods, err := s.methods(ctx)
	if err != nil {
		return err
	}
	if c.Name == "" {
		for _, method := range methods {
			printEntry(method.Name, method.Description)
		}
		return nil
	}
	method, err := findMethod(methods, c.Name)
	if err != nil {
		return err
	}
	printEntry(method.Name, method.Description)
	fmt.Print("\nParameters, each given as -p NAME=VALUE:\n\n")
	for _, param := range method.Params {
		printEntry(paramHeading(param), param.Description)
	}
	fmt.Print("\nTables:\n\n")
	for _, table := range method.Tables {
		printEntry(table.Name, table.Description)
	}
	return nil
}

// printEntry writes a heading, and below it a paragraph that is indented and wrapped.
func printEntry(heading, text string) {
	paragraph := &comment.Paragraph{Text: []comment.Text{comment.Plain(text)}}
	printer := comment.Printer{TextPrefix: "    "}
	wrapped := printer.Text(&comment.Doc{Content: []comment.Block{paragraph}})
	fmt.Print(withoutControls(heading + "\n" + string(wrapped)))
}

func paramHeading(param api.MethodParam) string {
	accepts := string(param.Type)
	if len(param.Choices) > 0 {
		accepts = strings.Join(param.Choices, ", ")
	}
	if param.Default == nil {
		return fmt.Sprintf("%s (%s)", param.Name, accepts)
	}
	return fmt.Sprintf("%s (%s; default %v)", param.Name, accepts, param.Default)
}

// methods returns the server's methods, of which there is at least one.
func (s session) methods(ctx context.Context) ([]api.Method, error) {
	listed, err := retry(ctx, s, func() (*api.ListMethodsResponse, error) { return s.ListMethodsWithResponse(ctx) })
	if err != nil {
		return nil, err
	}
	if listed.JSON200 == nil || len(listed.JSON200.Items) == 0 {
		return nil, fmt.Errorf("%w: --server does not name a dmh server", errUsage)
	}
	return listed.JSON200.Items, nil
}

// findMethod returns the method of a name, or for no name the default, which the server lists first.
func findMethod(methods []api.Method, name string) (api.Method, error) {
	var names []string
	for _, method := range methods {
		if method.Name == name || name == "" {
			return method, nil
		}
		names = append(names, method.Name)
	}
	return api.Method{}, fmt.Errorf("%w: the server has no method %q; it has %s", errUsage, name, strings.Join(names, ", "))
}

// parseParams gives each parameter the type that the method declares for it.
func parseParams(method api.Method, given settings) (map[string]any, error) {
	types := map[string]api.MethodParamType{}
	var names []string
	for _, param := range method.Params {
		types[param.Name] = param.Type
		names = append(names, param.Name)
	}

	params := map[string]any{}
	for name, text := range given {
		kind, known := types[name]
		if !known {
			return nil, fmt.Errorf("%w: %s has no parameter %q; it has %s", errUsage, method.Name, name, strings.Join(names, ", "))
		}
		value, err := parseValue(kind, text)
		if err != nil {
			return nil, fmt.Errorf("%w: %s must be of type %s, and %q is not", errUsage, name, kind, text)
		}
		params[name] = value
	}
	return params, nil
}

func parseValue(kind api.MethodParamType, text string) (any, error) {
	switch kind {
	case api.MethodParamTypeBoolean:
		return strconv.ParseBool(text)
	case api.MethodParamTypeNumber, api.MethodParamTypeInteger:
		return parseNumber(text)
	case api.MethodParamTypeList:
		return parseList(text), nil
	case api.MethodParamTypeNumbers:
		return parseNumbers(text)
	default:
		return text, nil
	}
}

// parseNumber refuses NaN and the infinities, which JSON cannot carry.
func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, strconv.ErrRange
	}
	return number, err
}

// parseList splits at commas and line breaks. An empty text gives an empty list and never
// nil, which the server would read as asking for the default.
func parseList(text string) []string {
	items := []string{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func parseNumbers(text string) ([]float64, error) {
	numbers := []float64{}
	for _, item := range parseList(text) {
		number, err := parseNumber(item)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
