package e2e_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/ingest"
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

func saveFile(b *testing.B, folder, name, text string) string {
	b.Helper()
	path := filepath.Join(folder, name)
	require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// memoryTarget allows for one copy of the values.
func memoryTarget(b *testing.B, values int64) {
	b.Helper()
	reference.Target(b, "peak-MB", 2*8*float64(values)/1e6+100)
}

// BenchmarkUploadTable times 244,000 × 80 values from the first byte to being stored, beside
// read.delim only reading them. Raw intensities have one decimal, and log2 ones six.
func BenchmarkUploadTable(b *testing.B) {
	for _, scale := range []experiment.Scale{experiment.Raw, experiment.Log2} {
		b.Run(string(scale), func(b *testing.B) {
			e := fullSize(b)
			if scale == experiment.Log2 {
				takeLogarithms(e)
			}
			path := reference.SaveTSV(b, e.Wide())
			values := e.Outline().Values
			h := start(b)
			reference.Against(b, reference.TimeR(b, "read_table", path), func() { h.uploadFiles(api.CreateExperimentParams{}, nil, path) })
			reference.Target(b, "x-faster", 3)
			memoryTarget(b, values)
		})
	}
}

func takeLogarithms(e *experiment.Experiment) {
	for _, array := range e.Arrays {
		for _, values := range array.Values {
			for i, v := range values {
				values[i] = math.Round(math.Log2(max(v, 1))*1e6) / 1e6
			}
		}
	}
}

// BenchmarkReadTable times the raw table being read, digested and checked but not stored,
// beside data.table's fread only reading it, on the same cores.
func BenchmarkReadTable(b *testing.B) {
	path := reference.SaveTSV(b, fullSize(b).Wide())
	fread := reference.TimeR(b, "fread_table", path)
	took := reference.Against(b, 0, func() {
		content, err := os.Open(path)
		require.NoError(b, err)
		defer content.Close()
		upload := ingest.NewUpload(ingest.DefaultLimits())
		_, err = upload.Add(b.Context(), ingest.Data, "data", content)
		require.NoError(b, err)
		_, err = upload.Assemble(b.Context(), ingest.Options{})
		require.NoError(b, err)
	})
	if fread > 0 {
		b.ReportMetric(fread.Seconds(), "R-s")
		b.ReportMetric(float64(took)/float64(fread), "x-fread")
	}
	reference.Target(b, "x-fread", 2.5)
}

// BenchmarkUploadScans times the upload of 40 GenePix files, beside limma.
func BenchmarkUploadScans(b *testing.B) {
	e := fullSize(b)
	folder := b.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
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
		paths = append(paths, saveFile(b, folder, fmt.Sprintf("slide%02d.gpr", i), scan.GenePix()))
	}
	values := 2 * e.Outline().Values // with the backgrounds
	h := start(b)
	params := api.CreateExperimentParams{Cy5: new("test")}
	reference.Against(b, reference.TimeR(b, "read_scans", folder), func() { h.uploadFiles(params, nil, paths...) })
	reference.Target(b, "x-faster", 6)
	memoryTarget(b, values)
}

// BenchmarkUploadPairs does the same for the 20 pair files of ten arrays, beside read.delim.
func BenchmarkUploadPairs(b *testing.B) {
	e := fullSize(b)
	e.Samples = e.Samples[:10]
	folder := b.TempDir()
	var paths []string
	for _, part := range asPairFiles(e) {
		paths = append(paths, saveFile(b, folder, part.name, part.text))
	}
	h := start(b)
	params := api.CreateExperimentParams{Cy5: new("test")}
	reference.Against(b, reference.TimeR(b, "read_pairs", folder), func() { h.uploadFiles(params, nil, paths...) })
	reference.Target(b, "x-faster", 3)
}

// BenchmarkUploadSOFT does the same for a family file of 40 × 244,000 ratios, beside GEOquery.
func BenchmarkUploadSOFT(b *testing.B) {
	simulation, err := simulate.Islands{Seed: 4, Islands: 28_200, Samples: 40}.Simulate()
	require.NoError(b, err)
	path := saveFile(b, b.TempDir(), "GSE1_family.soft", labfiles.SOFT(simulation.Experiment))
	h := start(b)
	reference.Against(b, reference.TimeR(b, "read_soft", path), func() { h.uploadFiles(asLog2Ratios(), nil, path) })
	reference.Target(b, "x-faster", 3)
}

// BenchmarkUploadWorkbook does the same for a table of the MLDA paper's size, beside readxl.
func BenchmarkUploadWorkbook(b *testing.B) {
	simulation, err := simulate.Digestion{Seed: 4, Probes: 13_056, Samples: 16, Loci: 100}.Simulate()
	require.NoError(b, err)
	text := labfiles.TSV(b, simulation.Experiment.Wide().Columns)
	path := saveFile(b, b.TempDir(), "data.xlsx", labfiles.Workbook(b, text))
	h := start(b)
	reference.Against(b, reference.TimeR(b, "read_workbook", path), func() { h.uploadFiles(api.CreateExperimentParams{}, nil, path) })
	reference.Target(b, "x-faster", 2)
}

// BenchmarkUploadTenTimesTheIslands compares the uploads of 27,800 and of 278,000 islands,
// with 40 samples.
func BenchmarkUploadTenTimesTheIslands(b *testing.B) {
	var paths []string
	for _, islands := range []int{27_800, 278_000} {
		simulation, err := simulate.Islands{Seed: 4, Islands: islands, Samples: 40}.Simulate()
		require.NoError(b, err)
		paths = append(paths, reference.SaveTSV(b, simulation.Experiment.Wide()))
	}
	h := start(b)
	took := func(path string) time.Duration {
		started := time.Now()
		h.uploadFiles(api.CreateExperimentParams{}, nil, path)
		return time.Since(started)
	}
	const smallRuns = 3 // which the noise of a short time calls for
	var small, large time.Duration
	for b.Loop() {
		for range smallRuns {
			small += took(paths[0]) / smallRuns
		}
		large += took(paths[1])
	}
	b.ReportMetric(large.Seconds()/float64(b.N), "large-s")
	b.ReportMetric(float64(large)/float64(small), "x-time")
	reference.Target(b, "x-time", 11)
}
