// Package localpg runs a private PostgreSQL server from the installed programs.
// It listens only on a socket in a folder that no other user can enter, and ends
// with the process that started it, however that ends.
package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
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

// settings are those that differ from PostgreSQL's own. None of them risks any data.
var settings = []string{
	"listen_addresses=",

	// An upload is hundreds of megabytes in one transaction.
	"wal_buffers=16MB",
	"max_wal_size=4GB",
	"wal_init_zero=off",

	// The default keeps this memory in /dev/shm, from which systemd removes a user's files
	// when the user logs out. PostgreSQL then refuses every new connection.
	"dynamic_shared_memory_type=mmap",
}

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
		_ = h.lock.Close()
		_ = os.RemoveAll(s.sockets)
		return nil, fmt.Errorf("private PostgreSQL: %w", err)
	}
	if err := s.awaitReady(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// URL returns the address of a database on the server, such as "postgres".
func (s *Server) URL(database string) string {
	return socketURL(s.sockets, database)
}

func socketURL(sockets, database string) string {
	// Everything is stated, so that the user's PG variables change nothing.
	query := url.Values{"host": {sockets}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}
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
	installation, err := s.home.prepareCluster(ctx)
	if err != nil {
		return err
	}
	if err := s.createSocketFolder(); err != nil {
		return err
	}
	log, err := s.home.createLog()
	if err != nil {
		return err
	}
	defer log.Close()

	ctx = context.WithoutCancel(ctx) // The processes end by Stop.
	args := []string{"-k", s.sockets, "-p", port}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	server := s.home.command(ctx, filepath.Join(installation.Folder, "postgres"), clusterFolder, args...)
	server.Stdout = log
	server.Stderr = log
	if err := server.Start(); err != nil {
		return err
	}
	s.process = server.Process

	dismissWatchdog, err := startWatchdog(ctx, s.process.Pid, s.sockets)
	if err != nil {
		_ = s.process.Signal(syscall.SIGINT)
		return errors.Join(err, server.Wait())
	}
	go func() {
		defer close(s.done)
		if err := server.Wait(); err != nil {
			s.exit = fmt.Errorf("private PostgreSQL ended with %w:\n%s", err, s.home.logTail())
		}
		dismissWatchdog()
		_ = s.home.lock.Close()
	}()
	return nil
}

// createSocketFolder avoids $TMPDIR, since a socket's path must fit in about 100 bytes.
// Under systemd it uses the service's runtime folder, since dmh backup could not see into
// the service's own /tmp.
func (s *Server) createSocketFolder() error {
	runtimeFolder, _, _ := strings.Cut(os.Getenv("RUNTIME_DIRECTORY"), ":")
	sockets, err := os.MkdirTemp(cmp.Or(runtimeFolder, "/tmp"), "dmh-postgres-")
	if err != nil {
		return err
	}
	s.sockets = sockets
	return s.home.handOver(sockets)
}

// awaitReady has no time limit, because recovery after a crash has none.
func (s *Server) awaitReady(ctx context.Context) error {
	const startingUp = "57P03"
	for {
		conn, err := pgconn.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		refusal, answered := errors.AsType[*pgconn.PgError](err)
		if answered && refusal.Code != startingUp {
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
