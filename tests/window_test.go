//go:build linux && window

package tests

import (
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

const (
	composer     = `textarea[aria-label="Message"]`
	transcript   = `[aria-label="Transcript"]`
	dock         = `[aria-label="Approval"]`
	explorerPane = `[aria-label="explorer pane"]`
)

func TestWindowShowsASubagentAtWorkAndThenItsReport(t *testing.T) {
	u := newUser(t)
	gate := ollamatest.NewGate()
	u.scriptDelegation(ollamatest.Reply{Content: "It is **verify**.", Gate: gate})
	w := u.openWindow()
	w.send("What guards us?")
	w.shows(explorerPane, "auth/jwt.py")
	w.shows(explorerPane, ollamatest.DefaultModel.Name)
	gate.Release()
	w.shows(transcript, "It is verify.")
	assert.True(t, u.ollama.Requests()[0].Mentions("What guards us?"))
}

func TestWindowAppliesAnEditOnlyOnceItIsAllowed(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	w := u.openWindow()
	w.send(editRequest)
	w.shows(dock, "colour: blue")
	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
	w.click(dock+" button", "Allow")
	w.shows(transcript, "I tried.")
	assert.Equal(t, "colour: blue\n", u.read("project/notes.txt"))
}

func TestWindowFollowsTheCommandLineAndAnswersItsApproval(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	w := u.openWindow()
	term := u.inTerminal("run", editRequest)
	term.await(&term.stdout, "Allow? ")
	w.click(`[aria-label="Sidebar"] button`, editRequest)
	w.click(dock+" button", "Allow")
	result := term.wait()
	assert.Zero(t, result.code, result.stdout)
	assert.Contains(t, result.stdout, "I tried.")
}

func TestWindowOutlivesAQuitAndStartsTheEngineWhenUsed(t *testing.T) {
	u := newUser(t)
	w := u.openWindow()
	u.run("quit")
	w.shows("body", "was stopped")
	_, running := u.engine()
	assert.False(t, running)

	u.ollama.Queue(ollamatest.Saying("Back again."))
	w.send("Hello")
	w.shows(transcript, "Back again.")
}

func TestWindowOpensALinkInTheBrowserAndStays(t *testing.T) {
	const link = "https://example.com/wiki/Go_(language)"
	u := newUser(t)
	u.write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/opened\"\n")
	require.NoError(t, os.Chmod(filepath.Join(u.folder, "bin", "xdg-open"), 0o755))
	u.write("opened", "")
	u.setenv("PATH", filepath.Join(u.folder, "bin")+":"+os.Getenv("PATH"))
	u.ollama.Queue(ollamatest.Saying("See [the article](<" + link + ">)."))
	w := u.openWindow()
	w.send("Hello")
	w.shows("button", "Retry")
	w.click(transcript+" a", "the article")
	require.Eventually(t, func() bool { return u.read("opened") == link }, patience, tick)
	assert.Equal(t, "wails:", w.evaluate("location.protocol"))
}

func TestWindowOfAReleaseOpensNoDebuggingPortAndEndsOnASignal(t *testing.T) {
	w := newUser(t).launch(release)
	_, err := net.Dial("tcp", w.inspector)
	require.ErrorIs(t, err, syscall.ECONNREFUSED)
	require.NoError(t, w.Process.Signal(syscall.SIGTERM))
	assert.Zero(t, w.wait().code)
}

func TestWindowGivesWayToTheBrowserWithNoDisplay(t *testing.T) {
	u := newUser(t)
	var err error
	u.program, err = release()
	require.NoError(t, err)
	assert.Contains(t, browse(u.command()).get("/").body, "<title>Drover</title>")
}
