//go:build unix

package shellenv

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	loginTimeout = 5 * time.Second
	// marker sets the environment apart from whatever the shell's start-up files print.
	marker = "-drover-environment-"
)

// readLogin starts an interactive shell, because version managers are usually set up only for those.
func readLogin(own []string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, cmp.Or(Get(own, "SHELL"), "/bin/sh"), "-l", "-i", "-c",
		"echo "+marker+"; /usr/bin/env -0; echo "+marker)
	cmd.Env, cmd.Dir = own, "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Otherwise it would take over Drover's terminal.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond
	output, err := cmd.Output()
	parts := strings.Split(string(output), marker+"\n")
	if len(parts) != 3 || parts[1] == "" {
		return nil, errors.Join(errors.New("the login shell did not print its environment"), err)
	}
	return strings.Split(strings.TrimSuffix(parts[1], "\x00"), "\x00"), nil
}
