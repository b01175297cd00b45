//go:build unix

package tests

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/daemon"
	"drover/backend/llm/ollamatest"
	"drover/backend/memory"
	"drover/backend/view"
)

const marker = "xyzzyplugh"

// traces lists the files that hold the marker, in name or content, wherever this user's Drover can have written.
func (u *user) traces() (files []string) {
	require.NoError(u.t, filepath.WalkDir(u.folder, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		if strings.Contains(path, marker) || bytes.Contains(content, []byte(marker)) {
			files = append(files, strings.TrimPrefix(path, u.folder))
		}
		return err
	}))
	return files
}

// newTracedUser has a folder that holds the temporary files too.
func newTracedUser(t *testing.T) *user {
	u := newUser(t)
	u.write("tmp/.keep", "")
	u.setenv("TMPDIR", filepath.Join(u.folder, "tmp"))
	return u
}

func (u *user) memories() []memory.Memory {
	return decode[[]memory.Memory](u.t, u.run("memory", "list", "--json").stdout)
}

// scriptMarkedWork passes the marker through a command, a subagent and a job's long report.
func (u *user) scriptMarkedWork() {
	u.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if last := request.Last(); last.Role == "user" && strings.HasPrefix(last.Content, "Look into") {
			return ollamatest.Reply{Calls: []ollamatest.Call{
				{Name: "bash", Args: `{"command":"echo ` + marker + ` | tee /tmp/` + marker + `"}`},
				{Name: "task", Args: `{"subagent_type":"summarizer","prompt":"Sum up ` + marker + `.","description":"Sum up","run_in_background":true}`},
			}}
		}
		return ollamatest.Saying(strings.Repeat("It is all about "+marker+". ", 40))
	})
}

// newIncognitoChat speaks to the socket, since package client would take this test's binary for the engine's.
func (u *user) newIncognitoChat() view.Chat {
	require.Zero(u.t, u.run("chats", "list").code)
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return daemon.Endpoint{Home: u.home}.Dial(ctx)
	}
	socket := http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	response, err := socket.Post("http://drover/api/chats", "application/json", strings.NewReader(fmt.Sprintf(`{"workspace":%q,"incognito":true}`, u.project)))
	require.NoError(u.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(u.t, err)
	return decode[view.Chat](u.t, string(body))
}

func (u *user) awaitJobs() {
	require.Eventually(u.t, func() bool { return strings.Contains(u.run("jobs", "list").stdout, "completed") }, patience, 10*tick)
}

func TestADeletedChatLeavesNoTraceNorDoItsIndexedReports(t *testing.T) {
	u := newTracedUser(t)
	u.scriptMarkedWork()
	chat := chatOf(t, u.run("run", "Look into "+marker))
	u.awaitJobs()
	kept := u.memories()
	require.Len(t, kept, 1)
	assert.Equal(t, []string{"report", chat}, []string{kept[0].Kind, kept[0].Chat})
	require.NotEmpty(t, u.traces())

	require.Zero(t, u.run("chats", "delete", chat).code)
	assert.Empty(t, u.memories())
	assert.Empty(t, u.traces())
}

func TestAnIncognitoChatLeavesNoTrace(t *testing.T) {
	u := newTracedUser(t)
	u.scriptMarkedWork()
	chat := u.newIncognitoChat()
	require.Zero(t, u.run("run", "--chat", chat.ID, "Look into "+marker).code)
	u.awaitJobs()
	u.ollama.Queue(ollamatest.Calling("memory_ingest", `{"content":"`+marker+`"}`))
	u.run("run", "--chat", chat.ID, "Keep it in mind.")
	require.Contains(t, u.run("chats", "export", chat.ID).stdout, marker)

	assert.Empty(t, u.memories())
	assert.Empty(t, u.traces())
	require.Zero(t, u.run("quit").code)
	u.awaitNoEngine()
	assert.Empty(t, u.traces())
}

func TestADeletedMemoryLeavesNoTrace(t *testing.T) {
	u := newTracedUser(t)
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("It is indexed.") })
	u.write("project/docs/codes.md", "The code word is "+marker+".")
	require.Zero(t, u.run("run", "Index docs/").code)
	u.awaitJobs()
	require.NoError(t, os.Remove(filepath.Join(u.project, "docs/codes.md")))
	require.Zero(t, u.run("memory", "add", "Never say "+marker).code)
	assert.Regexp(t, `file +docs/codes.md: The code word is `+marker, u.run("memory", "search", "coded", "words").stdout)

	for _, m := range u.memories() {
		require.Contains(t, u.run("memory", "show", m.ID).stdout, marker)
		require.NotEmpty(t, u.traces())
		require.Zero(t, u.run("memory", "delete", m.ID).code)
		assert.Contains(t, u.run("memory", "delete", m.ID).stderr, "no such memory")
	}
	assert.Empty(t, u.traces())
}

func TestASmallModelRemembersWithNoRequestAndRecallsInOne(t *testing.T) {
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "small:latest", Parameters: 1.7e9, TrainedWindow: 8192}}})
	assert.Contains(t, u.run("run", "What do you remember?").stdout, "no memories yet")
	refused := u.run("run", "--mode", "read-only", "Remember that the staging database is called heron.")
	assert.Equal(t, 3, refused.code)
	assert.Contains(t, u.run("run", "Remember that the staging database is called heron.").stdout, "Saved")
	assert.Contains(t, u.run("run", "What do you remember?").stdout, "heron")
	require.Empty(t, u.ollama.Requests())

	u.ollama.Queue(ollamatest.Saying("That one."))
	assert.Equal(t, "That one.\n", u.run("run", "What is the staging database called?").stdout)
	require.Len(t, u.ollama.Requests(), 1)
	assert.True(t, u.ollama.Requests()[0].Mentions("called heron"))
}

func TestAChatIsFoundAndExported(t *testing.T) {
	u := newUser(t)
	u.scriptDelegation(ollamatest.Saying("It is verify."))
	chat := chatOf(t, u.run("run", "What guards us?"))
	assert.Regexp(t, chat+`.*What guards us\?.*It is verify\.`, u.run("chats", "search", "VERIFY").stdout)
	assert.Equal(t, "[]\n", u.run("chats", "search", "--json", "nothing").stdout)
	assert.Regexp(t, "(?s)^# What guards us\\?.*> - Read `auth/jwt.py`.*> It is verify\\.", u.run("chats", "export", chat).stdout)
}

func TestIngestLeavesOutWhatTheProjectsSettingsIgnore(t *testing.T) {
	u := newTracedUser(t)
	u.write("project/.proxyai/settings.json", `{"ignore":["docs/private/"]}`)
	u.write("project/docs/open.md", "Anyone may read this.\n")
	u.write("project/docs/private/pay.md", "Nobody may read this.\n")
	u.ollama.Queue(ollamatest.Calling("knowledge_ingest", `{"source":"docs"}`))
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Done.") })

	require.Zero(t, u.run("run", "Learn the docs").code)
	u.awaitJobs()

	listed := u.run("memory", "list", "--json").stdout
	assert.Contains(t, listed, "open.md")
	assert.NotContains(t, listed, "pay.md")
}
