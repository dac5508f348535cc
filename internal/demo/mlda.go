// Package demo runs the methods on simulated data through the public client, as
// a user would, and prints what they find beside what was planted.
package demo

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"dmh/api"
	"dmh/internal/simulate"
)

// MLDA uploads a simulated digestion experiment and prints its loci.
func MLDA(ctx context.Context, out io.Writer, client *api.ClientWithResponses, simulation simulate.Simulation) error {
	parts, err := simulation.Parts()
	if err != nil {
		return err
	}
	started := time.Now()
	uploaded, err := client.Upload(ctx, nil, parts...)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Uploaded %d probes × %d simulated samples in %s.\n", uploaded.ProbeCount, len(uploaded.Samples), since(started))

	started = time.Now()
	job, err := client.RunJob(ctx, uploaded.ID, api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": simulate.Baseline}})
	if err != nil {
		return err
	}
	loci, err := client.Rows(ctx, job.ID, "loci", api.GetJobTableParams{})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "MLDA found %d loci in %s, from posting the job to holding them.\n", len(loci), since(started))
	for _, warning := range job.Warnings {
		fmt.Fprintln(out, "Warning:", warning)
	}

	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(columns, "\nprobe\tdirection\t%s\t%s\tresidual\tplanted\t\n", simulate.Baseline, simulate.Case)
	found := 0
	for _, locus := range loci {
		planted := "no"
		if simulation.Loci[fmt.Sprint(locus["probe"])] == locus["direction"] {
			planted = "yes"
			found++
		}
		fmt.Fprintf(columns, "%s\t%s\t%.2f\t%.2f\t%.1f\t%s\t\n",
			locus["probe"], locus["direction"], locus["baseline_score"], locus["case_score"], locus["standardized_residual"], planted)
	}
	fmt.Fprintf(columns, "\nFound %d of the %d planted loci, and %d others.\n", found, len(simulation.Loci), len(loci)-found)
	return columns.Flush()
}

func since(t time.Time) time.Duration {
	return time.Since(t).Round(time.Millisecond)
}
