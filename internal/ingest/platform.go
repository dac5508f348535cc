package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// choosePlatform keeps the tables of one GEO platform, since another's are of another array.
func (a *assembly) choosePlatform(context.Context) error {
	platforms := platformsOf(a.tables)
	if platforms == nil {
		platforms = platformsOf(a.probeFiles)
	}
	a.isPlatformUsed = platforms != nil
	chosen := strings.ToUpper(a.Platform)
	switch {
	case platforms == nil:
	case chosen == "" && len(platforms) > 1:
		return problem.Position{}.Problem("the files hold several platforms, %s, and an experiment has one; state which in the field platform",
			problem.Names(platforms)).Err()
	case chosen != "" && !slices.Contains(platforms, chosen):
		return problem.Position{}.Problem("platform is stated as %s, but the files hold %s", problem.Quote(a.Platform), problem.Names(platforms)).Err()
	default:
		a.keepPlatform(cmp.Or(chosen, platforms[0]))
	}

	// What came among the data goes first, so that a file that was asked for replaces it.
	bundled := slices.DeleteFunc(slices.Clone(a.probeFiles), func(t *parsed.Table) bool { return !isBundled(t) })
	a.probeFiles = slices.Concat(bundled, slices.DeleteFunc(a.probeFiles, isBundled))
	return nil
}

func isBundled(t *parsed.Table) bool {
	return t.Design != nil && t.Design.IsBundled
}

func (a *assembly) keepPlatform(chosen string) {
	isOther := func(t *parsed.Table) bool { return platformOf(t) != "" && platformOf(t) != chosen }
	for _, t := range a.probeFiles {
		hasChosen := func(other *parsed.Table) bool { return other.File == t.File && !isOther(other) }
		if isOther(t) && !isBundled(t) && !slices.ContainsFunc(a.probeFiles, hasChosen) {
			// Platforms often number their probes, so the names would match.
			a.report.Add(problem.In(t.File).Problem("the file describes platform %s, but the data is of %s", platformOf(t), chosen))
		}
	}
	a.tables = slices.DeleteFunc(slices.Clone(a.tables), isOther)
	a.probeFiles = slices.DeleteFunc(a.probeFiles, isOther)
}

func platformOf(t *parsed.Table) string {
	if t.GEO == nil {
		return ""
	}
	return strings.ToUpper(t.GEO.Platform)
}

func platformsOf(tables []*parsed.Table) []string {
	var platforms []string
	for _, t := range tables {
		if platformOf(t) != "" {
			platforms = append(platforms, platformOf(t))
		}
	}
	slices.Sort(platforms)
	return slices.Compact(platforms)
}
