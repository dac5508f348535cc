//go:build !linux

package parallel

// giveWay does nothing where priorities belong to whole processes.
func giveWay() {}
