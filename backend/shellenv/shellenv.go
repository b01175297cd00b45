// Package shellenv supplies the environment of the programs that Drover starts. An app that is opened from a desktop
// inherits almost none, so the login shell is asked for the user's real one.
package shellenv

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Login returns the environment of the user's login shell, read once. If the shell fails or hangs, it is Drover's own.
func Login() []string { return slices.Clone(login()) }

var login = sync.OnceValue(func() []string {
	own := os.Environ()
	if environ, err := readLogin(own); err == nil {
		return withPathOf(environ, own)
	}
	return own
})

// Merged returns the client's environment with the login shell's PATH after its own. Nil stands for the login shell's.
func Merged(client []string) []string {
	if client == nil {
		return Login()
	}
	return withPathOf(client, login())
}

func withPathOf(environ, other []string) []string {
	var dirs []string
	for _, dir := range append(filepath.SplitList(Get(environ, "PATH")), filepath.SplitList(Get(other, "PATH"))...) {
		if dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return Set(environ, "PATH", strings.Join(dirs, string(filepath.ListSeparator)))
}

// Get returns a variable's value, or "".
func Get(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// Set returns a copy of environ in which the variable has the value.
func Set(environ []string, name, value string) []string {
	return append(slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return sameName(key, name)
	}), name+"="+value)
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

var (
	neededName = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|XDG_CONFIG_HOME`,
		`(HTTPS?|NO|ALL)_PROXY|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CAINFO`,
		`CC|CXX|(C|CXX|CPP|LD)FLAGS|CPATH|(LD_)?LIBRARY_PATH|PKG_CONFIG_PATH|SDKROOT|DEVELOPER_DIR|JAVA_HOME`,
		`GO[A-Z0-9]+|CGO_\w+|RUST\w+|CARGO_HOME`,
		`NODE_(ENV|PATH|OPTIONS|EXTRA_CA_CERTS)|NVM_DIR|VOLTA_HOME|NPM_CONFIG_REGISTRY`,
		`PYTHON\w+|PYENV_\w+|PIP_\w+|UV_(DEFAULT_INDEX|INDEX_URL)|VIRTUAL_ENV|CONDA_PREFIX|ASDF_\w+`,
		`SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|TE?MP|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*)`,
	}, "|") + `)$`)
	secretName   = regexp.MustCompile(`(?i)TOKEN|SECRET|PASS|KEY|AUTH|CREDENTIAL`)
	loginInAnURL = regexp.MustCompile(`://[^/\s]*@`)
)

// Clean keeps only what toolchains need, and takes the user name and password out of any address in that.
func Clean(environ []string) []string {
	var clean []string
	for _, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); neededName.MatchString(name) && !secretName.MatchString(name) {
			clean = append(clean, WithoutLogins(entry))
		}
	}
	return clean
}

// WithoutLogins takes the user name and password out of every address in a text.
func WithoutLogins(text string) string { return loginInAnURL.ReplaceAllString(text, "://") }
