package localpg

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// ErrNotRunning reports a folder on which no process runs a server.
var ErrNotRunning = errors.New("the private PostgreSQL is not running")

// Exists reports whether a folder holds a server's data.
func Exists(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, clusterFolder))
	return !errors.Is(err, os.ErrNotExist)
}

// RunningURL returns the address of a database on the server that another process has
// started on a folder, or [ErrNotRunning].
func RunningURL(folder, database string) (string, error) {
	lock, err := os.Open(folder)
	if err != nil {
		return "", err
	}
	defer lock.Close()

	// Only the lock proves it. The file below may be left from a crash, or be a copy
	// that names the server of another folder.
	err = syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if err == nil {
		return "", ErrNotRunning
	}
	if !errors.Is(err, syscall.EWOULDBLOCK) {
		return "", err
	}

	const socketsLine = 4 // counted from 0, as PostgreSQL's pidfile.h lays the file out
	text, err := os.ReadFile(filepath.Join(folder, clusterFolder, "postmaster.pid"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	lines := strings.Split(string(text), "\n")
	if len(lines) <= socketsLine || lines[socketsLine] == "" {
		return "", fmt.Errorf("the private PostgreSQL in %s is starting or stopping; try again in a moment", folder)
	}
	return socketURL(lines[socketsLine], database), nil
}
