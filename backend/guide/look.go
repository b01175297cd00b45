package guide

import (
	"context"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/run"
)

// maxChoices keeps a schema's grammar under the size at which Ollama cuts it.
const maxChoices = 120

// lookups are the moves that change nothing.
func (g Guide) lookups() []move {
	all := []move{
		{"read", "open a file, or the next page of one", g.read},
		{"grep", "search the project for a word", g.search},
		{"ls", "list a folder", g.list},
		{"lsp", "find where a name in the code is defined or used", g.lookUpName},
		{"web_search", "search the web", g.searchWeb},
		{"fetch_url", "read a web page", g.fetchPage},
		{"current_time", "get the date and time", func(context.Context) (run.Replied, error) { return step(call("current_time", map[string]any{})), nil }},
	}
	return slices.DeleteFunc(all, func(m move) bool { return !g.has(m.name) || m.name == "fetch_url" && len(g.unreadLinks()) == 0 })
}

func (g Guide) read(ctx context.Context) (run.Replied, error) {
	files, err := g.Files(ctx)
	if err != nil || len(files) == 0 {
		return g.answer(ctx)
	}
	form, err := g.ask(ctx, "Which file do you need to read?", shortForm, field{"path", g.likeliest(files)})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("read", map[string]any{"path": form["path"], "offset": g.firstUnread(form["path"])})), nil
}

// likeliest cuts a long list of files down to those that the conversation names or that share a word with the task.
func (g Guide) likeliest(files []string) []string {
	if len(files) <= maxChoices {
		return files
	}
	messages := g.Conversation.Guided(g.turn().Text)
	mentioned := map[string]bool{}
	for _, path := range intent.Paths(messages[len(messages)-1].Content) {
		mentioned[path.Name] = true
	}
	terms := intent.Terms(g.turn().Text)
	var tiers [4][]string
	for _, file := range files {
		lower, tier := strings.ToLower(file), 3
		switch {
		case mentioned[file]:
			tier = 0
		case mentioned[file[strings.LastIndexByte(file, '/')+1:]]:
			tier = 1
		case slices.ContainsFunc(terms, func(t intent.Term) bool { return strings.Contains(lower, t.Stem) }):
			tier = 2
		}
		tiers[tier] = append(tiers[tier], file)
	}
	return slices.Concat(tiers[:]...)[:maxChoices]
}

func (g Guide) firstUnread(path string) int {
	next := 1
	for _, l := range g.lines() {
		if l.path == path && l.number == next {
			next++
		}
	}
	return next
}

func (g Guide) search(ctx context.Context) (run.Replied, error) {
	form, err := g.ask(ctx, "Which one word or name should be searched for in the project's files?", shortForm, field{name: "word"})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("grep", map[string]any{"pattern": form["word"]})), nil
}

func (g Guide) lookUpName(ctx context.Context) (run.Replied, error) {
	form, err := g.ask(ctx, "Which name in the code should be looked up, and do you need its definition or its references?", shortForm,
		field{name: "symbol"}, field{"action", []string{"definition", "references"}})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("lsp", map[string]any{"action": form["action"], "symbol": form["symbol"]})), nil
}

// searchInstead looks for a name as text when the language server could not say anything of it.
func (g Guide) searchInstead() (search run.Replied, isDue bool) {
	failed := slices.ContainsFunc(g.turn().LastStep().Calls, func(c *run.CallState) bool {
		return c.Tool == "lsp" && c.Origin == run.ByGrounding && !c.Succeeded()
	})
	if !failed || !g.has("grep") {
		return search, false
	}
	symbol := intent.CodeQuestionIn(g.turn().Text).Symbol
	return step(call("grep", map[string]any{"pattern": symbol[strings.LastIndexByte(symbol, '.')+1:]})), symbol != ""
}

func (g Guide) list(ctx context.Context) (run.Replied, error) {
	files, err := g.Files(ctx)
	if err != nil {
		return run.Replied{}, err
	}
	folders := []string{"."}
	for _, file := range g.likeliest(files) {
		if slash := strings.LastIndexByte(file, '/'); slash > 0 && !slices.Contains(folders, file[:slash]) {
			folders = append(folders, file[:slash])
		}
	}
	form, err := g.ask(ctx, "Which folder should be listed?", shortForm, field{"path", folders})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("ls", map[string]any{"path": form["path"]})), nil
}

func (g Guide) runCommand(ctx context.Context, clause string) (run.Replied, error) {
	if !g.has("bash") {
		return forbidden("The command was not run: this run has no tool that runs commands."), nil
	}
	if command := intent.SpelledCommand(clause); command != "" {
		return step(call("bash", map[string]any{"command": command})), nil
	}
	form, err := g.ask(ctx, "Which shell command, run in the project's folder, does that?", shortForm, field{name: "command"})
	if err != nil {
		return run.Replied{}, err
	}
	return step(call("bash", map[string]any{"command": form["command"]})), nil
}
