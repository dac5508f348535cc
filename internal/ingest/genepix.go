package ingest

import (
	"regexp"
	"slices"
	"strconv"

	"dmh/internal/experiment"
)

func isGenePix(keys []string) bool {
	return slices.Contains(keys, "block") && slices.Contains(keys, "column") && slices.Contains(keys, "row") &&
		(slices.Contains(keys, "id") || slices.Contains(keys, "name"))
}

// genePixChannel matches a laser's foreground. The spare channels F3 and F4 have no wavelength.
var genePixChannel = regexp.MustCompile(`^f(\d{3})median$`)

// genePixLayout tells the dyes by wavelength, since their order in the file varies.
func genePixLayout(rows *rowReader) (scanLayout, error) {
	const leastRed = 600 // nm
	lasers := map[experiment.Field][]string{}
	for _, key := range rows.keys {
		if match := genePixChannel.FindStringSubmatch(key); match != nil {
			dye := cy3
			if wavelength, _ := strconv.Atoi(match[1]); wavelength >= leastRed {
				dye = cy5
			}
			lasers[dye] = append(lasers[dye], match[1])
		}
	}
	switch {
	case len(lasers) == 0:
		return scanLayout{}, refuse(rows.at(-1).foreign("this GenePix file has no intensities (columns such as F635 Median), so it is an array layout (GAL); upload the results (GPR)"))
	case len(lasers) == 1:
		return scanLayout{}, oneColour(rows)
	}
	layout := scanLayout{
		format: GenePix, channels: map[experiment.Field]string{},
		position: []string{"block", "row", "column"}, probe: []string{"id", "name"}, gene: "name", location: "name",
		flags: []string{"flags"},
		judge: func(flags []float64) (int8, bool) {
			const medianPixel = 50 // per cent
			return narrowFlag(flags[0]), flags[1] >= medianPixel || flags[2] >= medianPixel
		},
	}
	for dye, usual := range map[experiment.Field]string{cy5: "635", cy3: "532"} {
		laser := lasers[dye][0]
		if slices.Contains(lasers[dye], usual) {
			laser = usual
		} else if len(lasers[dye]) > 1 {
			return layout, refuse(rows.at(-1).problem("any of the wavelengths %s could be %s; remove the columns of the others", list(lasers[dye]), dye))
		}
		layout.channels[dye], layout.channels[dye.Background()] = "f"+laser+"median", "b"+laser+"median"
		layout.flags = append(layout.flags, "f"+laser+"sat")
	}
	return layout, nil
}
