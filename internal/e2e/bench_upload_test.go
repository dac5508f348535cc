package e2e_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/labfiles"
	"dmh/internal/testing/reference"
)

// fullSize returns 40 arrays of about 244,000 raw intensities, without annotation.
func fullSize(b *testing.B) *experiment.Experiment {
	b.Helper()
	simulation, err := simulate.Islands{Seed: 4, Islands: 28_200, Samples: 40, Intensities: true}.Simulate()
	require.NoError(b, err)
	e := simulation.Experiment
	e.Probes = experiment.Probes{Names: e.Probes.Names}
	return e
}

// uploadFiles streams files from the disk, so that they take none of the memory measured.
func (h *harness) uploadFiles(params api.CreateExperimentParams, parts []api.Part, paths ...string) *api.Experiment {
	h.tb.Helper()
	for _, path := range paths {
		content, err := os.Open(path)
		require.NoError(h.tb, err)
		defer content.Close()
		parts = append(parts, api.Part{Field: "data", FileName: filepath.Base(path), Content: content})
	}
	return h.uploadWith(params, parts...)
}

// BenchmarkUploadTable times 244,000 × 80 values from the first byte to being
// stored, beside read.delim only reading them.
func BenchmarkUploadTable(b *testing.B) {
	for _, scale := range []experiment.Scale{experiment.Raw, experiment.Log2} {
		b.Run(string(scale), func(b *testing.B) {
			e := fullSize(b)
			for _, array := range e.Arrays {
				for _, values := range array.Values {
					for i := 0; scale == experiment.Log2 && i < len(values); i++ {
						values[i] = math.Round(math.Log2(max(values[i], 1))*1e6) / 1e6
					}
				}
			}
			path, values := reference.SaveTSV(b, e.Wide()), float64(e.Outline().Values)
			h := start(b)
			reference.Against(b, reference.TimeR(b, "read_table", path), func() { h.uploadFiles(api.CreateExperimentParams{}, nil, path) })
			reference.Target(b, "x-faster", 2)
			reference.Target(b, "peak-MB", 2*8*values/1e6+100)
		})
	}
}

// BenchmarkUploadScans does the same for 40 GenePix files, beside limma.
func BenchmarkUploadScans(b *testing.B) {
	e, folder, random := fullSize(b), b.TempDir(), rand.New(rand.NewPCG(1, 1))
	background := make([]float64, len(e.Probes.Names))
	var paths []string
	for i, id := range e.ArrayIDs() {
		for row := range background {
			background[row] = float64(40 + random.IntN(90))
		}
		values := e.Arrays[id].Values
		scan := labfiles.Scan{
			Probes: e.Probes.Names, Red: values[experiment.Test], Green: values[experiment.CommonReference],
			RedBackground: background, GreenBackground: background,
		}
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("slide%02d.gpr", i)))
		require.NoError(b, os.WriteFile(paths[i], []byte(scan.GenePix()), 0o600))
	}
	h, values := start(b), 2*float64(e.Outline().Values) // with the backgrounds
	reference.Against(b, reference.TimeR(b, "read_scans", folder), func() { h.uploadFiles(api.CreateExperimentParams{Cy5: new("test")}, nil, paths...) })
	reference.Target(b, "x-faster", 3)
	reference.Target(b, "peak-MB", 2*8*values/1e6+100)
}

// BenchmarkUploadWorkbook does the same for a table of the MLDA paper's size, beside readxl.
func BenchmarkUploadWorkbook(b *testing.B) {
	simulation, err := simulate.Digestion{Seed: 4, Probes: 13_056, Samples: 16, Loci: 100}.Simulate()
	require.NoError(b, err)
	h, path := start(b), filepath.Join(b.TempDir(), "data.xlsx")
	require.NoError(b, os.WriteFile(path, []byte(labfiles.Workbook(b, labfiles.TSV(b, simulation.Experiment.Wide().Columns))), 0o600))
	reference.Against(b, reference.TimeR(b, "read_workbook", path), func() { h.uploadFiles(api.CreateExperimentParams{}, nil, path) })
	reference.Target(b, "x-faster", 2)
}
