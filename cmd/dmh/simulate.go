package main

import (
	"cmp"
	"fmt"

	"dmh/internal/simulate"
)

type simulateCommand struct {
	Kind    string  `default:"digestion" enum:"digestion,islands" help:"What to simulate: digestion, for MLDA, or islands, for quantile regression."`
	Out     string  `default:"simulated" help:"Folder to write into." type:"path"`
	Seed    uint64  `default:"1" help:"Seed of the random numbers."`
	Samples int     `help:"Samples, half in each class (default: 16 for digestion, 40 for islands)."`
	Missing float64 `default:"0.01" help:"Share of the spots that have no values."`

	Probes int `default:"13056" group:"Digestion" help:"Probes on each array."`
	Loci   int `default:"40" group:"Digestion" help:"Probes that differ between the classes."`

	Islands      int     `default:"27800" group:"Islands" help:"CpG islands, of about nine probes each."`
	Hyper        float64 `default:"0.1" group:"Islands" help:"Share of the islands that are hypermethylated in some samples."`
	Hypo         float64 `default:"0.04" group:"Islands" help:"Share that are hypomethylated in some samples."`
	Differential float64 `group:"Islands" help:"Share that differ between the classes."`
	Intensities  bool    `group:"Islands" help:"Write test and reference intensities rather than log ratios."`
}

func (c *simulateCommand) simulate() (simulate.Simulation, error) {
	if c.Kind == "islands" {
		return simulate.Islands{
			Seed: c.Seed, Islands: c.Islands, Samples: cmp.Or(c.Samples, 40), Missing: c.Missing,
			Hyper: c.Hyper, Hypo: c.Hypo, Differential: c.Differential, Intensities: c.Intensities,
		}.Simulate()
	}
	return simulate.Digestion{Seed: c.Seed, Probes: c.Probes, Samples: cmp.Or(c.Samples, 16), Loci: c.Loci, Missing: c.Missing}.Simulate()
}

func (c *simulateCommand) Run() error {
	simulation, err := c.simulate()
	if err != nil {
		return err
	}
	if err := simulation.Save(c.Out); err != nil {
		return err
	}
	fmt.Printf("Wrote %s, %s and %s in %s. The baseline class is %s.\n",
		simulate.DataFile, simulate.SamplesFile, simulate.TruthFile, c.Out, simulate.Baseline)
	return nil
}
