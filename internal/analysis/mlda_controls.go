package analysis

import (
	"fmt"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

var screenControlsParam = Param{
	Name: "screen_controls", Type: Boolean, Default: true,
	Description: "Leave out the controls that digestion darkens far more than the others, as cross-hybridising ones are.",
}

// screening is the fate of the controls.
type screening struct {
	used    []bool // for every probe
	removed []string
	table   table.Table
}

func screenControls(probes experiment.Probes, samples []discriminant.Sample, params Params) screening {
	s := screening{used: slices.Clone(probes.Control), removed: []string{}}
	controls := discriminant.ScreenControls(samples, probes.Control)
	rows := make([]int, len(controls))
	for i, c := range controls {
		if rows[i] = c.Row; !c.Kept && params.boolean(screenControlsParam) {
			s.used[c.Row], s.removed = false, append(s.removed, probes.Names[c.Row])
		}
	}
	s.table = table.Table{Name: controlsTable, Columns: append(probes.Pick(rows).Columns(),
		table.Of("z", controls, func(c discriminant.Control) float64 { return c.Z }),
		table.Column{Name: "used", Values: table.Bools(table.Pick(s.used, rows))},
	)}
	return s
}

func (s screening) warnings() []string {
	if len(s.removed) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of the %d controls look methylated or cross-hybridising, and are not used as controls: %s",
		len(s.removed), s.table.Len(), strings.Join(s.removed, ", "))}
}
