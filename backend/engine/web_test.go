package engine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/sandbox"
)

// withWeb gives the rig a search service whose results are the given pages of its own site, and an agent that can use it.
func withWeb(r *rig, results ...string) (site string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch page := request.URL.Path[1:]; {
		case page == "search":
			var hits []string
			for _, result := range results {
				hits = append(hits, fmt.Sprintf(`{"title":%q,"url":"http://%s/%s"}`, result, request.Host, result))
			}
			fmt.Fprintf(w, `{"results":[%s]}`, strings.Join(hits, ","))
		case strings.HasPrefix(page, "gone"):
			http.NotFound(w, request)
		default:
			fmt.Fprint(w, strings.Repeat("The river is wide.\n\n", 200)+"# Fares\n\nA bicycle costs 4 euros, says "+page+".")
		}
	}))
	r.Cleanup(server.Close)
	r.settings("web:\n  search: searxng\n  searxng_url: " + server.URL)
	r.agent("scout", "tools: [web_search, fetch_url]")
	return server.URL
}

func (r *rig) askOnline(text string) string {
	end := r.end(r.send(engine.UserMessage{Text: text, Allow: []string{"web_search", "fetch_url"}}))
	return end.Status + ": " + end.Answer
}

func TestASmallModelResearchesInOneRequestAndItsSourcesComeFromTheLog(t *testing.T) {
	r := newRig(t, small)
	site := withWeb(r, "a", "gone", "b", "c")
	r.ollama.Queue(saying("4 euros."))

	answer := r.askOnline("@scout Research what a bicycle costs")

	assert.Equal(t, "completed: 4 euros.\n\nSources:\n- "+site+"/a\n- "+site+"/b", answer)
	assert.Equal(t, []string{
		"web_search what a bicycle costs: ok", "fetch_url " + site + "/a: ok", "fetch_url " + site + "/gone: failed", "fetch_url " + site + "/b: ok",
	}, r.calls(1))
	assert.Len(t, r.ollama.Requests(), 1)
	assert.Contains(t, r.request(0).Last().Content, "A bicycle costs 4 euros, says b.")
	assert.NotContains(t, r.request(0).Last().Content, "The river is wide.")
}

func TestALongTaskIsSearchedForInTheModelsWordsAndDeadResultsArePassedOver(t *testing.T) {
	r := newRig(t, small)
	site := withWeb(r, "gone1", "gone2", "gone3", "d")
	r.ollama.Queue(saying(`{"query":"bicycle fare"}`), saying("4 euros."))

	answer := r.askOnline("@scout " + strings.Repeat("Weigh the evidence on this claim with care. ", 5))

	assert.Equal(t, "web_search bicycle fare: ok", r.calls(1)[0])
	assert.Equal(t, "completed: 4 euros.\n\nSources:\n- "+site+"/d", answer)
}

func TestAnAddressInTheTaskIsReadBeforeTheFirstRequest(t *testing.T) {
	r := newRig(t, small)
	site := withWeb(r, "a")
	r.ollama.Queue(saying("4 euros."))

	r.askOnline("@scout What does a bicycle cost at " + site + "/fares?")

	assert.Equal(t, []string{"fetch_url " + site + "/fares: ok"}, r.calls(1))
	assert.Contains(t, r.request(0).Last().Content, "says fares.")
}

func TestAModelIsNotAskedToAnswerFromPagesThatItNeverGot(t *testing.T) {
	r := newRig(t, small)
	site := withWeb(r)

	assert.Regexp(t, "^partial: The web search found nothing", r.askOnline("@scout What does a bicycle cost?"))
	assert.Regexp(t, "^partial: There is no page at", r.askOnline("@scout Summarize "+site+"/gone"))
	message := r.start("@scout What does a car cost?")
	r.decide(r.approvals(1)[0], "deny", "")
	assert.Equal(t, "denied", r.end(message).Status)
	assert.Empty(t, r.ollama.Requests())
}

func TestALargerGuidedModelReadsOnAmongTheLinksThatItFound(t *testing.T) {
	r := newRig(t, plain)
	site := withWeb(r, "a", "b", "c", "d")
	r.ollama.Queue(saying(`{"action":"fetch_url"}`), saying(`{"url":"`+site+`/d","find":"bicycle"}`), saying(`{"action":"answer"}`), saying("4 euros."))

	answer := r.askOnline("@scout What does a bicycle cost?")

	assert.Contains(t, string(r.request(1).Format), `"enum":["`+site+`/d"]`)
	assert.Regexp(t, "^completed: 4 euros.*(?s).*/d$", answer)
}

func TestAnAgentWithFilesTooGoesOnlineOnlyWhenAskedTo(t *testing.T) {
	r := newRig(t, small)
	withWeb(r, "a")
	r.agent("both", "tools: [read, ls, grep, web_search]")
	r.ollama.Queue(saying("0.2."), saying("0.19."))

	r.askOnline("@both What is VAT_RATE?")
	r.askOnline("@both Search the web for the German VAT_RATE")

	assert.Equal(t, []string{"grep VAT_RATE: ok", "read shop/tax.py: ok"}, r.calls(1))
	assert.Equal(t, []string{"web_search the German VAT_RATE: ok"}, r.calls(2))
}

func TestANameThatTheLanguageServerCannotPlaceIsSearchedFor(t *testing.T) {
	if !sandbox.Status().Works {
		t.Skip("needs a sandbox")
	}
	r, programs := newRig(t, small), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(programs, "pyright-langserver"), []byte("#!/bin/sh\nexit 1"), 0o755))
	r.agent("navigator", "tools: [grep, lsp]")
	r.ollama.Queue(saying("Nobody."))

	r.end(r.send(engine.UserMessage{Text: "@navigator Who calls total()?", Environ: []string{"PATH=" + programs}}))

	assert.Equal(t, []string{"lsp references of total: failed", "grep total: ok"}, r.calls(1))
}
