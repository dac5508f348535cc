package main

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/localpg"
)

const clusterKey = "key-of-the-cluster"

// cluster is real processes around a PostgreSQL of their own.
type cluster struct {
	tb       testing.TB
	folder   string
	postgres *localpg.Server
	url      string
	env      []string
	nodes    atomic.Int64
}

func newCluster(tb testing.TB, env ...string) *cluster {
	tb.Helper()
	folder, err := os.MkdirTemp("/tmp", "dmh-cluster-") //nolint:usetesting // It must be short enough for a socket's path
	require.NoError(tb, err)
	c := &cluster{tb: tb, folder: folder, url: "postgres:///postgres?user=dmh&port=5432&host=" + filepath.Join(folder, "sockets")}
	c.env = append([]string{"DMH_DATABASE_URL=" + c.url, "DMH_ADMIN_KEY=" + clusterKey, "DMH_WEBHOOK_NETWORKS=127.0.0.1/32"}, env...)
	c.startPostgres()
	tb.Cleanup(func() {
		require.NoError(tb, c.postgres.Stop())
		require.NoError(tb, os.RemoveAll(folder))
	})
	return c
}

// startPostgres links its sockets to a path that outlasts a restart.
func (c *cluster) startPostgres() {
	c.tb.Helper()
	var err error
	c.postgres, err = localpg.Start(context.WithoutCancel(c.tb.Context()), filepath.Join(c.folder, "postgres"))
	require.NoError(c.tb, err)
	address, err := url.Parse(c.postgres.URL("postgres"))
	require.NoError(c.tb, err)
	link := filepath.Join(c.folder, "sockets")
	require.NoError(c.tb, os.RemoveAll(link))
	require.NoError(c.tb, os.Symlink(address.Query().Get("host"), link))
}

// count runs a query that gives a number.
func (c *cluster) count(query string) (n int) {
	c.tb.Helper()
	conn, err := pgx.Connect(c.tb.Context(), c.url)
	require.NoError(c.tb, err)
	defer conn.Close(c.tb.Context())
	require.NoError(c.tb, conn.QueryRow(c.tb.Context(), query).Scan(&n))
	return n
}

// node is a process that can be killed and started again.
type node struct {
	process

	name  string // which ends the application_name of its connections
	start func() process
}

func (c *cluster) newNode(readyMessage string, args ...string) *node {
	n := &node{name: fmt.Sprint("node", c.nodes.Add(1))}
	env := append([]string{"PGAPPNAME=" + n.name}, c.env...)
	n.start = func() process { return launch(c.tb, readyMessage, env, args...) }
	n.process = n.start()
	return n
}

func (c *cluster) worker(args ...string) *node {
	return c.newNode("working", append([]string{"worker"}, args...)...)
}

// server keeps its port when it is started again.
func (c *cluster) server(args ...string) *node {
	c.tb.Helper()
	free, err := new(net.ListenConfig).Listen(c.tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(c.tb, err)
	require.NoError(c.tb, free.Close())
	return c.newNode("listening", append([]string{"serve", "--listen", free.Addr().String()}, args...)...)
}

// freezeInWrite calls startWrites, and stops a node while it is storing a table. To catch it
// at that moment, it holds up all such writes until the node has begun one.
func (c *cluster) freezeInWrite(n *node, startWrites func()) {
	c.tb.Helper()
	gate, err := pgx.Connect(c.tb.Context(), c.url)
	require.NoError(c.tb, err)
	defer gate.Close(c.tb.Context())
	_, err = gate.Exec(c.tb.Context(), `BEGIN; LOCK table_columns IN SHARE MODE`)
	require.NoError(c.tb, err)

	startWrites()
	c.awaitWrite(n)
	n.signal(c.tb, syscall.SIGSTOP)
}

func (c *cluster) awaitWrite(n *node) {
	c.tb.Helper()
	writing := `SELECT count(*) FROM pg_stat_activity
		WHERE application_name LIKE '% ` + n.name + `' AND wait_event_type = 'Lock' AND query ILIKE 'copy%table_columns%'`
	require.Eventually(c.tb, func() bool { return c.count(writing) > 0 }, 2*time.Minute, 50*time.Millisecond)
}

// servers starts two at the same moment.
func (c *cluster) servers(args ...string) (nodes [2]*node) {
	var starting sync.WaitGroup
	for i := range nodes {
		starting.Go(func() { nodes[i] = c.server(args...) })
	}
	starting.Wait()
	return nodes
}

func (n *node) client(tb testing.TB, options ...api.ClientOption) *api.ClientWithResponses {
	tb.Helper()
	client, err := api.Connect(n.url, clusterKey, options...)
	require.NoError(tb, err)
	return client
}

func (n *node) signal(tb testing.TB, signal syscall.Signal) {
	tb.Helper()
	require.NoError(tb, n.Process.Signal(signal))
}

func (n *node) restart(tb testing.TB, signal syscall.Signal) {
	tb.Helper()
	n.signal(tb, signal)
	_ = n.Wait()
	n.process = n.start()
}
