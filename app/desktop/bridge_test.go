package desktop

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/client"
)

func TestACancelThatOvertakesItsRequestStillAbortsIt(t *testing.T) {
	bridge := newBridge(client.Relay{Workspace: "/project"}, nil)
	bridge.Cancel("first")
	_, err := bridge.Request("first", http.MethodGet, "/api/client", "")
	require.ErrorIs(t, err, context.Canceled)

	response, err := bridge.Request("second", http.MethodGet, "/api/client", "")
	require.NoError(t, err)
	assert.JSONEq(t, `{"workspace":"/project"}`, response.Body)
	assert.Empty(t, bridge.requests)
}

// choosing is a window whose user picks a file.
type choosing struct {
	host
	path string
}

func (c choosing) pickNewFile(string) (string, error) { return c.path, nil }

func TestATextIsSavedWhereTheUserChose(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chosen.md")
	require.NoError(t, newBridge(client.Relay{}, choosing{path: path}).SaveText("chat.md", "# Hi"))
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "# Hi", string(saved))

	require.NoError(t, newBridge(client.Relay{}, choosing{}).SaveText("chat.md", "# Hi"), "cancelling is no error")
	assert.ErrorContains(t, newBridge(client.Relay{}, choosing{path: t.TempDir()}).SaveText("chat.md", ""), "Choose another place")
}

func TestOnlyWebAndMailLinksReachTheBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("The stand-in for the browser is Linux's xdg-open.")
	}
	folder := t.TempDir()
	opener := filepath.Join(folder, "xdg-open")
	require.NoError(t, os.WriteFile(opener, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >> \"$0.log\"\n"), 0o755))
	t.Setenv("PATH", folder)
	bridge := newBridge(client.Relay{}, nil)

	links := []string{"https://example.com/~a/Go_(language)?q=a;b&c=$d!#e[0]", "https://example.com/100%", "mailto:a@example.com"}
	for _, link := range links {
		require.NoError(t, bridge.OpenURL(link))
	}
	for _, link := range []string{"file:///tmp", "javascript:alert(1)", "--help", " https://example.com", "/bin/sh", ""} {
		assert.Error(t, bridge.OpenURL(link), link)
	}
	log, err := os.ReadFile(opener + ".log")
	require.NoError(t, err)
	assert.Equal(t, links, strings.Fields(string(log)))
}
