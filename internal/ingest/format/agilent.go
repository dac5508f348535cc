package format

import (
	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
)

// agilent is the text output of Feature Extraction, whose section FEATURES holds the spots.
var agilent = Format{
	Name:      "agilent",
	Title:     "Agilent Feature Extraction",
	Holds:     Data,
	IsScan:    true,
	hasHeader: func(h delimited.Heading) bool { return len(h.Keys) > 1 && h.Keys[0] == "features" },
	read:      one(agilentLayout.read),
}

var agilentLayout = scanLayout{
	red:          [2]string{"rmediansignal", "rbgmediansignal"},
	green:        [2]string{"gmediansignal", "gbgmediansignal"},
	places:       []string{"row", "col"},
	probe:        []string{"probename"},
	gene:         "genename",
	location:     "systematicname",
	hasNoQuoting: true,
	flags: []string{
		"ismanualflag", "gisfeatnonunifol", "risfeatnonunifol",
		"giswellabovebg", "riswellabovebg",
		"gissaturated", "rissaturated",
	},
	judge: judgeAgilentSpot,
}

// judgeAgilentSpot calls a spot weak only if neither channel is well above its background:
// digestion alone may darken one.
func judgeAgilentSpot(flags []float64) (flag int8, isSaturated bool) {
	isBad := flags[0] > 0 || flags[1] > 0 || flags[2] > 0
	isWeak := flags[3] == 0 && flags[4] == 0
	isSaturated = flags[5] > 0 || flags[6] > 0
	switch {
	case isBad:
		return experiment.FlagBad, isSaturated
	case isWeak:
		return experiment.FlagWeak, isSaturated
	default:
		return experiment.FlagNone, isSaturated
	}
}
