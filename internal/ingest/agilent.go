package ingest

import "dmh/internal/experiment"

func isAgilent(keys []string) bool {
	return keys[0] == "features" && len(keys) > 1
}

// agilentLayout reads Feature Extraction's section FEATURES. A spot is weak if neither
// channel is well above its background: digestion alone may darken one.
var agilentLayout = scanLayout{
	format: Agilent,
	channels: map[experiment.Field]string{
		cy5: "rmediansignal", cy5.Background(): "rbgmediansignal", cy3: "gmediansignal", cy3.Background(): "gbgmediansignal",
	},
	position: []string{"row", "col"},
	probe:    []string{"probename"}, gene: "genename", location: "systematicname",
	flags: []string{
		"ismanualflag", "gisfeatnonunifol", "risfeatnonunifol", "giswellabovebg", "riswellabovebg", "gissaturated", "rissaturated",
	},
	judge: func(flags []float64) (int8, bool) {
		saturated := flags[5] > 0 || flags[6] > 0
		switch {
		case flags[0] > 0 || flags[1] > 0 || flags[2] > 0:
			return experiment.FlagBad, saturated
		case flags[3] == 0 && flags[4] == 0:
			return experiment.FlagWeak, saturated
		}
		return experiment.FlagNone, saturated
	},
}
