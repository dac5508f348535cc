package localpg

import (
	"context"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// watchdogScript stops the server $1 if its input closes without a line, which the kernel
// does when dmh is killed. Either way it removes the folder $2. Unlike Pdeathsig, this
// works on macOS too.
const watchdogScript = `read -r _ || kill -INT "$1"; rm -rf "$2"`

// startWatchdog starts a process that stops the server should this one die. Call dismiss
// once the server has ended.
func startWatchdog(ctx context.Context, pid int, sockets string) (dismiss func(), err error) {
	watchdog := exec.CommandContext(ctx, "/bin/sh", "-c", watchdogScript, "dmh-watchdog", strconv.Itoa(pid), sockets)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	return func() {
		_, _ = io.WriteString(input, "\n")
		_ = watchdog.Wait()
	}, nil
}
