package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/policy"
	"drover/backend/tool"
)

const (
	maxResults     = 5
	maxQueryLength = 400
	maxTitle       = 120
	maxSnippet     = 240
)

type searchArguments struct {
	Query string `json:"query" alias:"q,search,text,keywords,search_query"`
}

// hit is one result. SearXNG and Ollama both send it in this form.
type hit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Content string `json:"content"`
}

// service is a search service, ready for one query.
type service struct {
	name    string
	request *http.Request
	read    func(reply) ([]hit, error)
}

// bang matches the mark with which DuckDuckGo and SearXNG would send a query on to another site.
var bang = regexp.MustCompile(`(^| )!+`)

// Search returns the tool that searches the web with the service that the settings name.
func Search() tool.Tool {
	return tool.New(tool.Definition[searchArguments]{
		Name:        "web_search",
		Description: "Search the web.",
		Example:     searchArguments{Query: "bbolt transaction limits"},
		Subject:     func(args searchArguments) string { return args.Query },
		Plan:        planSearch,
	})
}

func planSearch(_ context.Context, env tool.Env, args searchArguments) (tool.Plan, error) {
	query := oneLine(bang.ReplaceAllString(oneLine(args.Query), " "))
	switch {
	case query == "":
		return tool.Plan{}, errors.New("The query is empty. Give a few words to search for.")
	case utf8.RuneCountInString(query) > maxQueryLength:
		return tool.Plan{}, fmt.Errorf("The query is longer than %d characters. Give a few words to search for.", maxQueryLength)
	}
	chosen, err := serviceFor(env, query)
	if err != nil {
		return tool.Plan{}, err
	}
	return tool.Plan{
		Effects: []policy.Effect{{Kind: policy.Web, Target: query}},
		Reason:  "This would send the query to " + chosen.name + ".",
		Run: func(ctx context.Context, _ func(string)) (tool.Result, error) {
			// The user chose the service, so it may be private. Following no redirect keeps the query and the key with it.
			stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			got, err := send(&http.Client{Transport: directTransport(env.Environ), CheckRedirect: stay}, chosen.request.WithContext(ctx))
			if err != nil {
				return tool.Result{}, err
			}
			hits, err := chosen.read(got)
			return listed(hits, env.OutputLimit), err
		},
	}, nil
}

// listed shows the first results that are web pages and fit whole.
func listed(hits []hit, limit int) tool.Result {
	var entries, links []string
	for _, found := range hits {
		address, err := parseAddress(found.URL)
		if err != nil || slices.Contains(links, address.String()) || len(links) == maxResults {
			continue
		}
		entry := strings.TrimSpace(fmt.Sprintf("%d. %s\n%s\n%s",
			len(links)+1, opening(oneLine(found.Title), maxTitle), address, opening(oneLine(found.Content), maxSnippet)))
		if len(entry) <= limit {
			entries, links, limit = append(entries, entry), append(links, address.String()), limit-len(entry)-len("\n\n")
		}
	}
	result := tool.Result{Text: strings.Join(entries, "\n\n"), Summary: tool.Count(len(links), "result", "results"), Links: links}
	if len(links) == 0 {
		result.Text = "The web search found nothing. Try fewer or other words."
	}
	return result
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
