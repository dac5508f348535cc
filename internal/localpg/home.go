package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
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
	owner, err := unprivilegedOwner()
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
	if err = h.acquire(ctx); err == nil {
		err = h.handOver(path)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return h, nil
}

func (h *home) acquire(ctx context.Context) error {
	for deadline := time.Now().Add(lockPatience); ctx.Err() == nil; time.Sleep(pollInterval) {
		err := syscall.Flock(int(h.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s is in use by another dmh; stop it, or set DMH_DATA_DIR to another folder", h.path)
		}
	}
	return ctx.Err()
}

// unprivilegedOwner picks a user for PostgreSQL, which refuses to run as root.
func unprivilegedOwner() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil //nolint:nilnil // To exec.Cmd, nil is the current user.
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL cannot run as root, and there is no user postgres or nobody: %w", err)
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// handOver gives a folder to the user that PostgreSQL runs as.
func (h *home) handOver(path string) error {
	if h.owner == nil {
		return nil
	}
	return os.Chown(path, int(h.owner.Uid), int(h.owner.Gid))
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
