// Package methods has the one list of methods. A new method is a package below this one,
// and a line in [All].
package methods

import (
	"context"
	"fmt"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/compare"
	"dmh/internal/methods/linear"
	"dmh/internal/methods/mlda"
	"dmh/internal/methods/overview"
	"dmh/internal/methods/pam"
	"dmh/internal/methods/quantile"
	"dmh/internal/methods/ratio"
	"dmh/internal/methods/sam"
	"dmh/internal/methods/sweep"
)

// All lists every method, in the order that users see them.
var All = []analysis.Method{
	mlda.Method(),
	quantile.Method(),
	linear.Method(),
	overview.Method(),
	sweep.Method(),
	sam.Method(),
	pam.Method(),
	ratio.Method(),
	compare.Method(),
}

// Find returns the method of a name.
func Find(name string) (analysis.Method, error) {
	for _, method := range All {
		if method.Name == name {
			return method, nil
		}
	}
	names := make([]string, len(All))
	for i, method := range All {
		names[i] = method.Name
	}
	return analysis.Method{}, fmt.Errorf("unknown method %q; the methods are %s", name, strings.Join(names, ", "))
}

// Prepare is [analysis.Method.Prepare] for a method that is given by name.
func Prepare(outline experiment.Outline, name string, given map[string]any) (analysis.Plan, error) {
	method, err := Find(name)
	if err != nil {
		return analysis.Plan{}, err
	}
	return method.Prepare(outline, given)
}

// Run is [analysis.Method.Run] for the method that a plan names.
func Run(ctx context.Context, plan analysis.Plan, e *experiment.Experiment, progress analysis.Progress) (analysis.Result, error) {
	method, err := Find(plan.Method)
	if err != nil {
		return analysis.Result{}, err
	}
	return method.Run(ctx, plan, e, progress)
}
