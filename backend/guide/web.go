package guide

import (
	"context"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/run"
)

// withMoves names the tools that have moves of their own.
var withMoves = []string{"read", "ls", "glob", "grep", "edit", "write", "bash", "current_time", "lsp", "web_search", "fetch_url", "skill"}

// research takes the steps of a task for the web that need no choice: it searches, reads the best results, and says
// so if nothing could be read. A model asked anyway would answer from memory as if it had looked.
func (g Guide) research(ctx context.Context) (next run.Replied, isDue bool, err error) {
	searches := g.calls("web_search")
	if len(searches) == 0 && g.shouldSearch() {
		next, err = g.searchWeb(ctx)
		return next, true, err
	}
	if calls := g.readResults(searches); len(calls) > 0 {
		return step(calls...), true, nil
	}
	var reasons []string
	shortfall := run.Shortfall{Status: run.Partial, Reason: "Nothing could be read on the web."}
	for _, made := range g.turn().Calls() {
		isWeb := made.Tool == "web_search" || made.Tool == "fetch_url"
		switch {
		case len(made.Result.Links) > 0, made.Result.Page != nil, made.Objection != "" && !g.Small:
			return next, false, nil
		case isWeb && made.Result.Outcome == run.CallDenied:
			shortfall.Status = run.Denied
			fallthrough
		case isWeb:
			reasons = append(reasons, made.Result.Text)
		}
	}
	return run.Replied{Text: prompt.Paragraphs(slices.Compact(reasons)...), Shortfall: &shortfall}, len(reasons) > 0, nil
}

// shouldSearch holds if the request says to, or if the run has nowhere else to look and the request names no page.
func (g Guide) shouldSearch() bool {
	text := g.turn().Text
	switch {
	case !g.has("web_search"):
		return false
	case intent.WantsSearch(text):
		return true
	default:
		namesItsPages := len(intent.Pages(text)) > 0 && intent.IsBrief(intent.Topic(text))
		return !g.has("read") && !g.has("grep") && !g.has("bash") && !namesItsPages && !intent.MentionsClock(text)
	}
}

// searchWeb uses the request's own words the first time, if they are few and stand alone.
func (g Guide) searchWeb(ctx context.Context) (run.Replied, error) {
	query := intent.Topic(g.turn().Text)
	leansOnMore := (g.turn().Background != "" || len(g.Conversation.Turns) > 1) && intent.RefersBack(query)
	if query == "" || !intent.IsBrief(query) || leansOnMore || len(g.calls("web_search")) > 0 {
		form, err := g.ask(ctx, "Which few words should be typed into a web search engine for this?", shortForm, field{name: "query"})
		if err != nil {
			return run.Replied{}, err
		}
		query = intent.Query(form["query"])
	}
	return step(call("web_search", map[string]any{"query": query})), nil
}

// readResults reads what the first search's best results say of its query. It takes the next ones if none could be read.
func (g Guide) readResults(searches []*run.CallState) []run.Call {
	const pagesAtOnce = 3
	settled := func(c *run.CallState) bool { return c.Succeeded() || c.Result.Outcome == run.CallDenied }
	if len(searches) != 1 || !g.has("fetch_url") || slices.ContainsFunc(g.calls("fetch_url"), settled) {
		return nil
	}
	var calls []run.Call
	for _, link := range g.unreadLinks() {
		if len(calls) < pagesAtOnce && slices.Contains(searches[0].Result.Links, link) {
			calls = append(calls, call("fetch_url", map[string]any{"url": link, "find": searches[0].Subject}))
		}
	}
	return calls
}

func (g Guide) fetchPage(ctx context.Context) (run.Replied, error) {
	links := g.unreadLinks()
	form, err := g.ask(ctx, "Which page should be read, and which few words say what to look for in it?", longForm,
		field{"url", links[:min(len(links), maxChoices/4)]}, field{name: "find"})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("fetch_url", map[string]any{"url": form["url"], "find": form["find"]})), nil
}

// unreadLinks lists the addresses that the turn has come across and not tried, those of its latest call first.
func (g Guide) unreadLinks() []string {
	var found, tried, links []string
	for _, made := range slices.Backward(g.turn().Calls()) {
		found = append(found, made.Result.Links...)
		if made.Tool == "fetch_url" {
			tried = append(append(tried, made.Subject), made.Result.Fetched...)
		}
	}
	for _, link := range append(found, intent.Addresses(intent.Gist(g.turn().Text)+"\n"+g.turn().Background)...) {
		if !slices.Contains(tried, link) && !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return links
}

// sources lists the pages that an answer rests on. It comes from the log, since a small model invents its citations.
func (g Guide) sources() string {
	var read, results []string
	for _, made := range g.turn().Calls() {
		for _, page := range made.Result.Fetched {
			if !slices.Contains(read, page) {
				read = append(read, page)
			}
		}
		if made.Tool == "web_search" {
			results = append(results, made.Result.Links...)
		}
	}
	switch {
	case len(read) > 0:
		return "Sources:\n- " + strings.Join(read, "\n- ")
	case len(results) > 0:
		return "Sources (only the search's summaries of them were read):\n- " + strings.Join(results, "\n- ")
	default:
		return ""
	}
}
