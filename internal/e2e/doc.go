// Package e2e holds the tests and benchmarks that use the whole service as a client
// does: through HTTP, on a real PostgreSQL.
package e2e
