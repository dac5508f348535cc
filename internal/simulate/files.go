package simulate

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// The files that a simulation is saved as.
const (
	DataFile    = "data.tsv"
	SamplesFile = "samples.tsv"
	TruthFile   = "truth.tsv"

	// AffectedFile has a row for each planted island and each sample that is affected in it.
	AffectedFile = "truth_samples.tsv"
)

// Save writes the wide table, the sample sheet and the truth into a folder. It
// writes nothing if any of them is there, since that may be someone's real data.
func (s Simulation) Save(folder string) error {
	files := map[string]table.Table{
		DataFile:    s.Experiment.Wide(),
		SamplesFile: experiment.Sheet(s.Experiment.Samples),
		TruthFile:   s.truth(),
	}
	if s.Affected != nil {
		files[AffectedFile] = s.affected()
	}
	for name := range files {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return &os.PathError{Op: "will not overwrite", Path: filepath.Join(folder, name), Err: os.ErrExist}
		}
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for name, t := range files {
		file, err := os.Create(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		if err := errors.Join(t.Write(file, table.TSV), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (s Simulation) truth() table.Table {
	names := slices.Sorted(maps.Keys(s.Loci))
	return table.Table{Columns: []table.Column{
		{Name: s.Unit, Values: table.Texts(names)},
		table.Of("direction", names, func(name string) string { return s.Loci[name] }),
	}}
}

func (s Simulation) affected() table.Table {
	var islands, samples table.Texts
	for _, island := range slices.Sorted(maps.Keys(s.Affected)) {
		for _, sample := range s.Affected[island] {
			islands = append(islands, island)
			samples = append(samples, sample)
		}
	}
	return table.Table{Columns: []table.Column{{Name: s.Unit, Values: islands}, {Name: "sample", Values: samples}}}
}

// Parts returns the wide table and the sample sheet, ready to upload.
func (s Simulation) Parts() ([]api.Part, error) {
	var data, sheet bytes.Buffer
	if err := s.Experiment.Wide().Write(&data, table.TSV); err != nil {
		return nil, err
	}
	if err := experiment.Sheet(s.Experiment.Samples).Write(&sheet, table.TSV); err != nil {
		return nil, err
	}
	return []api.Part{
		{Field: "data", FileName: DataFile, Content: &data},
		{Field: "samples", FileName: SamplesFile, Content: &sheet},
	}, nil
}
