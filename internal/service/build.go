package service

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Build names this program. The go command stamps the version from the tag or
// the commit that it builds.
func Build() string {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	return fmt.Sprintf("dmh %s %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
