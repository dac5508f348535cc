// Command study writes the simulated scans that docs/study.md analyses, into a new folder:
//
//	go run ./examples/study study
//
// There are 17 samples in two classes and two uneven batches. The last array failed.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/table"
)

const (
	printTips     = 16
	spotsInRow    = 32
	background    = 100 // in counts
	failedArraySD = 0.4 // in log2
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: study FOLDER")
	}
	if err := writeStudy(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writeStudy(folder string) error {
	design := simulate.Islands{Seed: 1, Islands: 2000, Samples: 17, Hyper: 0.1, Hypo: 0.04, CaseOnly: 0.03}
	design.Batch = 0.2
	design.Confounded = true
	simulation, err := design.Simulate()
	if err != nil {
		return err
	}
	e := simulation.Experiment
	if err := os.Mkdir(folder, 0o750); err != nil {
		return err
	}

	random := rand.New(rand.NewPCG(1, 1))
	var faults []error
	for i, id := range e.ArrayIDs() {
		ratios := e.Arrays[id].Values[experiment.LogRatio]
		if i == len(e.Samples)-1 {
			for row := range ratios {
				ratios[row] = failedArraySD * random.NormFloat64()
			}
		}
		name := id.Sample + ".gpr"
		e.Samples[i].Metadata["file"] = name
		e.Samples[i].Metadata["cy5"] = string(experiment.Test)
		e.Samples[i].Metadata["age"] = fmt.Sprint(35 + random.IntN(40))
		faults = append(faults, os.WriteFile(filepath.Join(folder, name), scan(e.Probes.Names, ratios, random), 0o600))
	}
	faults = append(faults,
		save(filepath.Join(folder, "samples.tsv"), experiment.Sheet(e.Samples)),
		save(filepath.Join(folder, "probes.tsv"), table.Table{Columns: e.Probes.Columns()}),
	)
	return errors.Join(faults...)
}

// scan returns a GenePix results file in which each print tip has a dye bias of its own.
func scan(probes []string, ratios []float64, random *rand.Rand) []byte {
	text := []byte("ATF\t1.0\n1\t10\n\"Type=GenePix Results 3\"\n" +
		"Block\tColumn\tRow\tName\tID\tF635 Median\tB635 Median\tF532 Median\tB532 Median\tFlags\n")
	measure := func(signal float64) float64 { return math.Round(signal + background + 10*random.NormFloat64()) }

	perTip := (len(probes) + printTips - 1) / printTips
	bias := 0.0
	for row, probe := range probes {
		spot := row % perTip
		if spot == 0 {
			bias = 0.3 + 0.15*random.NormFloat64()
		}
		brightness := 10 + 1.2*random.NormFloat64()
		red := math.Exp2(brightness + (ratios[row]+bias)/2)
		green := math.Exp2(brightness - (ratios[row]+bias)/2)
		text = fmt.Appendf(text, "%d\t%d\t%d\t\t%s", row/perTip+1, spot%spotsInRow+1, spot/spotsInRow+1, probe)
		text = fmt.Appendf(text, "\t%.0f\t%.0f\t%.0f\t%.0f\t0\n", measure(red), measure(0), measure(green), measure(0))
	}
	return text
}

func save(path string, t table.Table) error {
	var text bytes.Buffer
	if err := t.Write(&text, table.TSV); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
}
