// Package ground chooses the lookups that a run makes before its first request. A model round costs seconds and can go
// wrong, and a lookup costs nothing. The lookups are ordinary tool calls, so they obey the run's tool list and rights.
package ground

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/workspace"
)

// Task is what to ground, and within what limits.
type Task struct {
	Text string
	// Background supplies the files and terms that a text such as "fix it" leaves out.
	Background string
	Tools      []string
	// FileTokens is the size up to which a named file is attached whole, even if only a part of it matches.
	FileTokens int
	// SearchTokens is the budget for the lines that match.
	SearchTokens int
	// Thorough is for a model that would go on to read the file around a passage, and to search for the places that it
	// was not shown. It is given both at once.
	Thorough bool
	// Orient asks for a look at the project's top level when nothing else turns up.
	Orient bool
}

const (
	// maxNamedFiles caps the files that are read for being mentioned. Those attached with @ are all read.
	maxNamedFiles = 6
	// maxListedMatches is the most lines that an identifier may have for all of them to be shown.
	maxListedMatches = 12
)

// Lookups returns the calls that give a run what its task most likely needs.
func Lookups(ctx context.Context, folder *workspace.Workspace, task Task) ([]llm.Call, error) {
	subject, err := subjectOf(ctx, folder, task)
	if err != nil {
		return nil, err
	}
	request := intent.Parse(task.Text)
	if isSpelledCommand(request) {
		return nil, nil
	}
	calls, err := subject.attachNamed(ctx, task)
	if err != nil {
		return nil, err
	}
	calls = append(calls, pages(task)...)
	calls = append(calls, subject.askLanguageServer(task)...)
	onlyWeb := needsOnlyWeb(task)
	switch {
	case len(calls) == 0 && intent.MentionsClock(task.Text):
		calls = append(calls, call("current_time", args{}))
	case onlyWeb, slices.ContainsFunc(calls, func(c llm.Call) bool { return c.Name == "lsp" }):
		// The web or the language server answers it, and lines that share its words would mislead.
	case intent.ChangesCommand(task.Text) != "" && !request.Changes() && !request.Has(intent.Command) && slices.Contains(task.Tools, "bash"):
		calls = append(calls, call("bash", args{"command": intent.ChangesCommand(task.Text)}))
	case len(request) > 0 && request[0].Kind == intent.Command && !request.Changes():
		// Which command is meant shows in the project's top level, not in lines that share its words.
	case len(subject.named) == 0 && slices.Contains(task.Tools, "grep"):
		found, err := subject.searchProject(ctx, task)
		if err != nil {
			return nil, err
		}
		calls = append(calls, found...)
	}
	if len(calls) == 0 && task.Orient && !onlyWeb && !request.Has(intent.Create) {
		calls = subject.orient(task)
	}
	return slices.DeleteFunc(calls, func(c llm.Call) bool { return !slices.Contains(task.Tools, c.Name) }), nil
}

// Marked returns only what the user plainly asked to have looked up: the time, web pages, or files attached with @.
func Marked(ctx context.Context, folder *workspace.Workspace, task Task) ([]llm.Call, error) {
	if !slices.ContainsFunc(intent.Paths(task.Text), isMarked) {
		if intent.MentionsClock(task.Text) && slices.Contains(task.Tools, "current_time") {
			return []llm.Call{call("current_time", args{})}, nil
		}
		return pages(task), nil
	}
	subject, err := subjectOf(ctx, folder, task)
	if err != nil {
		return nil, err
	}
	unmarked := func(p intent.Path) bool { return !p.Marked }
	subject.named, subject.missing = slices.DeleteFunc(subject.named, unmarked), slices.DeleteFunc(subject.missing, unmarked)
	calls, err := subject.attachNamed(ctx, task)
	return append(calls, pages(task)...), err
}

func isMarked(path intent.Path) bool { return path.Marked }

// Concerns reports whether a request is about the project, as opposed to the world at large.
func Concerns(ctx context.Context, folder *workspace.Workspace, text string) (bool, error) {
	subject, err := subjectOf(ctx, folder, Task{Text: text})
	if err != nil {
		return false, err
	}
	if len(subject.named)+len(subject.missing)+len(subject.folders) > 0 || intent.MentionsProject(text) || intent.ChangesCommand(text) != "" {
		return true, nil
	}
	matches, err := search(ctx, folder, subject.scope(), subject.terms)
	return matches.convincing(intent.Parse(text).Changes()), err
}

func isSpelledCommand(request intent.Request) bool {
	return len(request) > 0 && request[0].Kind == intent.Command && intent.SpelledCommand(request[0].Text) != "" && !request.Changes()
}

func (s subject) attachNamed(ctx context.Context, task Task) ([]llm.Call, error) {
	var calls []llm.Call
	var named []intent.Path
	for _, path := range s.named {
		if path.Marked || len(named) < maxNamedFiles {
			named = append(named, path)
		}
	}
	for _, path := range named {
		passages, err := s.partsOf(ctx, path, task.FileTokens/len(named), task.SearchTokens)
		if err != nil {
			return nil, err
		}
		calls = append(calls, reads(passages)...)
	}
	if !intent.Parse(task.Text).Has(intent.Create) {
		// The failed read says that the file does not exist, and what was probably meant.
		for _, path := range s.missing[:min(len(s.missing), maxNamedFiles)] {
			calls = append(calls, call("read", args{"path": path.Name}))
		}
	}
	for _, folder := range s.folders {
		calls = append(calls, call("ls", args{"path": folder}))
	}
	return calls, nil
}

// partsOf is a named file whole or, if it is large, the parts that match.
func (s subject) partsOf(ctx context.Context, path intent.Path, wholeTokens, partTokens int) ([]passage, error) {
	whole := []passage{{path: path.Name}}
	file, err := load(ctx, s.folder, path.Name)
	if err != nil || file.tokens(0, len(file.lines)) <= wholeTokens {
		return whole, err
	}
	if path.Line > 0 && path.Line <= len(file.lines) {
		const around = 15
		return []passage{file.passage(path.Line-1-around, path.Line+around)}, nil
	}
	matches, err := search(ctx, s.folder, []string{path.Name}, s.terms)
	if err != nil || !matches.relevant() {
		return whole, err
	}
	return matches.passages(ctx, s.folder, partTokens)
}

func (s subject) searchProject(ctx context.Context, task Task) ([]llm.Call, error) {
	matches, err := search(ctx, s.folder, s.scope(), s.terms)
	if err != nil || !matches.relevant() {
		return nil, err
	}
	var calls []llm.Call
	for i, term := range s.terms {
		if count := matches.lineCounts[i]; term.Exact && count > 0 && count <= maxListedMatches && len(calls) < 2 {
			calls = append(calls, call("grep", args{"pattern": pattern(term)}))
		}
	}
	passages, err := matches.passages(ctx, s.folder, task.SearchTokens)
	if err != nil || !task.Thorough {
		return append(calls, reads(passages)...), err
	}
	if rarest := matches.rarest(); len(calls) == 0 && rarest >= 0 && intent.WantsEveryPlace(task.Text) {
		calls = append(calls, call("grep", args{"pattern": "(?i)" + regexp.QuoteMeta(s.terms[rarest].Stem)}))
	}
	passages, err = widenBest(ctx, s.folder, passages, task.SearchTokens)
	return append(calls, reads(passages)...), err
}

func pattern(term intent.Term) string { return regexp.QuoteMeta(term.Text) }

func (s subject) orient(task Task) []llm.Call {
	const tokensPerLine = 14
	calls := []llm.Call{call("ls", args{"path": "."})}
	if at := slices.IndexFunc(s.files, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "readme") }); at >= 0 {
		calls = append(calls, call("read", args{"path": s.files[at], "limit": task.SearchTokens / tokensPerLine}))
	}
	return calls
}

type args map[string]any

func call(tool string, arguments args) llm.Call {
	encoded, _ := json.Marshal(arguments) // strings and numbers always encode
	return llm.Call{Name: tool, Args: encoded}
}

func reads(passages []passage) []llm.Call {
	calls := make([]llm.Call, len(passages))
	for i, p := range passages {
		arguments := args{"path": p.path}
		if p.end > 0 {
			arguments["offset"], arguments["limit"] = p.start+1, p.end-p.start
		}
		calls[i] = call("read", arguments)
	}
	return calls
}
