//go:build unix

package testenv

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a process group of its own, and returns a function that kills the group.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
}
