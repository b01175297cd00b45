//go:build unix

package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
)

func TestAServerIsSharedAndStartsAgainAfterACrash(t *testing.T) {
	entry := misbehaving("plain")
	entry.Env["TOKEN"] = "${MY_TOKEN}"
	r := newRig(t, Options{}, entries{"s": entry})
	r.env.Environ = append(r.env.Environ, "MY_TOKEN=hunter22", "OTHER_TOKEN=unrelated")
	first := r.call("s__pid", "")
	assert.Equal(t, first, r.call("s__pid", ""))
	place := r.call("s__place", "")
	assert.Contains(t, place, "TOKEN=${MY_TOKEN}")
	assert.NotContains(t, place, "unrelated")

	_, err := r.try("s__crash", "")

	require.ErrorContains(t, err, "exit status 3. Its last output:\nbad token ${MY_TOKEN}")
	listing, _ := json.Marshal(r.listed())
	assert.NotContains(t, string(listing), "hunter22")
	assert.NotEqual(t, first, r.call("s__pid", ""))
}

func TestRememberedToolsAreOfferedWithoutAStart(t *testing.T) {
	r := newRig(t, Options{}, entries{"s": misbehaving("plain")})
	before := r.tool("s__find_notes").Spec()
	r.Close()
	r.Manager = New(r.options)

	assert.Equal(t, before, r.tool("s__find_notes").Spec())
	assert.Equal(t, "idle", r.listed().State)
	r.call("s__find_notes", "")
	assert.Equal(t, "running", r.listed().State)
}

func TestAnIdleServerStops(t *testing.T) {
	r := newRig(t, Options{Idle: time.Millisecond}, entries{"s": misbehaving("plain")})
	r.awaitEnd(r.call("s__pid", ""))
	assert.Equal(t, "idle", r.listed().State)
}

func TestClosingEndsAServerThatIgnoresItAndWhatThatStarted(t *testing.T) {
	r := newRig(t, Options{}, entries{"s": misbehaving("stubborn")})
	own, child := r.call("s__pid", ""), r.call("s__spawn", "")
	r.Close()
	r.awaitEnd(own)
	r.awaitEnd(child)
}

func TestTextBesideTheMessagesIsLoggedAndDoesNoHarm(t *testing.T) {
	r := newRig(t, Options{}, entries{"s": misbehaving("noisy")})
	assert.Equal(t, "find_notes {}", r.call("s__find_notes", "{}"))
	assert.Len(t, r.listed().Log, logLines)

	r = newRig(t, Options{}, entries{"s": {Command: "sh", Args: []string{"-c", "echo Usage: none"}}})
	_, problems := r.tools()
	assert.Contains(t, problems[0], "Its last output:\nUsage: none")
}

func TestAServerThatHangsIsWaitedForOnce(t *testing.T) {
	r := newRig(t, Options{StartLimit: 10 * time.Millisecond}, entries{"s": misbehaving("silent")})
	_, problems := r.tools()
	assert.Contains(t, problems[0], "did not answer in time")

	_, problems = r.tools()
	assert.Contains(t, problems[0], "did not answer in time")
	assert.Equal(t, "starting", r.listed().State)
}

func TestACallThatHangsCanBeStoppedAndTimesOut(t *testing.T) {
	entry := misbehaving("plain")
	entry.Timeout = 1
	r := newRig(t, Options{}, entries{"s": entry})
	pid := r.call("s__pid", "")
	plan, err := r.tool("s__hang").Plan(t.Context(), r.env, nil)
	require.NoError(t, err)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err = plan.Run(stopped, func(string) {})
	require.ErrorIs(t, err, context.Canceled)

	_, err = r.try("s__hang", "")
	require.ErrorContains(t, err, "did not answer within 1s")
	r.awaitEnd(pid)
}

func TestWhatIsMissingIsNamedAndFailsOnlyItsServer(t *testing.T) {
	r := newRig(t, Options{}, entries{
		"a": {Command: "x", Env: map[string]string{"K": "${NOT_SET}"}}, "b": {Command: "no-such-program"}, "c": mcptest.Serve(t, mcptest.Notes()),
	})
	tools, problems := r.tools()
	assert.Len(t, tools, 2)
	assert.Regexp(t, `server a .* NOT_SET is not set.*\n.*server b .* no-such-program was not found`, strings.Join(problems, "\n"))
}

func TestAServerStartsInTheWorkspaceOnlyIfItsEntrySaysSo(t *testing.T) {
	dotted := misbehaving("plain")
	dotted.Args = []string{"."}
	r := newRig(t, Options{}, entries{"plain": misbehaving("plain"), "dotted": dotted})
	assert.True(t, strings.HasPrefix(r.call("plain__place", ""), r.user+"\n"))
	assert.True(t, strings.HasPrefix(r.call("dotted__place", ""), r.env.Project+"\n"))
}

func TestHeadersReachAServerOverEitherTransport(t *testing.T) {
	for transport, handler := range map[string]http.Handler{
		mcpconfig.HTTP: server.NewStreamableHTTPServer(mcptest.Notes()), mcpconfig.SSE: server.NewSSEServer(mcptest.Notes()),
	} {
		t.Run(transport, func(t *testing.T) {
			guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				if request.Header.Get("Authorization") != "Bearer hunter22" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				handler.ServeHTTP(w, request)
			}))
			t.Cleanup(guarded.Close)
			r := newRig(t, Options{}, entries{"s": {Type: transport, URL: guarded.URL + "/sse", Headers: map[string]string{"Authorization": "Bearer ${T:-wrong}"}}})
			_, problems := r.tools()
			assert.Contains(t, problems[0], "Give it a valid token")

			r.env.Environ = append(r.env.Environ, "T=hunter22")
			assert.Equal(t, `find_notes {"topic":"${T}"}`, r.call("s__find_notes", `{"topic":"hunter22"}`))
		})
	}
}

func TestACallIsMadeAgainOnlyIfTheServerForgotTheSession(t *testing.T) {
	var calls, status atomic.Int32
	notes := mcptest.Notes()
	mcptest.Add(notes, "count", "", `{"type":"object"}`, func(context.Context, protocol.CallToolRequest) string { calls.Add(1); return "done" })
	handler := server.NewStreamableHTTPServer(notes)
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if code := status.Swap(0); code != 0 {
			w.WriteHeader(int(code))
			return
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(flaky.Close)
	r := newRig(t, Options{}, entries{"s": {URL: flaky.URL}})
	r.tools()

	status.Store(http.StatusNotFound)
	assert.Equal(t, "done", r.call("s__count", ""))
	status.Store(http.StatusBadGateway)
	_, err := r.try("s__count", "")
	require.ErrorContains(t, err, "may have taken effect")
	assert.EqualValues(t, 1, calls.Load())
}
