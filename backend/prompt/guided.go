package prompt

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/workspace"
)

// Guided encodes the conversation in plain messages, for a model that may know nothing of tools. What the turn has
// found comes first and only grows; the question of this step comes last, where a small model heeds it most.
func (c Conversation) Guided(question string) []llm.Message {
	messages := c.opening()
	for _, turn := range c.earlier() {
		asked := Paragraphs(c.notifications(turn), turn.Background, c.attachment(turn), turn.Text)
		if turn.Briefing {
			asked = "What came of the background jobs?" // its answer holds their reports
		}
		messages = append(messages, llm.Message{Role: llm.User, Content: asked, Images: c.images(turn)})
		if turn.End.Answer != "" {
			messages = append(messages, llm.Message{Role: llm.Assistant, Content: turn.End.Answer})
		}
	}
	turn := c.Turn()
	material := []string{c.notifications(turn), turn.Background, c.attachment(turn), c.digest(turn)}
	for _, step := range c.Steps(turn) {
		if step.Note != nil {
			material = append(material, step.Note.ForModel)
		}
		for _, call := range step.Calls {
			material = append(material, Finding(call))
		}
	}
	return append(messages, llm.Message{Role: llm.User, Content: Paragraphs(append(material, question)...), Images: c.images(turn)})
}

// Finding sets out a call's result in Markdown, for a guided model or a report.
func Finding(call *run.CallState) string {
	text := call.Result.Text
	switch {
	case call.Tool == "bash" && call.Result.Outcome != run.CallDenied:
		return fmt.Sprintf("Output of `%s`:\n%s", call.Subject, Fenced(text))
	case !call.Succeeded():
		return text
	case len(call.Result.Changes) > 0:
		return Changed(call.Result.Changes[0])
	case call.Result.Page != nil && call.Result.Page.Count > 0:
		return fmt.Sprintf("File %s:\n%s", call.Subject, Fenced(strings.Join(Lines(call), "\n")))
	case call.Tool == "read":
		return fmt.Sprintf("File %s:\n%s", call.Subject, text)
	case call.Tool == "grep":
		return fmt.Sprintf("Search for %s:\n%s", call.Subject, Fenced(text))
	case call.Tool == "ls" || call.Tool == "glob":
		return fmt.Sprintf("Files in %s:\n%s", call.Subject, Fenced(text))
	default:
		return text
	}
}

// Lines is the lines of the file that a read returned, without the notes that follow them.
func Lines(read *run.CallState) []string {
	return strings.Split(read.Result.Text, "\n")[:read.Result.Page.Count]
}

var hunkStart = regexp.MustCompile(`^@@ -\d+(?:,\d+)? \+(\d+)`)

// Changed describes a change in Markdown: where it starts, and the lines that went and came.
func Changed(change workspace.Change) string {
	const limit = 400 // tokens
	var changed []string
	first, inHunk := 0, false
	for line := range strings.Lines(change.Diff()) {
		switch match := hunkStart.FindStringSubmatch(line); {
		case match != nil && !inHunk:
			first, _ = strconv.Atoi(match[1])
			inHunk = true
		case inHunk && (line[0] == '+' || line[0] == '-'):
			changed = append(changed, strings.TrimRight(line, "\r\n"))
		case inHunk && len(changed) == 0:
			first++
		}
	}
	place := fmt.Sprintf("Changed `%s:%d`:", change.Path, max(first, 1))
	if change.Created {
		place = fmt.Sprintf("Created `%s`:", change.Path)
	}
	return place + "\n\n" + strings.Replace(Fenced(Clip(strings.Join(changed, "\n"), limit)), "\n", "diff\n", 1)
}
