//go:build linux && window

package tests

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

// becomes waits for an expression to have a value.
func (w *window) becomes(expression, want string) {
	w.t.Helper()
	require.EventuallyWithT(w.t, func(t *assert.CollectT) { assert.Equal(t, want, w.evaluate(expression)) }, patience, 5*tick)
}

// recordCommands lists in heard each command from the menus, and each shortcut that reaches the page as a key. The page
// acts on neither.
func (w *window) recordCommands() {
	w.evaluate(`(window.heard = [],
		addEventListener("drover:command", (e) => { heard.push(e.detail.id); e.stopImmediatePropagation() }, true),
		addEventListener("keydown", (e) => e.ctrlKey && e.key.length === 1 && heard.push("key " + e.key), true))`)
}

func TestWindowRunsAShortcutOnceAndAMenuItemByKeyboard(t *testing.T) {
	w := newUser(t).openWindow()
	w.click(composer, "")
	w.recordCommands()
	var want []string
	for _, press := range [][2]string{
		{"ctrl+k", "palette"}, {"ctrl+shift+o", "new-chat"}, {"ctrl+o", "open-folder"}, {"ctrl+shift+n", "new-incognito-chat"},
		{"ctrl+shift+f", "search-chats"}, {"ctrl+backslash", "toggle-activity"}, {"ctrl+slash", "shortcuts"},
		{"ctrl+comma", "page:settings"}, {"ctrl+1", "page:chats"}, {"ctrl+8", "page:usage"},
		{"ctrl+a", "key a"}, {"F10 Down Down Down Down Return", "new-agent"},
	} {
		require.NoError(t, w.xdotool(append([]string{"key"}, strings.Fields(press[0])...)...))
		want = append(want, press[1])
		w.becomes("heard", strings.Join(want, ","))
	}
}

func TestWindowOpensAtTheSizeItWasClosedAt(t *testing.T) {
	u := newUser(t)
	w := u.openWindow()
	require.NoError(t, w.xdotool("search", "--onlyvisible", "--name", "^Drover$", "windowsize", "1000", "700"))
	w.becomes("innerWidth", "1000")
	height := w.evaluate("innerHeight")
	require.NoError(t, w.xdotool("mousemove", "500", "400", "key", "ctrl+q"))
	require.Zero(t, w.wait().code)

	u.openWindow().becomes(`innerWidth + "x" + innerHeight`, "1000x"+height)
}

func TestWindowOpensTheFolderOfASecondLaunchAndOpensAgainAfterACrash(t *testing.T) {
	const folder = `it's "other" ${日本}`
	u := newUser(t)
	u.write(folder+"/notes.txt", "")
	w := u.openWindow()

	second := u.command(filepath.Join(u.folder, folder))
	second.Env = w.Env
	result := second.start().wait()
	assert.Zero(t, result.code)
	assert.Contains(t, result.stderr, "Drover is already open.")
	w.shows(`[aria-label="Sidebar"]`, folder)

	require.NoError(t, syscall.Kill(-w.Process.Pid, syscall.SIGKILL))
	w.wait()
	u.openWindow()
}

func TestWindowAsksBeforeItClosesOnARunningJob(t *testing.T) {
	u := newUser(t)
	w := u.openWindow()
	gate := u.held("Found it.")
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Noted.") })
	id := strings.TrimSpace(u.run("run", "--background", "--agent", "explorer", "Look").stdout)
	await(t, gate)

	closeAndAnswer := func(key string) {
		w.click(composer, "")
		require.NoError(t, w.xdotool("key", "ctrl+q"))
		dialog := []string{"search", "--onlyvisible", "--name", "^Close the window"}
		require.Eventually(t, func() bool { return w.xdotool(dialog...) == nil }, patience, 5*tick)
		require.NoError(t, w.xdotool(append(dialog, "mousemove", "--window", "%1", "20", "20")...))
		require.NoError(t, w.xdotool("key", key))
		require.Eventually(t, func() bool { return w.xdotool(dialog...) != nil }, patience, 5*tick)
	}
	closeAndAnswer("alt+n")
	closeAndAnswer("alt+y")
	closed := w.wait()
	assert.Zero(t, closed.code)
	assert.NotContains(t, closed.stderr, "CRITICAL")

	gate.Release()
	assert.Equal(t, "Found it.\n", u.run("jobs", "wait", id).stdout)
}

func TestWindowFollowsTheDarkStyleOfGNOME(t *testing.T) {
	u := newUser(t)
	u.setenv("GSETTINGS_BACKEND", "keyfile")
	style := func(name string) {
		u.write(".config/glib-2.0/settings/keyfile", "[org/gnome/desktop/interface]\ncolor-scheme='"+name+"'\n")
	}
	const dark = `matchMedia("(prefers-color-scheme: dark)").matches`
	style("prefer-dark")
	w := u.openWindow()
	assert.Equal(t, "true", w.evaluate(dark))
	style("default")
	w.becomes(dark, "false")
}

func TestWindowGivesWayToTheBrowserWhenItsDisplayIsGone(t *testing.T) {
	u := newUser(t)
	var err error
	u.program, err = release()
	require.NoError(t, err)
	u.setenv("WAYLAND_DISPLAY", filepath.Join(u.folder, "gone"))
	served := u.command()
	assert.Contains(t, browse(served).get("/").body, "<title>Drover</title>")
	assert.Contains(t, served.stderr.String(), "cannot be opened")
}
