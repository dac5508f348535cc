package scan

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// NameSpots gives the spots of scans that have only places their names, from the array's design.
func NameSpots(scans, probeFiles []*parsed.Table, report *problem.Report) {
	var design *slide
	for i, t := range scans {
		spots := t.Scan.Spots
		if spots.Names != nil {
			continue
		}
		if design == nil {
			design = findSlide(probeFiles)
		}
		if design == nil {
			report.Add(problem.In(t.File).Problem("the file gives only the places of its spots; send the array's .ndf file as probes, to name them"))
			return
		}
		spots.Names = design.namesAt(spots.Places, t.File, report)
		if i == 0 {
			names := &parsed.Annotation{At: t.Data[0].At.Row(), Name: experiment.ColumnProbe, Values: table.Texts(spots.Names)}
			t.Annotations = append(t.Annotations, names)
		}
	}
}

// slide knows the probe at each place.
type slide struct {
	file  string
	names map[[2]float64]string
}

func findSlide(probeFiles []*parsed.Table) *slide {
	i := slices.IndexFunc(probeFiles, func(t *parsed.Table) bool { return t.Design != nil && t.Design.Places != nil })
	if i < 0 {
		return nil
	}
	t := probeFiles[i]
	names := t.Probes().Texts()
	s := &slide{file: t.File, names: make(map[[2]float64]string, len(names))}
	for row, name := range names {
		s.names[placeOf(t.Design.Places, row)] = name
	}
	return s
}

func placeOf(places [][]float64, row int) [2]float64 {
	return [2]float64{places[0][row], places[1][row]}
}

// namesAt leaves a few spots without a name, but takes many for a sign of the wrong design.
func (s *slide) namesAt(places [][]float64, file string, report *problem.Report) []string {
	names := make([]string, len(places[0]))
	unknown := 0
	for row := range names {
		name, isKnown := s.names[placeOf(places, row)]
		if !isKnown {
			unknown++
		}
		names[row] = name
	}
	if 2*unknown > len(names) {
		report.Add(problem.In(file).Problem("%s has no probe at %d of the %d spots, so it is the design of another array", s.file, unknown, len(names)))
	}
	return names
}
