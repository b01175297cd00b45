//go:build unix

package tests

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/api"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

type browser struct {
	t             *testing.T
	origin, token string
}

func browse(server *process) browser {
	server.t.Helper()
	server.start().await(&server.stdout, "\n")
	origin, token, found := strings.Cut(strings.TrimSpace(server.stdout.String()), "/#token=")
	require.True(server.t, found)
	return browser{server.t, origin, token}
}

type page struct {
	status int
	header http.Header
	body   string
}

// fetch sends the token, and then any headers given as name and value.
func (b browser) fetch(method, path, body string, headers ...string) page {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.origin+path, strings.NewReader(body))
	require.NoError(b.t, err)
	request.Header.Set("Authorization", "Bearer "+b.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(b.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	return page{response.StatusCode, response.Header, string(content)}
}

func (b browser) get(path string, headers ...string) page {
	b.t.Helper()
	return b.fetch(http.MethodGet, path, "", headers...)
}

func TestServeAnswersOnlyItsOwnPageWithItsToken(t *testing.T) {
	b := browse(newUser(t).command("serve", "--port", "0"))
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+$`, b.origin)
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Origin", b.origin, http.StatusOK},
		{"Host", "localhost:9000", http.StatusOK},
		{"Authorization", "", http.StatusUnauthorized},
		{"Authorization", "Bearer wrong", http.StatusUnauthorized},
		{"Host", "rebound.example", http.StatusForbidden},
		{"Origin", "http://other.example", http.StatusForbidden},
		{"Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
	} {
		assert.Equal(t, c.status, b.get("/api/chats", c.header, c.value).status, "%s: %s", c.header, c.value)
	}
	home := b.get("/", "Authorization", "")
	assert.Contains(t, home.header.Get("Content-Security-Policy"), "script-src 'self';")
	assert.NotContains(t, home.body, b.token)
}

func TestServeNamesItsFolderUnlessThatIsTheHomeFolder(t *testing.T) {
	u := newUser(t)
	workspace := func(dir string, args ...string) string {
		server := u.command(append([]string{"serve", "--port", "0"}, args...)...)
		server.Dir = dir
		return decode[map[string]string](t, browse(server).get("/api/client").body)["workspace"]
	}
	assert.Equal(t, u.project, workspace(u.project))
	assert.Equal(t, u.project, workspace(u.folder, "--dir", "project"))
	assert.Empty(t, workspace(u.folder))
	assert.Empty(t, workspace("/"))
}

func TestServeLeavesATakenDefaultPortButNotAChosenOne(t *testing.T) {
	u := newUser(t)
	first, second := browse(u.command("serve")), browse(u.command())
	assert.NotEqual(t, first.origin, second.origin)
	assert.NotEqual(t, first.token, second.token)

	address, err := url.Parse(first.origin)
	require.NoError(t, err)
	refused := u.run("serve", "--port", address.Port())
	assert.Equal(t, 1, refused.code)
	assert.Contains(t, refused.stderr, "Choose another")
}

func TestServeSendsMessagesWithItsOwnEnvironment(t *testing.T) {
	u := newUser(t)
	u.setenv("OLLAMA_HOST", u.brokenOllama())
	u.run("chats", "list") // the engine has this environment
	u.setenv("OLLAMA_HOST", u.ollama.URL)
	b := browse(u.command("serve", "--port", "0"))

	gate := ollamatest.NewGate()
	u.ollama.Queue(ollamatest.Reply{Content: "Hello.", Gate: gate})
	chat := decode[view.Chat](t, b.fetch(http.MethodPost, "/api/chats", `{"workspace":"`+u.project+`"}`).body)
	assert.Equal(t, http.StatusOK, b.fetch(http.MethodPost, "/api/chats/"+chat.ID+"/messages", `{"text":"Hello"}`).status)
	await(t, gate)
}

func TestAnOpenPageRevivesACrashedEngineButNotOneThatWasQuit(t *testing.T) {
	u := newUser(t)
	b := browse(u.command("serve", "--port", "0"))
	cursor := decode[api.Changes](t, b.get("/api/feed").body).Cursor

	require.NoError(t, syscall.Kill(u.enginePID(), syscall.SIGKILL))
	u.awaitNoEngine()
	assert.True(t, decode[api.Changes](t, b.get("/api/feed?cursor="+cursor).body).Reset)

	u.run("quit")
	for _, poll := range []string{"/api/feed?cursor=" + cursor, "/api/feed"} {
		answer := b.get(poll)
		assert.Equal(t, http.StatusServiceUnavailable, answer.status)
		assert.Contains(t, answer.body, "was stopped")
	}
	_, running := u.engine()
	assert.False(t, running)

	assert.Equal(t, http.StatusOK, b.get("/api/chats").status, "the user's next action starts it")
}
