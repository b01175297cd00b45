package mcp

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drover/backend/mcpconfig"
	"drover/backend/secret"
	"drover/backend/shellenv"
)

// shortestSecret keeps a variable such as PORT=80 from blanking out every 80.
const shortestSecret = 6

// launch is an entry with its variables expanded, ready to start.
type launch struct {
	mcpconfig.Entry
	written     mcpconfig.Server
	fingerprint string
	// key is equal for launches that can share a process.
	key     string
	client  []string
	secrets secret.Redactor
}

var errNoWorkspace = errors.New("It works in the workspace, and none is open. Open a folder first.")

// supplied returns the value of a variable that Drover sets itself.
func supplied(name string, entry mcpconfig.Server, workspace string) (value string, isSupplied bool) {
	switch name {
	case "workspaceFolder", "CLAUDE_PROJECT_DIR":
		return workspace, true
	case "PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "OMP_PLUGIN_ROOT":
		return entry.PluginRoot, entry.PluginRoot != ""
	}
	return "", false
}

func prepare(entry mcpconfig.Server, workspace string, environ []string) (launch, error) {
	how := launch{written: entry, fingerprint: entry.Fingerprint(), client: environ, secrets: secret.Redactor{}}
	hide := func(value, shown string) {
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestSecret {
				how.secrets[line] = shown
			}
		}
	}
	lookup := func(name string) (string, error) {
		if value, isSupplied := supplied(name, entry, workspace); isSupplied && value == "" {
			return "", errNoWorkspace
		} else if isSupplied {
			return value, nil
		}
		value, err := secret.Lookup(environ, name)
		if !isHarmless(name, value) {
			hide(value, "${"+name+"}")
		}
		return value, err
	}
	var failure error
	how.Entry = entry.Map(func(text string) string {
		text, err := secret.Expand(text, lookup)
		failure = cmp.Or(failure, err)
		if home, _ := os.UserHomeDir(); text == "~" || strings.HasPrefix(text, "~/") {
			return home + text[1:]
		}
		return text
	})
	for _, literal := range slices.Concat(entry.Literals(), how.Literals()) {
		hide(literal.Value, cmp.Or(how.secrets[literal.Value], literal.Mask()))
	}
	if how.Type == mcpconfig.Stdio && failure == nil {
		how.Cwd, failure = how.folder(workspace)
	}
	how.key = mcpconfig.Digest(how.fingerprint, how.Entry)
	return how, failure
}

// isHarmless reports whether a variable is plainly no secret. Any other is taken for one.
func isHarmless(name, value string) bool {
	if slices.Contains([]string{"USER", "USERNAME", "LOGNAME", "LANG", "PATH"}, name) {
		return true
	}
	_, err := os.Stat(value)
	return err == nil && filepath.IsAbs(value)
}

var relativePath = regexp.MustCompile(`(^|=)\.\.?([/\\]|$)`)

// folder is the workspace only where the entry says so. Elsewhere npx or python would run a cloned project's files in
// place of the server that the user chose.
func (l launch) folder(workspace string) (string, error) {
	namesWorkspace := l.written.FromProject && l.written.Path != "" || l.Cwd != "" ||
		slices.ContainsFunc(append([]string{l.Command}, l.Args...), relativePath.MatchString)
	switch {
	case filepath.IsAbs(l.Cwd):
		return l.Cwd, nil
	case l.written.PluginRoot != "":
		return filepath.Join(l.written.PluginRoot, l.Cwd), nil
	case namesWorkspace && workspace == "":
		return "", errNoWorkspace
	case namesWorkspace:
		return filepath.Join(workspace, l.Cwd), nil
	}
	return os.UserHomeDir()
}

// alsoNeeded is what launchers, containers and browsers need beyond what a build does.
var alsoNeeded = regexp.MustCompile(`(?i)^(SHELL|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_\w+|DOCKER_(HOST|CONTEXT|CONFIG)|` +
	`UV_(\w+_DIR|PYTHON|OFFLINE|NATIVE_TLS|DEFAULT_INDEX|INDEX_URL)|NPM_CONFIG_(CACHE|PREFIX|USERCONFIG)|PLAYWRIGHT_BROWSERS_PATH)=`)

// environ gives a server none of the user's secrets but those that its entry names.
func (l launch) environ() []string {
	all := shellenv.Merged(l.client)
	environ := append(shellenv.Clean(all), slices.DeleteFunc(all, func(entry string) bool { return !alsoNeeded.MatchString(entry) })...)
	for name, value := range l.Env {
		environ = shellenv.Set(environ, name, value)
	}
	return environ
}
