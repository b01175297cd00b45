package daemon_test

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/client"
	"drover/backend/engine"
)

func TestInputPastALimitIsRefusedInAShortSentenceAndStartsNothing(t *testing.T) {
	w := newWorld(t, 1)
	api := client.New(w.home)
	chat, err := api.CreateChat(t.Context(), engine.NewChat{Workspace: w.project})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(w.project, "big.md"), []byte(strings.Repeat("text\n", 1<<19)), 0o600))
	type fields = map[string]any
	long := func(bytes int) string { return strings.Repeat("x", bytes+1) }
	messages, in := "/chats/"+chat.ID+"/messages", "?workspace="+url.QueryEscape(w.project)
	png := []byte("\x89PNG\r\n\x1a\n")

	for _, c := range []struct {
		method, path string
		body         any
		sentence     string
	}{
		{http.MethodPost, messages, fields{"text": long(1 << 20)}, "over 1 MiB"},
		{http.MethodPost, messages, fields{"text": "a", "attachment": long(4 << 20)}, "over 4 MiB"},
		{http.MethodPost, messages, fields{"text": "a", "images": slices.Repeat([][]byte{png}, 9)}, "8 images at most"},
		{http.MethodPost, messages, fields{"text": "a", "agent": long(4096)}, "The agent can have 4096 characters at most."},
		{http.MethodPost, messages, fields{"text": "a", "allow": make([]string, 100_001)}, "The allow can have 100000 entries at most."},
		{http.MethodPost, messages, fields{"text": long(32 << 20)}, "at most 32 MiB"},
		{http.MethodPost, "/chats", fields{"workspace": "/" + long(4096)}, "The workspace can have 4096 characters at most."},
		{http.MethodPatch, "/chats/" + chat.ID, fields{"title": long(200)}, "The title can have 200 characters at most."},
		{http.MethodPost, "/chats/" + chat.ID + "/runs/a/messages", fields{"text": long(8000)}, "8000 characters at most"},
		{http.MethodGet, "/chats/" + long(4096), nil, "The chat can have 4096 characters at most."},
		{http.MethodGet, "/files" + in + "&query=" + long(4096), nil, "The query can have 4096 characters at most."},
		{http.MethodGet, "/file" + in + "&path=big.md", nil, "2 MB"},
		{http.MethodPost, "/memories" + in, fields{"text": long(16 << 10)}, "16 KB"},
		{http.MethodPost, "/editor/review", fields{"workspace": w.project, "text": long(1 << 20)}, "1048576 characters at most"},
		{http.MethodPatch, "/settings", fields{"persona": long(200_000)}, "200000 characters at most"},
		{http.MethodPatch, "/settings", fields{"base_url": "http://a.test/" + long(1<<20)}, "must be an address"},
		{http.MethodPut, "/secrets/A_KEY", fields{"value": long(4096)}, "4096 characters at most"},
	} {
		refused, isRefusal := errors.AsType[*client.Error](api.Call(t.Context(), c.method, "/api"+c.path, c.body, nil))
		if assert.True(t, isRefusal, "%.60s: %s", c.path, c.sentence) && assert.Less(t, len(refused.Message), 300, c.sentence) {
			assert.Contains(t, refused.Message, c.sentence)
			assert.Less(t, refused.Status, http.StatusInternalServerError, c.sentence)
		}
	}
	assert.Empty(t, w.ollama.Requests())
}
