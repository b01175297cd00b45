//go:build linux

package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

// install runs the tarball's installer on a build, with the user's home as theirs.
func (u *user) install(build func() (string, error), args ...string) string {
	u.t.Helper()
	program, err := build()
	require.NoError(u.t, err)
	unpacked := u.t.TempDir()
	for name, source := range map[string]string{
		"install.sh": "../build/install.sh", "bin/drover": program, "share/applications/drover.desktop": "../build/linux/drover.desktop",
		"share/icons/hicolor/48x48/apps/drover.png": "../build/icons/48.png", "share/doc/drover/LICENSE": "../LICENSE",
	} {
		require.NoError(u.t, exec.Command("install", "-D", source, filepath.Join(unpacked, name)).Run())
	}
	installer := exec.Command(filepath.Join(unpacked, "install.sh"), args...)
	installer.Env = u.environ
	said, err := installer.CombinedOutput()
	require.NoError(u.t, err, "%s", said)
	return string(said)
}

func TestTheInstallerQuotesAnOddFolderAndRemovesOnlyItsOwn(t *testing.T) {
	u := newUser(t)
	const folder = `my $100% "apps"`
	prefix := filepath.Join(u.folder, folder)
	u.setenv("PREFIX", prefix)
	u.write(folder+"/bin/other", "")

	assert.Contains(t, u.install(headless), "on your PATH")
	assert.Contains(t, u.read(folder+"/share/applications/drover.desktop"), "\nExec=\""+u.folder+`/my \\$100%% \\"apps\\"/bin/drover" %f`+"\n")

	u.install(headless, "--uninstall")
	var left []string
	require.NoError(t, filepath.WalkDir(prefix, func(_ string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			left = append(left, entry.Name())
		}
		return err
	}))
	assert.Equal(t, []string{"other"}, left)
	assert.Contains(t, u.install(headless, "--uninstall"), "is not installed")
}

func TestAJobOutlivesAnUpgradeAndARemoval(t *testing.T) {
	u := newUser(t)
	u.install(headless)
	u.program = filepath.Join(u.folder, ".local", "bin", "drover")
	gate := u.held("Never said.")
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Found it.") })
	id := strings.TrimSpace(u.run("run", "--background", "--agent", "explorer", "Look").stdout)
	await(t, gate)
	old := u.enginePID()

	u.install(rebuilt)
	assert.Contains(t, u.run("jobs", "list").stderr, "drover quit")
	assert.Equal(t, old, u.enginePID())

	u.install(rebuilt, "--uninstall")
	u.awaitNoEngine()
	_, err := os.Stat(filepath.Join(u.home, "chats.db"))
	require.NoError(t, err)

	u.install(rebuilt)
	assert.Equal(t, "Found it.\n", u.run("jobs", "wait", id).stdout)
}
