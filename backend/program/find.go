package program

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/shellenv"
)

// ErrMissing is in the error of a program that is not installed.
var ErrMissing = errors.New("was not found")

var providers = map[string]string{"npx": "Node.js", "node": "Node.js", "uvx": "uv", "bunx": "Bun"}

// commandLine finds a program on the PATH of the environment that it will get.
func commandLine(command string, args []string, dir string, environ []string, windows bool) ([]string, error) {
	var candidates []string
	switch {
	case filepath.IsAbs(command):
		candidates = []string{command}
	case filepath.Base(command) != command:
		candidates = []string{filepath.Join(dir, command)}
	default:
		for _, folder := range filepath.SplitList(shellenv.Get(environ, "PATH")) {
			if filepath.IsAbs(folder) {
				candidates = append(candidates, filepath.Join(folder, command))
			}
		}
	}
	endings := []string{""}
	if windows {
		endings = strings.Split(strings.ToLower(cmp.Or(shellenv.Get(environ, "PATHEXT"), ".com;.exe;.bat;.cmd")), ";")
		if slices.Contains(endings, strings.ToLower(filepath.Ext(command))) {
			endings = []string{""}
		}
	}
	for _, candidate := range candidates {
		for _, ending := range endings {
			info, err := os.Stat(candidate + ending)
			if err == nil && !info.IsDir() && (windows || info.Mode()&0o111 != 0) {
				return throughShim(append([]string{candidate + ending}, args...), environ, windows)
			}
		}
	}
	if strings.Contains(command, " ") && len(args) == 0 {
		return nil, fmt.Errorf("There is no program called %q. Put the program alone in command, and the rest in args.", command)
	}
	return nil, fmt.Errorf("The program %s %w. Install %s, or give its full path.", command, ErrMissing, cmp.Or(providers[command], "it"))
}

// throughShim runs a batch file, such as npx.cmd, with cmd.exe. The call keeps cmd from stripping the quotes of a
// path with spaces.
func throughShim(line, environ []string, windows bool) ([]string, error) {
	if ending := strings.ToLower(filepath.Ext(line[0])); !windows || ending != ".cmd" && ending != ".bat" {
		return line, nil
	}
	if slices.ContainsFunc(line, func(word string) bool { return strings.ContainsAny(word, "&|<>^%\"\r\n") }) {
		return nil, fmt.Errorf(`%s is a batch file, and Windows would misread an argument that holds one of & | < > ^ %% ". `+
			"Pass that value in env, or start the program with node itself.", filepath.Base(line[0]))
	}
	return append([]string{cmp.Or(shellenv.Get(environ, "COMSPEC"), `C:\Windows\System32\cmd.exe`), "/d", "/c", "call"}, line...), nil
}
