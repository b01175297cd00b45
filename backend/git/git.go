// Package git runs git for Drover's own purposes, outside the sandbox. A repository's settings can name programs, so
// hooks, the file monitor and all transports are off, and callers use only commands that apply no filters.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ErrMissing means that git cannot be found.
var ErrMissing = errors.New("git is not installed")

// Checkout is where git runs.
type Checkout struct {
	Dir string
	// Store, if set, is a git folder of Drover's own that takes the place of Dir's. No other settings are read then, so
	// there are no filters, and any command is safe.
	Store string
}

var restraints = []string{
	"--no-replace-objects", "--no-optional-locks",
	"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "submodule.recurse=false",
	"-c", "core.splitIndex=false", "-c", "core.longpaths=true",
}

// Run returns what git printed, also when it fails.
func (c Checkout) Run(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(restraints, args)...)
	cmd.Dir, cmd.Env, cmd.Stdin = c.Dir, c.environ(), strings.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		reason, _, _ := strings.Cut(string(bytes.TrimSpace(exit.Stderr)), "\n")
		return output, fmt.Errorf("git says %q (%w)", reason, err)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrMissing
	}
	return output, err
}

// environ drops the variables that would point git at another repository or index.
func (c Checkout) environ() []string {
	environ := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_GLOBAL=")
	})
	environ = append(environ, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	if c.Store != "" {
		environ = append(environ, "GIT_DIR="+c.Store, "GIT_WORK_TREE="+c.Dir, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	}
	return environ
}

// List runs ls-files, and returns slash-separated paths relative to Dir.
func (c Checkout) List(ctx context.Context, args ...string) ([]string, error) {
	output, err := c.Run(ctx, "", append([]string{"ls-files", "-z"}, args...)...)
	return slices.Compact(strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })), err
}
