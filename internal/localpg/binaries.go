package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// oldestVersion is the oldest major version that the queue supports.
const oldestVersion = 14

// ErrNotInstalled reports a machine without PostgreSQL's server programs.
var ErrNotInstalled = fmt.Errorf("found no PostgreSQL %d or later; install it (apt-get install postgresql, brew install postgresql), or set DMH_DATABASE_URL", oldestVersion)

// usualFolders is where packages put the server, which is seldom on PATH.
var usualFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/lib/postgresql*/bin",
	"/usr/libexec/postgresql*",
	"/usr/pgsql-*/bin",
	"/usr/local/pgsql/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/opt/local/lib/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// Installation is a folder with the programs postgres and initdb.
type Installation struct {
	Folder  string
	Version int // the major one
}

// Installations lists those on PATH, and then the others from newest to oldest.
func Installations(ctx context.Context) ([]Installation, error) {
	var elsewhere []Installation
	for _, pattern := range usualFolders {
		folders, err := filepath.Glob(pattern)
		if err != nil {
			return nil, err
		}
		elsewhere = append(elsewhere, inspect(ctx, folders)...)
	}
	slices.SortStableFunc(elsewhere, func(a, b Installation) int { return cmp.Compare(b.Version, a.Version) })

	found := append(inspect(ctx, filepath.SplitList(os.Getenv("PATH"))), elsewhere...)
	if len(found) == 0 {
		return nil, cmp.Or(ctx.Err(), ErrNotInstalled)
	}
	return found, nil
}

func inspect(ctx context.Context, folders []string) []Installation {
	var found []Installation
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil || !filepath.IsAbs(folder) {
			continue
		}
		banner, err := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output()
		if match := majorVersion.FindSubmatch(banner); err == nil && match != nil {
			if version, _ := strconv.Atoi(string(match[1])); version >= oldestVersion {
				found = append(found, Installation{Folder: folder, Version: version})
			}
		}
	}
	return found
}

// installationFor returns one that can open the cluster in a folder, or the
// preferred one if there is no cluster yet.
func installationFor(ctx context.Context, cluster string) (in Installation, exists bool, err error) {
	found, err := Installations(ctx)
	if err != nil {
		return in, false, err
	}
	text, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if errors.Is(err, os.ErrNotExist) {
		return found[0], false, nil
	}
	var version int
	if err == nil {
		_, err = fmt.Sscan(string(text), &version)
	}
	if err != nil {
		return in, true, fmt.Errorf("reading the version of %s: %w", cluster, err)
	}
	if i := slices.IndexFunc(found, func(in Installation) bool { return in.Version == version }); i >= 0 {
		return found[i], true, nil
	}
	return in, true, fmt.Errorf("%s was made by PostgreSQL %d, which is not installed; install that version, or convert the folder with pg_upgrade", cluster, version)
}
