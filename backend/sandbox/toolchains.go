package sandbox

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"drover/backend/shellenv"
	"drover/backend/workspace"
)

var (
	// managedToolchains are the folders in a home where version managers keep programs, and no credentials.
	managedToolchains = []string{
		".pyenv", ".nvm", ".volta", ".rustup", ".rbenv", ".asdf", ".tool-versions", ".sdkman/candidates",
		".local/share/mise", ".local/share/fnm", ".local/share/pipx/venvs", ".local/share/uv/python", ".local/share/uv/tools",
	}
	// toolchainVariables name a toolchain's folder, or certificates.
	toolchainVariables = []string{
		"GOROOT", "PYENV_ROOT", "NVM_DIR", "VOLTA_HOME", "RUSTUP_HOME", "JAVA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "PIP_CERT",
	}
	// installationMarks show that the folder above a bin is a toolchain as a whole: Go, conda, a venv, Homebrew, a JDK.
	installationMarks = []string{"pkg/tool", "conda-meta", "pyvenv.cfg", "Cellar", "jmods"}
)

// addToolchains shows the programs on PATH with what they need, and points their caches at places that work.
func (l *layout) addToolchains() {
	system := systemFolders()
	shown := slices.Concat(l.goModules(), l.cargoCrates(), l.npmPackages())
	for _, folder := range managedToolchains {
		shown = append(shown, filepath.Join(l.userHome, folder))
	}
	for _, variable := range toolchainVariables {
		shown = append(shown, l.get(variable))
	}
	for _, bin := range existing(filepath.SplitList(l.get("PATH"))...) {
		bin = filepath.Clean(bin)
		if !l.isPersonal(bin) && !l.passesThroughProject(bin) && (!anyContains(system, bin) || bin == "/usr/local/bin") {
			shown = append(shown, l.programsIn(bin)...)
		}
	}
	if l.network {
		shown = append(shown, "/etc/resolv.conf") // It often leads into /run.
	} else {
		l.environ = append(l.environ, "npm_config_fetch_retries=0", "PIP_RETRIES=0", "CARGO_NET_RETRY=0")
	}
	l.readOnly = system
	for _, path := range existing(slices.Compact(slices.Sorted(slices.Values(shown)))...) {
		if target, err := filepath.EvalSymlinks(path); err == nil && !l.isPersonal(target) && !l.passesThroughProject(path) {
			l.readOnly = append(l.readOnly, filepath.Clean(path), target)
		}
	}
	l.readOnly = outermost(l.readOnly)
	l.hidden = slices.DeleteFunc(l.hidden, func(path string) bool { return !anyContains(l.readOnly, path) })
	l.environ = append(l.environ, "XDG_CACHE_HOME="+l.cache, "GOCACHE="+filepath.Join(l.cache, "go-build"))
	if !l.projectWritable {
		l.environ = append(l.environ, "PYTEST_ADDOPTS=-o cache_dir='"+filepath.Join(l.cache, "pytest")+"'")
	}
}

func (l *layout) get(variable string) string { return shellenv.Get(l.environ, variable) }

// isPersonal is true of folders that are too wide to show, even if they are on PATH.
func (l *layout) isPersonal(path string) bool {
	home, _ := filepath.EvalSymlinks(l.userHome)
	return path == "/tmp" || workspace.Contains(path, l.userHome) || workspace.Contains(path, home)
}

// passesThroughProject is true of a path that a command could redirect, to be shown more the next time.
func (l *layout) passesThroughProject(path string) bool {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil && anyContains(l.project, target) {
			return true
		}
	}
	return false
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !workspace.IsSecret(path)
}

// programsIn returns a folder on PATH, where its links lead, and the libraries of each. It hides the secrets there.
func (l *layout) programsIn(bin string) []string {
	shown := append(l.librariesOf(bin), bin)
	entries, _ := os.ReadDir(bin)
	for _, entry := range entries {
		path := filepath.Join(bin, entry.Name())
		switch {
		case entry.Type().IsRegular() && workspace.IsSecret(path):
			if target, err := filepath.EvalSymlinks(path); err == nil {
				l.hidden = append(l.hidden, target)
			}
		case entry.Type() == os.ModeSymlink:
			if target, err := filepath.EvalSymlinks(path); err == nil && isProgram(target) && filepath.Dir(target) != bin {
				shown = append(append(shown, target), l.librariesOf(filepath.Dir(target))...)
			}
		}
	}
	return shown
}

func (l *layout) librariesOf(bin string) []string {
	prefix := filepath.Dir(bin)
	if filepath.Base(bin) != "bin" || l.isPersonal(prefix) {
		return nil
	}
	below := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(prefix, name))
		}
		return existing(paths...)
	}
	if len(below(installationMarks...)) > 0 {
		return []string{prefix}
	}
	return below("lib", "lib64", "libexec", "include")
}

// ownCache chooses between the user's package cache, which a command may only read, and the sandbox's own.
// The sandbox's takes over once a command with network could have put something in it.
func (l *layout) ownCache(name, proofOfUse string) (path string, inUse bool) {
	path = filepath.Join(l.cache, name)
	return path, l.network || isFolder(filepath.Join(path, proofOfUse))
}

func (l *layout) goModules() []string {
	goPath, _, _ := strings.Cut(cmp.Or(l.get("GOPATH"), filepath.Join(l.userHome, "go")), string(filepath.ListSeparator))
	users := cmp.Or(l.get("GOMODCACHE"), filepath.Join(goPath, "pkg", "mod"))
	own, inUse := l.ownCache("go-mod", "cache")
	if inUse {
		l.environ = append(l.environ, "GOMODCACHE="+own, "GOFLAGS="+strings.TrimSpace(l.get("GOFLAGS")+" -modcacherw"))
	}
	if inUse && !l.network {
		usersAsProxy := url.URL{Scheme: "file", Path: filepath.Join(users, "cache", "download")}
		l.environ = append(l.environ, "GOPROXY="+usersAsProxy.String())
	}
	return []string{users}
}

func (l *layout) cargoHome() string {
	return cmp.Or(l.get("CARGO_HOME"), filepath.Join(l.userHome, ".cargo"))
}

func (l *layout) cargoCrates() []string {
	users := l.cargoHome()
	if own, inUse := l.ownCache("cargo", "registry"); inUse {
		l.environ = append(l.environ, "CARGO_HOME="+own)
	}
	return []string{filepath.Join(users, "registry"), filepath.Join(users, "git")}
}

func (l *layout) npmPackages() []string {
	users := filepath.Join(l.userHome, ".npm", "_cacache")
	if own, inUse := l.ownCache("npm", "_cacache"); inUse {
		l.environ = append(l.environ, "npm_config_cache="+own)
	}
	return []string{users}
}

// goSettings returns what `go env -w` has saved. The file itself stays hidden, as it may hold a proxy's password.
func goSettings(environ []string, home string) []string {
	config := cmp.Or(shellenv.Get(environ, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	if runtime.GOOS == "darwin" {
		config = filepath.Join(home, "Library", "Application Support")
	}
	saved, _ := os.ReadFile(cmp.Or(shellenv.Get(environ, "GOENV"), filepath.Join(config, "go", "env")))
	return strings.Split(string(saved), "\n")
}
