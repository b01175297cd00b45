package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// programFolders stand in for PATH, which may include a folder that a command can write to, such as a project's venv.
var programFolders = []string{"/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin", "/run/current-system/sw/bin"}

// systemProgram finds a program that Drover runs outside the sandbox.
func systemProgram(name string) (path string, found bool) {
	for _, folder := range programFolders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, true
		}
	}
	return "", false
}

type process struct {
	args, environ []string
	dir           string
	// tether asks for a pipe, as file 3, that closes when the command ends or Drover dies.
	tether bool
}

// streams are a process's input and output. With no errors, they join the output.
type streams struct {
	input          io.Reader
	output, errors io.Writer
}

// runTree runs a process and then ends whatever it left running. It returns ctx's error if that stopped it.
func runTree(ctx context.Context, p process, to streams) (exitCode int, err error) {
	// Linux ties --die-with-parent to the thread that started the process, so that thread must outlive it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env = p.dir, p.environ
	cmd.Stdin, cmd.Stdout, cmd.Stderr = to.input, to.output, cmp.Or(to.errors, to.output)
	cmd.WaitDelay = 500 * time.Millisecond // A process left in the background holds the output open.
	endTree, err := startTree(cmd, p.tether)
	if err == nil {
		defer endTree()
		err = cmd.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return -1, ctx.Err()
	case cmd.ProcessState == nil:
		return -1, fmt.Errorf("The command could not be started: %w.", err)
	default:
		return cmd.ProcessState.ExitCode(), nil
	}
}
