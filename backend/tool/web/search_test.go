package web

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/zalando/go-keyring"

	"drover/backend/config"
	"drover/backend/policy"
	"drover/backend/tool/tooltest"
)

const (
	twoResults = "1. Ferry & fares\nhttps://ferry.test/fares?a=1\nA car costs 9.\n\n2. Times\nhttps://times.test/"
	asJSON     = `{"results": [{"title": "Ferry & fares", "url": "https://ferry.test/fares?a=1", "content": "A car\n costs 9."},
		{"title": "Again", "url": "https://ferry.test/fares?a=1#cars"}, {"title": "Torrent", "url": "magnet:?xt=1"},
		{"title": "Times", "url": "https://times.test/", "content": null}]}`
	asHTML = `<div id="links" class="results">
		<div class="result result--ad"><h2><a class="result__a" href="https://ads.test/">Buy</a></h2></div>
		<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fferry.test%2Ffares%3Fa%3D1&amp;rut=0">Ferry &amp; fares</a></h2>
			<a class="result__snippet">A <b>car</b> costs 9.</a></div>
		<div class="result web-result"><h2><a class="result__a" href="https://times.test/">Times</a></h2></div></div>`
)

// searching makes the handler every search service, and chooses one.
func searching(t *testing.T, engine config.SearchEngine, handler http.HandlerFunc) *tooltest.Bench {
	b, server := newBench(t), serve(t, handler)
	replace(t, &duckDuckGoAddress, server.URL+"/html/")
	replace(t, &ollamaAddress, server.URL+"/api/web_search")
	b.Env.Settings.Web, b.Env.Environ = config.Web{Search: engine, SearXNGURL: server.URL + "/searx/"}, []string{"OLLAMA_API_KEY=hush"}
	return b
}

func TestEachServiceIsAskedInItsOwnFormAndGivesTheSameResults(t *testing.T) {
	for engine, want := range map[config.SearchEngine]struct{ request, reply string }{
		config.DuckDuckGo:   {"POST /html/  b=&kl=wt-wt&q=w+car+%26+fare", asHTML},
		config.SearXNG:      {"GET /searx/search?format=json&q=w+car+%26+fare  ", asJSON},
		config.OllamaSearch: {`POST /api/web_search Bearer hush {"max_results":5,"query":"w car \u0026 fare"}`, asJSON},
	} {
		b := searching(t, engine, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.Equal(t, want.request, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Authorization"), string(body)}, " "))
			_, _ = io.WriteString(w, want.reply)
		})
		plan := b.Plan(Search(), args{"query": "!w car &\nfare"})

		result := b.Run(plan)

		assert.Equal(t, []policy.Kind{policy.Web}, tooltest.Kinds(plan))
		assert.Equal(t, twoResults, result.Text, engine)
		assert.Equal(t, []string{"https://ferry.test/fares?a=1", "https://times.test/"}, result.Links)
	}
}

func TestAServiceThatFailsIsNeverTakenForOneThatFoundNothing(t *testing.T) {
	for _, c := range []struct {
		engine  config.SearchEngine
		handler http.HandlerFunc
		want    string
	}{
		{config.DuckDuckGo, failing(http.StatusAccepted), "robot"},
		{config.DuckDuckGo, sending("text/html", `<form id="challenge-form"></form>`), "robot"},
		{config.DuckDuckGo, sending("text/html", "<p>A new design</p>"), "does not recognise"},
		{config.SearXNG, failing(http.StatusForbidden), "search.formats"},
		{config.SearXNG, redirecting("/elsewhere"), "redirects"},
		{config.SearXNG, sending("application/json", `{"error": "no"}`), "did not answer with search results"},
		{config.SearXNG, sending("application/json", `{"results": [], "unresponsive_engines": [["brave", "timeout"]]}`), "1 engine did not answer"},
		{config.OllamaSearch, failing(http.StatusUnauthorized), "refused the key"},
		{config.OllamaSearch, failing(http.StatusTooManyRequests), "429"},
	} {
		assert.Contains(t, searching(t, c.engine, c.handler).Refusal(Search(), args{"query": "ferry"}), c.want)
	}
	for engine, nothing := range map[config.SearchEngine]string{config.DuckDuckGo: `<div class="no-results">`, config.SearXNG: `{"results": []}`} {
		assert.Equal(t, "0 results", searching(t, engine, sending("", nothing)).Call(Search(), args{"query": "ferry"}).Summary)
	}
}

func TestASearchThatCannotWorkAsksForNoApproval(t *testing.T) {
	keyring.MockInit()
	b := newBench(t)
	refusal := func(engine config.SearchEngine, query string) error {
		b.Env.Settings.Web.Search = engine
		_, err := b.TryPlan(Search(), args{"query": query})
		return err
	}
	assert.ErrorContains(t, refusal(config.OllamaSearch, "ferry"), "OLLAMA_API_KEY")
	assert.ErrorContains(t, refusal(config.SearXNG, "ferry"), "web.searxng_url")
	assert.ErrorContains(t, refusal(config.DuckDuckGo, " ! "), "is empty")
	assert.ErrorContains(t, refusal(config.DuckDuckGo, strings.Repeat("a", 401)), "longer than 400")
}
