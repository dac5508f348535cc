package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// chooseOwner picks the user that PostgreSQL runs as, or nil for this process's own.
// PostgreSQL refuses to run as root, and as anyone but the owner of its cluster.
func chooseOwner(cluster string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil //nolint:nilnil // To exec.Cmd, nil is the current user.
	}
	// Root may back up a cluster that belongs to the service's user, and must not take it away.
	info, err := os.Stat(cluster)
	if err == nil && ownerOf(info).Uid != 0 {
		return ownerOf(info), nil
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

func ownerOf(info fs.FileInfo) *syscall.Credential {
	stat := info.Sys().(*syscall.Stat_t)
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}

// handOver gives a file or folder to the user that PostgreSQL runs as.
func (h *home) handOver(path string) error {
	if h.owner == nil {
		return nil
	}
	return os.Chown(path, int(h.owner.Uid), int(h.owner.Gid))
}

// adoptCluster restores the owner and the mode that PostgreSQL insists on, which a copy
// of the folder may have lost.
func (h *home) adoptCluster() error {
	// The folder may belong to a lesser user, whose links must not lead root out of it.
	root, err := os.OpenRoot(h.path)
	if err != nil {
		return err
	}
	defer root.Close()

	info, err := root.Lstat(clusterFolder)
	if err != nil || !info.IsDir() {
		return err // A link to another disk is left as the operator made it.
	}
	if err := root.Chmod(clusterFolder, 0o700); err != nil {
		return err
	}
	if h.owner == nil || ownerOf(info).Uid == h.owner.Uid {
		return nil
	}

	handOver := func(path string) error { return root.Lchown(path, int(h.owner.Uid), int(h.owner.Gid)) }
	err = fs.WalkDir(root.FS(), clusterFolder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == clusterFolder {
			return err
		}
		return handOver(path)
	})
	if err != nil {
		return err
	}
	// The folder itself goes last, so that the next start resumes an interrupted walk.
	return handOver(clusterFolder)
}
