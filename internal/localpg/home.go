package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// lockPatience gives the server of a dmh that was just killed time to shut down.
const lockPatience = 5 * time.Second

// home is the locked folder that holds the cluster and its log.
type home struct {
	path  string
	lock  *os.File            // the folder itself
	owner *syscall.Credential // who PostgreSQL runs as; nil for this process's user
}

func openHome(ctx context.Context, path string) (*home, error) {
	owner, err := chooseOwner(filepath.Join(path, clusterFolder))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	lock, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	h := &home{path: path, lock: lock, owner: owner}
	if err := h.acquire(ctx); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	if err := h.handOver(path); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return h, nil
}

// acquire locks the folder, so that only one server runs on it.
func (h *home) acquire(ctx context.Context) error {
	deadline := time.Now().Add(lockPatience)
	for ctx.Err() == nil {
		err := syscall.Flock(int(h.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s is in use by another dmh; stop it, or set DMH_DATA_DIR to another folder", h.path)
		}
		time.Sleep(pollInterval)
	}
	return ctx.Err()
}

// prepareCluster makes the cluster if there is none, and returns the programs that can run it.
func (h *home) prepareCluster(ctx context.Context) (Installation, error) {
	installations, err := Installations(ctx)
	if err != nil {
		return Installation{}, err
	}
	if !Exists(h.path) {
		return installations[0], h.createCluster(ctx, installations[0])
	}
	if err := h.adoptCluster(); err != nil {
		return Installation{}, err
	}
	return installationFor(filepath.Join(h.path, clusterFolder), installations)
}

// createCluster works under another name, so that an interrupted run is never
// taken for a cluster.
func (h *home) createCluster(ctx context.Context, installation Installation) error {
	const draft = clusterFolder + ".new"
	if err := os.RemoveAll(filepath.Join(h.path, draft)); err != nil {
		return err
	}
	// Left to finish, since killing it would orphan its own child.
	initdb := h.command(context.WithoutCancel(ctx), filepath.Join(installation.Folder, "initdb"), draft,
		"--username", superuser, "--auth", "trust", "--encoding", "UTF8", "--locale", "C")
	output, err := initdb.CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(filepath.Join(h.path, draft), filepath.Join(h.path, clusterFolder))
}

// createLog starts the server's log afresh. It follows no link, since the folder may
// belong to a lesser user.
func (h *home) createLog() (*os.File, error) {
	path := filepath.Join(h.path, logFile)
	if err := os.RemoveAll(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}

func (h *home) logTail() []byte {
	const most = 2000
	log, _ := os.ReadFile(filepath.Join(h.path, logFile)) // It only adds to another error.
	return log[max(0, len(log)-most):]
}

// command prepares a PostgreSQL program to work on the cluster in a subfolder.
func (h *home) command(ctx context.Context, program, cluster string, args ...string) *exec.Cmd {
	folder := h.path
	if h.owner != nil && runtime.GOOS == "linux" {
		// The other user may not be allowed through the folders above, such as
		// root's home, but can start from the descriptor that it inherits.
		folder = "/proc/self/fd/3"
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"-D", folder + "/" + cluster}, args...)...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"} // Neither dmh's key nor the user's PG settings.

	// Sharing the lock keeps the folder locked until PostgreSQL itself has ended.
	cmd.ExtraFiles = []*os.File{h.lock}

	// In a group of its own it outlives a Ctrl-C, while dmh drains its jobs.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.owner, Setpgid: true}
	return cmd
}
