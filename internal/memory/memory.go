// Package memory admits work only while the process has the memory for it.
package memory

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Of the memory that a process may use, these percentages are for the work that is
// admitted, and for the whole heap. The gaps are for garbage, for small requests and
// for a private PostgreSQL.
const (
	workPercent = 65
	heapPercent = 80
)

// Limit tells the garbage collector how much the process may use, and returns the part
// that is for admitted work. For 0 it takes the container's limit, or the machine's.
func Limit(bytes uint64) (int64, error) {
	if bytes == 0 {
		available, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		if err != nil {
			return 0, fmt.Errorf("finding the size of the memory; set DMH_MEMORY: %w", err)
		}
		bytes = available
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(bytes / 100 * heapPercent))
	}
	return int64(bytes / 100 * workPercent), nil
}
