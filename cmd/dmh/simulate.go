package main

import (
	"cmp"
	"fmt"
	"strings"

	"dmh/internal/simulate"
)

// defaultMissing is the share of spots without values, unless a trial design is named.
const defaultMissing = 0.01

type simulateCommand struct {
	Kind    string   `default:"digestion" enum:"digestion,islands" help:"What to simulate: digestion, for MLDA, or islands, for quantile regression."`
	Out     string   `default:"simulated" help:"Folder to write into." type:"path"`
	Seed    uint64   `default:"1" help:"Seed of the random numbers."`
	Samples int      `help:"Samples, half in each class (default: 16 for digestion, 40 for islands)."`
	Missing *float64 `help:"Share of the spots that have no values (default: 0.01, or none in a trial design)."`

	Probes int `default:"13056" group:"Digestion" help:"Probes on each array."`
	Loci   int `default:"40" group:"Digestion" help:"Probes that differ between the classes."`

	Design       string   `group:"Islands" help:"A trial design of islands, from the list above. The other flags change it."`
	Islands      *int     `group:"Islands" help:"CpG islands, of about nine probes each (default: 27800, or 11000 in a trial design)."`
	Hyper        *float64 `group:"Islands" help:"Share of the islands that are hypermethylated in some samples (default: 0.1)."`
	Hypo         *float64 `group:"Islands" help:"Share that are hypomethylated in some samples (default: 0.04)."`
	Differential float64  `group:"Islands" help:"Share that differ between the classes."`
	Intensities  bool     `group:"Islands" help:"Write test and reference intensities rather than log ratios."`
}

// Help adds the trial designs to the command's help.
func (c *simulateCommand) Help() string {
	return "The trial designs are " + strings.Join(simulate.DesignNames(), ", ") + "."
}

func (c *simulateCommand) simulate() (simulate.Simulation, error) {
	switch {
	case c.Design != "":
		design, err := simulate.Design(c.Design, c.Seed)
		if err != nil {
			return simulate.Simulation{}, err
		}
		return c.adjust(design).Simulate()
	case c.Kind == "islands":
		design := simulate.Trial(c.Seed)
		design.Missing = defaultMissing
		return c.adjust(design).Simulate()
	}
	design := simulate.Digestion{Seed: c.Seed, Probes: c.Probes, Samples: cmp.Or(c.Samples, 16), Loci: c.Loci, Missing: defaultMissing}
	setIfGiven(&design.Missing, c.Missing)
	return design.Simulate()
}

// adjust changes a design by the flags that were given.
func (c *simulateCommand) adjust(design simulate.Islands) simulate.Islands {
	setIfGiven(&design.Islands, c.Islands)
	setIfGiven(&design.Missing, c.Missing)
	setIfGiven(&design.Hyper, c.Hyper)
	setIfGiven(&design.Hypo, c.Hypo)
	design.Samples = cmp.Or(c.Samples, design.Samples)
	design.Differential = c.Differential
	design.Intensities = c.Intensities
	return design
}

func setIfGiven[T any](setting, flag *T) {
	if flag != nil {
		*setting = *flag
	}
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
	if simulation.Affected != nil {
		fmt.Printf("%s says in which samples each planted island is affected.\n", simulate.AffectedFile)
	}
	return nil
}
