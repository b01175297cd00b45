package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"drover/backend/config"
	"drover/backend/secret"
	"drover/backend/tool"
)

// Tests replace these.
var (
	duckDuckGoAddress = "https://html.duckduckgo.com/html/"
	ollamaAddress     = "https://ollama.com/api/web_search"
)

const (
	ollamaKey  = "OLLAMA_API_KEY"
	tryAnother = "Try again later, or choose another search service in Settings."
)

func serviceFor(env tool.Env, query string) (service, error) {
	switch web := env.Settings.Web; web.Search {
	case config.SearXNG:
		return searXNG(web.SearXNGURL, query)
	case config.OllamaSearch:
		key, _ := secret.Lookup(env.Environ, ollamaKey) // the error is that there is none
		return ollama(strings.TrimSpace(key), query)
	default:
		return duckDuckGo(query)
	}
}

// duckDuckGo uses the page for browsers without JavaScript, since there is no API for web results.
func duckDuckGo(query string) (service, error) {
	form := url.Values{"q": {query}, "b": {""}, "kl": {"wt-wt"}}
	request, err := http.NewRequest(http.MethodPost, duckDuckGoAddress, strings.NewReader(form.Encode()))
	if err != nil {
		return service{}, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Referer", duckDuckGoAddress)
	return service{"DuckDuckGo", request, readDuckDuckGo}, nil
}

var (
	duckResults   = cascadia.MustCompile("#links .web-result:not(.result--ad)")
	duckTitle     = cascadia.MustCompile("h2 a[href]")
	duckSnippet   = cascadia.MustCompile(".result__snippet")
	duckNothing   = cascadia.MustCompile(".no-results, .result--no-result")
	duckChallenge = cascadia.MustCompile("#challenge-form")
)

func readDuckDuckGo(got reply) ([]hit, error) {
	root, err := html.Parse(bytes.NewReader(got.body))
	switch {
	case got.status == http.StatusAccepted || err == nil && duckChallenge.MatchFirst(root) != nil:
		return nil, errors.New("DuckDuckGo took the search for a robot's and refused it. " + tryAnother)
	case got.status != http.StatusOK || err != nil:
		return nil, refusal("DuckDuckGo", got)
	case duckNothing.MatchFirst(root) != nil:
		return nil, nil
	}
	var hits []hit
	for _, result := range duckResults.MatchAll(root) {
		title := duckTitle.MatchFirst(result)
		if title == nil {
			continue
		}
		found := hit{Title: render.InnerText(title), URL: attribute(title, "href")}
		if link, err := url.Parse(found.URL); err == nil && link.Path == "/l/" {
			found.URL = cmp.Or(link.Query().Get("uddg"), found.URL) // a link that counts clicks
		}
		if snippet := duckSnippet.MatchFirst(result); snippet != nil {
			found.Content = render.InnerText(snippet)
		}
		hits = append(hits, found)
	}
	if len(hits) == 0 {
		return nil, errors.New("DuckDuckGo sent a page that Drover does not recognise. " + tryAnother)
	}
	return hits, nil
}

func searXNG(base, query string) (service, error) {
	address, err := url.Parse(base)
	if base == "" || err != nil {
		return service{}, errors.New("SearXNG is the search service, but it has no address. Give one in Settings (web.searxng_url).")
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/search") + "/search"
	address.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
	request, err := http.NewRequest(http.MethodGet, address.String(), nil)
	name := "SearXNG at " + address.Host
	return service{name, request, func(got reply) ([]hit, error) {
		switch {
		case got.status == http.StatusForbidden:
			return nil, fmt.Errorf("%s does not give out JSON. Add json to search.formats in its settings.yml.", name)
		case got.header.Get("Location") != "":
			return nil, fmt.Errorf("%s redirects to another address. Put that one in Settings (web.searxng_url).", name)
		}
		return readJSON(name, got)
	}}, err
}

func ollama(key, query string) (service, error) {
	const name = "Ollama's search API"
	if key == "" {
		return service{}, fmt.Errorf("%s needs a key. Create one in your ollama.com account, and save it in Settings or set %s to it.", name, ollamaKey)
	}
	body, _ := json.Marshal(map[string]any{"query": query, "max_results": maxResults}) // strings and numbers always encode
	request, err := http.NewRequest(http.MethodPost, ollamaAddress, bytes.NewReader(body))
	if err != nil {
		return service{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+key)
	return service{name, request, func(got reply) ([]hit, error) {
		if got.status == http.StatusUnauthorized || got.status == http.StatusForbidden {
			return nil, fmt.Errorf("%s refused the key. Check %s.", name, ollamaKey)
		}
		return readJSON(name, got)
	}}, nil
}

func readJSON(name string, got reply) ([]hit, error) {
	var answer struct {
		Results json.RawMessage `json:"results"`
		// SearXNG answers 200 even if every engine behind it failed.
		Unresponsive []json.RawMessage `json:"unresponsive_engines"`
	}
	var hits []hit
	switch {
	case got.status != http.StatusOK:
		return nil, refusal(name, got)
	case json.Unmarshal(got.body, &answer) != nil || json.Unmarshal(answer.Results, &hits) != nil:
		return nil, fmt.Errorf("%s did not answer with search results. Check the search service in Settings.", name)
	case len(hits) == 0 && len(answer.Unresponsive) > 0:
		return nil, fmt.Errorf("%s found nothing, and %s did not answer it. %s", name, tool.Count(len(answer.Unresponsive), "engine", "engines"), tryAnother)
	}
	return hits, nil
}

func refusal(name string, got reply) error {
	return fmt.Errorf("%s answered %s. %s", name, statusOf(got), tryAnother)
}
