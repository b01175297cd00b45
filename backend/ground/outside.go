package ground

import (
	"slices"

	"drover/backend/intent"
	"drover/backend/llm"
)

const (
	// maxPages caps the web pages that are read for being mentioned.
	maxPages = 3
	// roomForPage is the least FileTokens at which a page is read from its start whatever is asked of it.
	roomForPage = 1000
)

// pages reads the web pages that a task names.
func pages(task Task) []llm.Call {
	if !slices.Contains(task.Tools, "fetch_url") {
		return nil
	}
	var calls []llm.Call
	addresses := intent.Pages(task.Text)
	for _, address := range addresses[:min(len(addresses), maxPages)] {
		arguments := args{"url": address}
		if task.FileTokens < roomForPage && (len(addresses) > 1 || !intent.WantsWholePage(task.Text)) {
			arguments["find"] = intent.Query(task.Text)
		}
		calls = append(calls, call("fetch_url", arguments))
	}
	return calls
}

// needsOnlyWeb reports whether a task is one for the run's web tools, with no part for the project.
func needsOnlyWeb(task Task) bool {
	searches := slices.Contains(task.Tools, "web_search") && intent.WantsSearch(task.Text)
	return (searches || len(pages(task)) > 0) && !intent.Parse(task.Text).Changes() && !intent.MentionsProject(intent.Topic(task.Text))
}

// askLanguageServer puts the questions that a search of the text answers badly, or that the run cannot search for.
func (s subject) askLanguageServer(task Task) []llm.Call {
	question := intent.CodeQuestionIn(task.Text)
	var calls []llm.Call
	switch {
	case question.Action == "" || !slices.Contains(task.Tools, "lsp"):
	case question.Symbol == "":
		for _, path := range s.named[:min(len(s.named), maxNamedFiles)] {
			calls = append(calls, call("lsp", args{"action": question.Action, "path": path.Name}))
		}
	case !slices.Contains(task.Tools, "grep"), question.Action == "references" && question.IsName:
		calls = append(calls, call("lsp", args{"action": question.Action, "symbol": question.Symbol}))
	}
	return calls
}
