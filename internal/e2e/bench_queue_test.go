package e2e_test

import (
	"context"
	"testing"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/service"
	"dmh/internal/table"
)

// BenchmarkJobOverhead times all that surrounds an analysis: posting a job, queueing it, loading
// a small experiment, storing one row, and answering the client that waits.
func BenchmarkJobOverhead(b *testing.B) {
	h := start(b, func(c *service.Config) {
		c.Jobs.Run = func(context.Context, analysis.Plan, *experiment.Experiment, analysis.Progress) (analysis.Result, error) {
			row := table.Table{Name: "loci", Columns: []table.Column{{Name: "probe", Values: table.Texts{"p"}}}}
			return analysis.Result{Summary: map[string]any{}, Tables: []table.Table{row}}, nil
		}
	})
	e := h.store(small(b))
	timed(b, "nothing to compute", 0, func() { h.mlda(e, params{"baseline": "sensitive"}) })
}
