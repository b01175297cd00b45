package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/daemon"
)

func TestALaterLaunchHandsItsFolderToTheWindowOfItsHome(t *testing.T) {
	const folder = "/tmp/a \"quoted\"\n日本語"
	home := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	first, err := Claim(t.Context(), home, "")
	require.NoError(t, err)
	folders := make(chan string, 1)
	go first.answer(func(folder string) { folders <- folder })

	_, err = Claim(t.Context(), home, folder)
	require.Equal(t, AlreadyOpen(daemon.Version), err)
	assert.Equal(t, folder, <-folders)

	other, err := Claim(t.Context(), t.TempDir(), "")
	require.NoError(t, err)
	other.Close()

	first.Close()
	next, err := Claim(t.Context(), home, "")
	require.NoError(t, err)
	next.Close()
}

func TestALaunchTakesOverFromAWindowThatClosesWithoutAnswering(t *testing.T) {
	home := t.TempDir()
	closing, err := Claim(t.Context(), home, "")
	require.NoError(t, err)
	go func() {
		if launch, err := closing.launches.Accept(); err == nil {
			launch.Close()
		}
		closing.Close()
	}()
	next, err := Claim(t.Context(), home, "")
	require.NoError(t, err)
	next.Close()
}

func TestASavedSizeIsUsedOnlyIfItMakesSense(t *testing.T) {
	home := t.TempDir()
	assert.Equal(t, firstSize, loadSize(home))
	size{1000, 700, true}.save(home)
	assert.Equal(t, size{1000, 700, true}, loadSize(home))
	for text, want := range map[string]size{
		`{"width":10,"height":700}`:      {Width: minWidth, Height: 700},
		`{"width":-1,"height":700}`:      firstSize,
		`{"width":1000,"height":700000}`: firstSize,
		`{"width":1000,`:                 firstSize,
		`null`:                           firstSize,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, sizeFile), []byte(text), 0o600))
		assert.Equal(t, want, loadSize(home), text)
	}
}
