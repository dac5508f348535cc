package parallel

import (
	"runtime"
	"syscall"
)

// niceness leaves a thread a tenth of a core that it has to share.
const niceness = 10

// giveWay lowers the priority of the calling goroutine for the rest of its life. Its
// thread ends with it, since a priority cannot be raised again.
func giveWay() {
	runtime.LockOSThread()
	if syscall.Gettid() == syscall.Getpid() {
		runtime.UnlockOSThread() // The first thread cannot end, and lends its priority to child processes.
		return
	}
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), niceness) // It fails only if the process is nicer still.
}
