//go:build unix

package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// FuzzAnIgnoreFileMeansWhatItMeansToGit keeps to the characters that patterns are made of.
func FuzzAnIgnoreFileMeansWhatItMeansToGit(f *testing.F) {
	for _, seed := range []string{"*.b\n!/a.b", "a/**\n!a/b/", "**/b/\n#a", "[!a]*\n\\!a", "a/**/a.b  ", "{a}", "?.[a-b]", "a**b", "a/***/b", `\{a\}`, "a\\ "} {
		f.Add(seed)
	}
	dir, plain := f.TempDir(), regexp.MustCompile(`^[ab./*?!#\[\]{}\\ \n-]*$`)
	names := []string{"a.b", "ab", "!a", "{a}", "a ", "a/a.b", "a/b/a.b", "a/b/b", "b/a/b", "b/b"}
	for _, name := range names {
		require.NoError(f, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(f, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	require.NoError(f, exec.Command("git", "init", "-q", dir).Run())
	f.Fuzz(func(t *testing.T, patterns string) {
		if !plain.MatchString(patterns) {
			t.Skip()
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(patterns), 0o600))
		listed, err := exec.Command("git", "-C", dir, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore").Output()
		require.NoError(t, err)
		rules := ignoreRules{}.entering(dir, true)
		for _, name := range names {
			ignored := rules.ignore(filepath.Join(dir, name), false)
			for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
				ignored = ignored || rules.ignore(filepath.Join(dir, folder), true)
			}
			assert.Equal(t, !strings.Contains("\x00"+string(listed), "\x00"+name+"\x00"), ignored, "%q under %q", name, patterns)
		}
	})
}
