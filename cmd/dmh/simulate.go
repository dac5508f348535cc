package main

import (
	"fmt"

	"dmh/internal/simulate"
)

type simulationFlags struct {
	Seed    uint64  `default:"1" help:"Seed of the random numbers."`
	Probes  int     `default:"13056" help:"Probes on each array."`
	Samples int     `default:"16" help:"Samples, half in each class, each on two arrays."`
	Loci    int     `default:"40" help:"Probes that differ between the classes."`
	Missing float64 `default:"0.01" help:"Share of the spots that have no values."`
}

func (f simulationFlags) simulate() (simulate.Simulation, error) {
	return simulate.Digestion(f).Simulate()
}

type simulateCommand struct {
	simulationFlags `embed:""`

	Out string `default:"simulated" help:"Folder to write into." type:"path"`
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
