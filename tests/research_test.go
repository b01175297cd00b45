//go:build unix

package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/models/modelstest"
	"drover/backend/view"
)

var mainModel = flag.Bool("main-model", false, "research with the main test model, which takes minutes, and check its answer")

// startWeb serves two pages, and a search endpoint in SearXNG's form that finds both.
func startWeb(t *testing.T) string {
	pages := map[string]string{
		"/guide":  "The Tarnby ferry carries 412 passengers. It has crossed the sound every hour since 1998.",
		"/review": "Critics say that the Tarnby ferry is often late in winter, when ice closes the harbour.",
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text, found := pages[r.URL.Path]; found {
			fmt.Fprintf(w, "<!doctype html><title>The Tarnby ferry</title><article><p>%s</p></article>", text)
			return
		}
		var results []map[string]string
		for _, path := range []string{"/guide", "/review"} {
			results = append(results, map[string]string{"url": "http://" + r.Host + path, "title": "The Tarnby ferry", "content": "About the Tarnby ferry."})
		}
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"results": results}))
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestDeepResearchRunsEndToEndOnARealModel(t *testing.T) {
	u := newUser(t)
	address, model := modelstest.RealOllama(t)
	site := startWeb(t)
	if *mainModel {
		var err error
		model, err = modelstest.Ensure(t.Context(), address, modelstest.Main)
		require.NoError(t, err)
	}
	u.write(".drover/settings.yaml", "model:\n  base_url: "+address+"\nweb:\n  search: searxng\n  searxng_url: "+site+"\n")

	started := u.run("workflows", "run", "deep-research", "How many passengers does the Tarnby ferry carry?",
		"--model", model, "--allow", "web_search,fetch_url", "--background")

	require.Zero(t, started.code, started.stderr)
	job := u.job(strings.TrimSpace(started.stdout))
	for job.EndedAt == nil { // a wait is cut off after three minutes
		require.Empty(t, job.Approvals)
		u.run("jobs", "wait", job.ID)
		job = u.job(job.ID)
	}
	chat := decode[view.ChatUpdate](t, u.run("chats", "show", "--json", job.Chat).stdout)
	require.Len(t, chat.Runs[1].Graph, 6)
	for _, step := range chat.Runs[1].Graph {
		assert.Equal(t, "ok", step.Status, step.ID)
	}
	assert.Contains(t, job.Receipt.Fetched, site+"/guide")
	assert.NotEmpty(t, job.Report)
	if *mainModel {
		t.Log(u.run("chats", "show", job.Chat).stdout, u.run("usage").stdout)
		assert.Contains(t, job.Report, "412")
	}
}
