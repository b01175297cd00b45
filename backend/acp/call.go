package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
	"mvdan.cc/sh/v3/syntax"

	"drover/backend/external"
)

// toolCall is all that a program has said of a call. An update holds only what is new.
type toolCall struct {
	kind          sdk.ToolKind
	status        sdk.ToolCallStatus
	title         string
	locations     []sdk.ToolCallLocation
	content       []sdk.ToolCallContent
	input, output json.RawMessage
}

func newsOf(update sdk.ToolCallUpdate) (news toolCall) {
	news.kind, _ = update.Kind.Value()
	news.status, _ = update.Status.Value()
	news.title, _ = update.Title.Value()
	news.locations, _ = update.Locations.Value()
	news.content, _ = update.Content.Value()
	news.input, _ = update.RawInput.Value()
	news.output, _ = update.RawOutput.Value()
	return news
}

func (c *toolCall) take(news toolCall) {
	c.kind, c.status, c.title = cmp.Or(news.kind, c.kind), cmp.Or(news.status, c.status), cmp.Or(news.title, c.title)
	c.locations, c.input, c.output = newer(news.locations, c.locations), newer(news.input, c.input), newer(news.output, c.output)
	isDiff := func(content sdk.ToolCallContent) bool { return content.Diff != nil }
	if len(news.content) > 0 && !slices.ContainsFunc(news.content, isDiff) { // a result need not repeat the diff
		news.content = slices.Concat(slices.DeleteFunc(c.content, func(content sdk.ToolCallContent) bool { return !isDiff(content) }), news.content)
	}
	c.content = newer(news.content, c.content)
}

func newer[S ~[]E, E any](news, known S) S {
	if len(news) > 0 {
		return news
	}
	return known
}

var (
	stages = map[sdk.ToolCallStatus]external.Stage{
		sdk.ToolCallStatusInProgress: external.Running, sdk.ToolCallStatusCompleted: external.Succeeded, sdk.ToolCallStatusFailed: external.Failed,
	}
	// kinds holds Drover's name for each kind of call, and the argument that programs use for its target.
	kinds = map[sdk.ToolKind]struct{ tool, target string }{
		sdk.ToolKindRead: {"read", ""}, sdk.ToolKindEdit: {"edit", ""}, sdk.ToolKindDelete: {"delete", ""}, sdk.ToolKindMove: {"move", ""},
		sdk.ToolKindSearch: {"grep", "pattern"}, sdk.ToolKindExecute: {"bash", "command"}, sdk.ToolKindFetch: {"fetch_url", "url"},
	}
	pathArguments = []string{"path", "file_path", "filePath", "filepath"}
)

func (c *toolCall) describe(id sdk.ToolCallId) external.Call {
	call := external.Call{ID: string(id), Stage: stages[c.status], Tool: kinds[c.kind].tool, Title: c.title, Args: json.RawMessage("{}")}
	var arguments map[string]json.RawMessage
	if json.Unmarshal(c.input, &arguments) == nil && arguments != nil {
		call.Args, call.Target = c.input, wordsIn(arguments[kinds[c.kind].target])
	}
	addPath := func(path string) {
		if path != "" && !slices.Contains(call.Paths, path) {
			call.Paths = append(call.Paths, path)
		}
	}
	for _, location := range c.locations {
		addPath(location.Path)
	}
	for _, name := range pathArguments {
		addPath(wordsIn(arguments[name]))
	}
	var texts []string
	for _, content := range c.content {
		if diff := content.Diff; diff != nil {
			addPath(diff.Path)
			call.Edits = append(call.Edits, external.Edit{Path: diff.Path, Created: diff.OldText == nil, Before: *cmp.Or(diff.OldText, new("")), After: diff.NewText})
		} else if content.Content != nil {
			texts = append(texts, textOf(content.Content.Content))
		}
	}
	call.Output = cmp.Or(strings.Join(texts, "\n"), wordsIn(c.output))
	return call
}

// wordsIn reads a text, or a command that is given as a list of words.
func wordsIn(value json.RawMessage) (text string) {
	var words []string
	if json.Unmarshal(value, &text) == nil || json.Unmarshal(value, &words) != nil {
		return text
	}
	for i, word := range words {
		quoted, _ := syntax.Quote(word, syntax.LangBash) // no program can be given the null byte for which it fails
		words[i] = quoted
	}
	return strings.Join(words, " ")
}

func textOf(block sdk.ContentBlock) string {
	switch {
	case block.Text != nil:
		return block.Text.Text
	case block.ResourceLink != nil:
		return block.ResourceLink.Uri
	case block.Image != nil:
		return "[an image]"
	}
	return ""
}
