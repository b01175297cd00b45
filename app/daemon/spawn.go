package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

// Subcommand is the hidden command that calls Run.
const Subcommand = "engine"

// maxLogBytes is the size past which the next start begins a new log.
const maxLogBytes = 1 << 20

// Spawn starts an engine that outlives this process and its terminal. The channel receives the cause if that engine
// fails. One that finds another already serving just leaves.
func (e Endpoint) Spawn() (<-chan error, error) {
	if err := e.prepare(); err != nil {
		return nil, err
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, start, err := e.openLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()

	command := exec.Command(executable, Subcommand)
	command.Dir = e.Home
	command.Env = append(os.Environ(), "DROVER_HOME="+e.Home)
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr, command.ExtraFiles = detached(), unshared()
	if err := command.Start(); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("Drover has been removed from %s. Install it again, or start it from its new place.", executable)
	} else if err != nil {
		return nil, fmt.Errorf("Drover's engine did not start: %w.", err)
	}
	failed := make(chan error, 1)
	go func() {
		if err := command.Wait(); err != nil {
			failed <- fmt.Errorf("Drover's engine did not start (%w). %s\nIts log is %s.", err, e.logFrom(start), e.Log())
		}
	}()
	return failed, nil
}

func (e Endpoint) openLog() (log *os.File, size int64, err error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(e.Log()); err == nil {
		size = info.Size()
	}
	if size > maxLogBytes {
		flags, size = flags|os.O_TRUNC, 0
	}
	log, err = os.OpenFile(e.Log(), flags, 0o600)
	return log, size, err
}

// logFrom is the first paragraph after an offset: an error's message, or a panic's without its stack.
func (e Endpoint) logFrom(offset int64) string {
	log, _ := os.ReadFile(e.Log()) // the caller names the file in any case
	paragraph, _, _ := strings.Cut(string(log[min(offset, int64(len(log))):]), "\n\n")
	return strings.TrimSpace(paragraph)
}
