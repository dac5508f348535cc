package localpg

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// oldestVersion is the oldest major version that the queue supports.
const oldestVersion = 14

// ErrNotInstalled reports a machine without PostgreSQL's server programs.
var ErrNotInstalled = fmt.Errorf("found no PostgreSQL %d or later; "+
	"install it (apt-get install postgresql, brew install postgresql), or set DMH_DATABASE_URL", oldestVersion)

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

	onPath := inspect(ctx, filepath.SplitList(os.Getenv("PATH")))
	found := slices.Concat(onPath, elsewhere)
	if len(found) == 0 {
		return nil, cmp.Or(ctx.Err(), ErrNotInstalled)
	}
	return found, nil
}

// inspect returns the folders that hold a server which is new enough.
func inspect(ctx context.Context, folders []string) []Installation {
	var found []Installation
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		version, err := serverVersion(ctx, folder)
		if err == nil && version >= oldestVersion {
			found = append(found, Installation{Folder: folder, Version: version})
		}
	}
	return found
}

func serverVersion(ctx context.Context, folder string) (int, error) {
	if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil {
		return 0, err
	}
	banner, err := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output()
	if err != nil {
		return 0, err
	}
	var version int
	_, err = fmt.Sscanf(string(banner), "postgres (PostgreSQL) %d", &version)
	return version, err
}

// Program returns the path of one of PostgreSQL's client programs, such as pg_restore.
func (in Installation) Program(name string) (string, error) {
	// Only the server may have been linked into a folder on PATH.
	server, err := filepath.EvalSymlinks(filepath.Join(in.Folder, "postgres"))
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(filepath.Dir(server), name))
}

// installationFor picks the installation of the major version that made a cluster, since
// no other can open it.
func installationFor(cluster string, installations []Installation) (Installation, error) {
	text, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if err != nil {
		return Installation{}, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return Installation{}, fmt.Errorf("reading the version of %s: %w", cluster, err)
	}
	for _, installation := range installations {
		if installation.Version == version {
			return installation, nil
		}
	}
	return Installation{}, fmt.Errorf("%s was made by PostgreSQL %d, which is not installed; "+
		"install that version, after which dmh backup and dmh restore can move the data to another", cluster, version)
}
