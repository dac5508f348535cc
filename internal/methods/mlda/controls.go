package mlda

import (
	"fmt"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

// screening says which of the controls are used as such.
type screening struct {
	controls []discriminant.Control
	used     []bool // for every probe
	removed  []string
}

func screenControls(probes experiment.Probes, samples []discriminant.Sample, params analysis.Params) screening {
	s := screening{
		controls: discriminant.ScreenControls(samples, probes.Control),
		used:     slices.Clone(probes.Control),
		removed:  []string{}, // JSON shows an empty list, not null.
	}
	if !params.Bool(screenControlsParam) {
		return s
	}
	for _, control := range s.controls {
		if !control.Kept {
			s.used[control.Row] = false
			s.removed = append(s.removed, probes.Names[control.Row])
		}
	}
	return s
}

func (s screening) table(probes experiment.Probes) table.Table {
	rows := make([]int, len(s.controls))
	for i, control := range s.controls {
		rows[i] = control.Row
	}
	return table.Table{Name: controlsTable, Columns: append(probes.Pick(rows).Columns(),
		table.Of("z", s.controls, func(c discriminant.Control) float64 { return c.Z }),
		table.Column{Name: "used", Values: table.Bools(table.Pick(s.used, rows))},
	)}
}

func (s screening) warnings() []string {
	if len(s.removed) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of the %d controls look methylated or cross-hybridising, and are not used as controls: %s",
		len(s.removed), len(s.controls), strings.Join(s.removed, ", "))}
}
