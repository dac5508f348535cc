// Package localpg runs a private PostgreSQL server from the installed programs.
// It listens only on a socket in a folder that no other user can enter, and ends
// with the process that started it, however that ends.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	clusterFolder = "cluster"
	logFile       = "server.log"
	superuser     = "dmh"
	port          = "5432" // Only a part of the socket's name.
	pollInterval  = 10 * time.Millisecond
)

// watchdogScript stops the server $1 and removes the folder $2 once its input
// closes without a line, which the kernel does when dmh is killed. Unlike
// Pdeathsig, this works on macOS too.
const watchdogScript = `read -r _ || kill -INT "$1"; rm -rf "$2"`

// Server is a running PostgreSQL.
type Server struct {
	home    *home
	sockets string
	process *os.Process
	done    chan struct{}
	exit    error // set when done closes
}

// Start runs a server on the data in a folder, which it sets up if it is new.
func Start(ctx context.Context, folder string) (*Server, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	h, err := openHome(ctx, folder)
	if err != nil {
		return nil, fmt.Errorf("private PostgreSQL: %w", err)
	}
	s := &Server{home: h, done: make(chan struct{})}
	if err := s.launch(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("private PostgreSQL: %w", err), h.lock.Close(), os.RemoveAll(s.sockets))
	}
	if err := s.awaitReady(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// URL returns the address of a database on the server, such as "postgres".
func (s *Server) URL(database string) string {
	// Everything is stated, so that the user's PG variables change nothing.
	query := url.Values{"host": {s.sockets}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}
	return "postgres:///" + database + "?" + query.Encode()
}

// Done is closed once the server has ended, asked to or not.
func (s *Server) Done() <-chan struct{} {
	return s.done
}

// Stop shuts the server down and waits for it. It reports an unclean end.
func (s *Server) Stop() error {
	_ = s.process.Signal(syscall.SIGINT) // A fast shutdown. It may have ended already.
	<-s.done
	return s.exit
}

func (s *Server) launch(ctx context.Context) error {
	installation, exists, err := installationFor(ctx, filepath.Join(s.home.path, clusterFolder))
	if err == nil && !exists {
		err = s.createCluster(ctx, installation)
	}
	if err != nil {
		return err
	}

	// A socket's path must fit in about 100 bytes, which $TMPDIR may not allow.
	if s.sockets, err = os.MkdirTemp("/tmp", "dmh-postgres-"); err != nil {
		return err
	}
	if err := s.home.handOver(s.sockets); err != nil {
		return err
	}
	log, err := s.createLog()
	if err != nil {
		return err
	}
	defer log.Close()

	ctx = context.WithoutCancel(ctx) // The processes end by Stop.
	server := s.home.command(ctx, filepath.Join(installation.Folder, "postgres"), clusterFolder,
		"-k", s.sockets, "-p", port, "-c", "listen_addresses=",
		// An upload is hundreds of megabytes in one transaction. None of these risks any data.
		"-c", "wal_buffers=16MB", "-c", "max_wal_size=4GB", "-c", "wal_init_zero=off")
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		return err
	}
	s.process = server.Process

	watchdog := exec.CommandContext(ctx, "/bin/sh", "-c", watchdogScript, "dmh-watchdog", strconv.Itoa(s.process.Pid), s.sockets)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return errors.Join(err, s.process.Signal(syscall.SIGINT), server.Wait())
	}

	go func() {
		defer close(s.done)
		if err := server.Wait(); err != nil {
			s.exit = fmt.Errorf("private PostgreSQL ended with %w:\n%s", err, s.logTail())
		}
		_, _ = io.WriteString(leash, "\n")
		_ = watchdog.Wait()
		_ = s.home.lock.Close()
	}()
	return nil
}

// createCluster works under another name, so that an interrupted run is never
// taken for a cluster.
func (s *Server) createCluster(ctx context.Context, installation Installation) error {
	const draft = clusterFolder + ".new"
	if err := os.RemoveAll(filepath.Join(s.home.path, draft)); err != nil {
		return err
	}
	// Left to finish, since killing it would orphan its own child.
	initdb := s.home.command(context.WithoutCancel(ctx), filepath.Join(installation.Folder, "initdb"), draft,
		"--username", superuser, "--auth", "trust", "--encoding", "UTF8", "--locale", "C")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(filepath.Join(s.home.path, draft), filepath.Join(s.home.path, clusterFolder))
}

// createLog follows no link, since the folder may belong to a lesser user.
func (s *Server) createLog() (*os.File, error) {
	return os.OpenFile(filepath.Join(s.home.path, logFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
}

func (s *Server) logTail() []byte {
	const most = 2000
	log, _ := os.ReadFile(filepath.Join(s.home.path, logFile))
	return log[max(0, len(log)-most):]
}

// awaitReady has no time limit, because recovery after a crash has none.
func (s *Server) awaitReady(ctx context.Context) error {
	const startingUp = "57P03"
	for {
		conn, err := pgconn.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code != startingUp {
			return fmt.Errorf("private PostgreSQL: %w", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.done:
			return errors.New("private PostgreSQL did not start")
		case <-time.After(pollInterval):
		}
	}
}
