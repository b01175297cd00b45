//go:build unix

package shellenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLoginShellsEnvironmentIsReadPastItsChatter(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".profile"), []byte("printf Welcome\nexport PATH=/from/profile TWO='a\nb'\n"), 0o600))
	environ, err := readLogin([]string{"HOME=" + home, "SHELL=/bin/sh"})
	require.NoError(t, err)
	assert.Equal(t, "/from/profile", Get(environ, "PATH"))
	assert.Equal(t, "a\nb", Get(environ, "TWO"))

	_, err = readLogin([]string{"SHELL=/no/such/shell"})
	assert.Error(t, err)
}

func TestTheClientsPathComesFirst(t *testing.T) {
	assert.Equal(t, []string{"A=1", "PATH=/venv:/bin:/login"}, withPathOf([]string{"PATH=/venv:/bin", "A=1"}, []string{"PATH=/login::/bin", "B=2"}))
}

func TestCleanKeepsToolchainSettingsAndNoSecrets(t *testing.T) {
	assert.Equal(t, []string{"PATH=/bin", "GOFLAGS=-mod=mod", "PIP_INDEX_URL=https://example.com/simple"}, Clean([]string{
		"PATH=/bin", "GOFLAGS=-mod=mod", "PIP_INDEX_URL=https://me:p@ss@example.com/simple", "GOOGLE_API_KEY=x", "GOAUTH=x",
		"DATABASE_URL=x", "SSH_AUTH_SOCK=x", "AWS_SECRET_ACCESS_KEY=x", "BASH_ENV=x",
	}))
}
