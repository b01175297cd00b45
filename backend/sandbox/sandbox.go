// Package sandbox runs shell commands under the system's own confinement: bubblewrap on Linux, Seatbelt on macOS.
// A command sees the system, the toolchains and the workspace without its secret files, and nothing else of the user's.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"drover/backend/shellenv"
	"drover/backend/workspace"
)

// Command is a shell command and the rights that it has.
type Command struct {
	Script    string
	Workspace *workspace.Workspace
	// Environ is the client's environment, or nil for the login shell's.
	Environ []string
	// Home is Drover's home, which holds the sandbox's build caches.
	Home string
	// Shown lists further folders that the command may read, such as skills.
	Shown []string

	// Input, if set, is what the command reads. Errors, if set, takes its standard error, which otherwise joins its output.
	Input  io.Reader
	Errors io.Writer
	// LeftRunning, if set, is asked when the command ends. After a long run a new protected path is likely the user's own.
	LeftRunning func() bool

	Access  Access
	Network bool
	// Reveal lists, by absolute path, the secret files that the command may see.
	Reveal []string
}

// Access is how much of the workspace a command may change.
type Access int

// The levels of access.
const (
	ReadOnly Access = iota
	// Writable leaves the protected paths read-only.
	Writable
	// Unprotected includes them, and extends to the whole repository, since git works on all of it.
	Unprotected
)

// Outcome is how a command ended.
type Outcome struct {
	ExitCode int
	// SetAside holds the protected paths that the command created without the right to.
	SetAside []SetAside
}

// Availability says whether commands can be confined on this machine.
type Availability struct {
	Works bool
	// Reason says why not, and what to do about it.
	Reason string
}

// Status tries the sandbox once and remembers the answer.
func Status() Availability { return status() }

var status = sync.OnceValue(func() Availability {
	const probeTimeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	var output bytes.Buffer
	code, err := layout{dir: "/", readOnly: systemFolders()}.run(ctx, streams{output: &output}, "/bin/sh", "-c", "true")
	switch {
	case err != nil:
		return Availability{Reason: err.Error()}
	case code != 0:
		return Availability{Reason: fmt.Sprintf("The sandbox does not start here (%s). On Linux, allow bubblewrap to create user namespaces, then restart Drover.",
			strings.TrimSpace(output.String()))}
	}
	return Availability{Works: true}
})

// Run runs the command in the sandbox. All that it started has ended when Run returns, and ends if
// Drover dies. An exit code other than 0 is not an error.
func Run(ctx context.Context, command Command, output io.Writer) (Outcome, error) {
	shell, err := findShell()
	if err != nil {
		return Outcome{}, err
	}
	l, guarded, err := arrange(ctx, command)
	if l.scratch != "" {
		defer os.RemoveAll(l.scratch)
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("The sandbox could not be prepared: %w.", err)
	}
	before := identify(guarded.Protected)
	code, err := l.run(ctx, command.streams(output), shell, "-c", command.Script)
	if command.Access != Writable || command.LeftRunning != nil && command.LeftRunning() {
		return Outcome{ExitCode: code}, err
	}
	aside, asideErr := setAsideNew(context.WithoutCancel(ctx), command.Workspace, before)
	return Outcome{code, aside}, errors.Join(err, asideErr)
}

// RunUnconfined is Run with all of the user's rights, for machines where no sandbox works.
func RunUnconfined(ctx context.Context, command Command, output io.Writer) (Outcome, error) {
	shell, err := findShell()
	if err != nil {
		return Outcome{}, err
	}
	environ := unattended(shellenv.Clean(shellenv.Merged(command.Environ)))
	code, err := runTree(ctx, tethered(process{args: []string{shell, "-c", command.Script}, dir: command.Workspace.Root(), environ: environ}), command.streams(output))
	return Outcome{ExitCode: code}, err
}

func (c Command) streams(output io.Writer) streams { return streams{c.Input, output, c.Errors} }

func (l layout) run(ctx context.Context, to streams, args ...string) (exitCode int, err error) {
	switch runtime.GOOS {
	case "linux":
		confined, err := l.bubblewrap(args)
		if err != nil {
			return 0, err
		}
		return runTree(ctx, confined, to)
	case "darwin":
		return runTree(ctx, tethered(l.seatbelt(args)), to)
	default:
		return 0, errors.New("Drover has no sandbox for this system, so every command needs your approval.")
	}
}

// unattended keeps programs from waiting for a person, and keeps their errors in the English that Drover recognises.
func unattended(environ []string) []string {
	if all := shellenv.Get(environ, "LC_ALL"); all != "" {
		environ = shellenv.Set(shellenv.Set(environ, "LC_CTYPE", all), "LC_ALL", "")
	}
	return append(environ, "LC_MESSAGES=C", "TERM=dumb", "NO_COLOR=1", "CI=1", "PAGER=cat", "GIT_PAGER=cat",
		"GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "PYTHONUNBUFFERED=1")
}
