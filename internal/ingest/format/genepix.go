package format

import (
	"context"
	"regexp"
	"slices"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// genePix is a GenePix results file (GPR).
var genePix = Format{
	Name:   "genepix",
	Title:  "GenePix results",
	Holds:  Data,
	IsScan: true,
	hasHeader: func(h delimited.Heading) bool {
		isLabsOwn := h.HasAny(header.ProbeKeys...) || slices.ContainsFunc(h.Cells, header.NamesField)
		return h.HasAll("block", "column", "row") && h.HasAny("id", "name") && !isLabsOwn
	},
	read: one(readGenePix),
}

// genePixLaser matches a laser's foreground. The spare channels F3 and F4 have no wavelength.
var genePixLaser = regexp.MustCompile(`^f(\d{3})median$`)

// IsLayoutOnly reports whether the file is a GenePix array list (GAL), which has the header of
// results, but no intensities.
func (m Match) IsLayoutOnly() bool {
	return m.Name == genePix.Name && !slices.ContainsFunc(m.Heading.Keys, genePixLaser.MatchString)
}

func readGenePix(ctx context.Context, in *input) (*parsed.Table, error) {
	red, green, err := genePixLasers(in.rows)
	if err != nil {
		return nil, err
	}
	return scanLayout{
		red:       [2]string{"f" + red + "median", "b" + red + "median"},
		green:     [2]string{"f" + green + "median", "b" + green + "median"},
		places:    []string{"block", "row", "column"},
		hasBlocks: true,
		probe:     []string{"id", "name"},
		gene:      "name",
		location:  "name",
		flags:     []string{"flags", "f" + red + "sat", "f" + green + "sat"},
		judge: func(flags []float64) (int8, bool) {
			const medianPixel = 50 // per cent
			return parsed.Flag(flags[0]), flags[1] >= medianPixel || flags[2] >= medianPixel
		},
	}.read(ctx, in)
}

// genePixLasers tells the dyes by wavelength, since their order in the file varies. Of two,
// the longer is the red one.
func genePixLasers(rows *delimited.Table) (red, green string, err error) {
	var lasers []string
	for _, key := range rows.Keys {
		match := genePixLaser.FindStringSubmatch(key)
		if match != nil {
			lasers = append(lasers, match[1])
		}
	}
	slices.Sort(lasers)
	lasers = slices.Compact(lasers)

	switch len(lasers) {
	case 0:
		return "", "", rows.At(-1).Unrecognised("this GenePix file has no intensities (columns such as F635 Median), " +
			"so it is an array layout (GAL); upload the results (GPR)").Err()
	case 1:
		return "", "", refuseOneColour(rows)
	case 2:
		return lasers[1], lasers[0], nil
	}
	firstRed, _ := slices.BinarySearch(lasers, "600")
	red = usualOrOnly(lasers[firstRed:], "635")
	green = usualOrOnly(lasers[:firstRed], "532")
	if red == "" || green == "" {
		return "", "", rows.At(-1).Problem("any of the wavelengths %s could be Cy5 and Cy3; remove the columns of the others", problem.Names(lasers)).Err()
	}
	return red, green, nil
}

func usualOrOnly(lasers []string, usual string) string {
	switch {
	case slices.Contains(lasers, usual):
		return usual
	case len(lasers) == 1:
		return lasers[0]
	default:
		return ""
	}
}
