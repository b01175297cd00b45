//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func findShell() (string, error) {
	if bash, found := systemProgram("bash"); found {
		return filepath.EvalSymlinks(bash)
	}
	return "/bin/sh", nil
}

// tethered adds a watcher that kills the process group once its pipe from Drover closes, however that happens.
func tethered(p process) process {
	const watcher = `(read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-`
	p.args, p.tether = append([]string{"/bin/sh", "-c", watcher, "sh"}, p.args...), true
	return p
}

// startTree starts a new session, which has no terminal to read from and can be killed as one.
func startTree(cmd *exec.Cmd, tether bool) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if !tether {
		return func() {}, cmd.Start()
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.ExtraFiles = []*os.File{theirs}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	return func() { ours.Close() }, nil
}
