//go:build linux

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// machine runs the set-up script among stand-ins, so that nothing is really installed or downloaded.
type machine struct {
	t    *testing.T
	root string
}

// newMachine has all that a build needs, but no bubblewrap, no Ollama and no network.
func newMachine(t *testing.T) machine {
	t.Helper()
	m := machine{t, t.TempDir()}
	script, err := os.ReadFile("../build/setup.sh")
	require.NoError(t, err)
	m.write("build/setup.sh", string(script))
	m.write("go.mod", "go 1.26.0\n")
	m.write("frontend/package-lock.json", "")
	m.write("frontend/node_modules/.package-lock.json", "")
	for _, name := range []string{"cc", "c++", "pkg-config", "go", "node", "npm", "zstd"} {
		m.program(name, "true")
	}
	m.program("sudo", `"$@"`)
	m.program("apt-get", `echo "apt-get $*" >&2`)
	m.program("curl", "exit 7")
	for _, name := range []string{"sh", "env", "dirname", "uname", "sed", "grep", "mkdir", "mktemp", "rm", "mv", "cp", "chmod"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(m.root, "bin", name)))
	}
	return m
}

func (m machine) write(name, content string) {
	m.t.Helper()
	path := filepath.Join(m.root, name)
	require.NoError(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(m.t, os.WriteFile(path, []byte(content), 0o755))
}

func (m machine) program(name, script string) { m.write("bin/"+name, "#!/bin/sh\n"+script+"\n") }

// online makes every download yield a script.
func (m machine) online(script string) {
	m.write("download", "#!/bin/sh\n"+script+"\n")
	m.program("curl", `while [ "$1" != --output ]; do shift; done; [ "$2" != /dev/null ] && cp "$HOME/download" "$2"`)
}

func (m machine) setUp(goal string) (said string, succeeded bool) {
	command := exec.Command("bash", filepath.Join(m.root, "build", "setup.sh"), goal)
	command.Env = []string{"PATH=" + filepath.Join(m.root, "bin"), "HOME=" + m.root, "DROVER_TOOLS=" + filepath.Join(m.root, "tools")}
	output, err := command.CombinedOutput()
	return string(output), err == nil
}

func TestSetUpInstallsOnlyWhatIsMissing(t *testing.T) {
	m := newMachine(t)
	m.online("echo the official installer ran")
	said, succeeded := m.setUp("run")
	assert.True(t, succeeded)
	assert.Contains(t, said, "--no-install-recommends bubblewrap\n")
	assert.Contains(t, said, "the official installer ran")

	m.program("bwrap", "true")
	m.program("ollama", "true")
	said, succeeded = m.setUp("run")
	assert.True(t, succeeded)
	assert.Empty(t, said)
}

func TestSetUpGoesOnWithoutOllamaOrASandboxAndNamesTheCommands(t *testing.T) {
	m := newMachine(t)
	m.program("apt-get", "exit 100")
	said, succeeded := m.setUp("run")
	assert.True(t, succeeded)
	assert.Contains(t, said, "apt-get install bubblewrap\n")
	assert.Contains(t, said, "curl -fsSL https://ollama.com/install.sh | sh")
}

func TestSetUpStopsWhenItCannotInstallWhatTheBuildNeeds(t *testing.T) {
	m := newMachine(t)
	m.program("pkg-config", "exit 1")
	m.program("apt-get", "exit 100")
	said, succeeded := m.setUp("build")
	assert.False(t, succeeded)
	assert.Contains(t, said, "apt-get install libgtk-3-dev libwebkit2gtk-4.1-dev\n")
}

func TestSetUpReplacesAnOldGoOrSaysWhereToGetOne(t *testing.T) {
	m := newMachine(t)
	m.program("go", "exit 1")
	said, succeeded := m.setUp("build")
	assert.False(t, succeeded)
	assert.Contains(t, said, "https://go.dev/dl")

	m.online(`echo "micromamba $*"`)
	said, succeeded = m.setUp("build")
	assert.True(t, succeeded)
	assert.Contains(t, said, "conda-forge go-nocgo=1.26")
}
