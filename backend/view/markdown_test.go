package view

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnExportKeepsItsShapeWhateverTheTextHolds(t *testing.T) {
	done := &End{Status: "completed", Receipt: Receipt{Summary: "changed nothing"}}
	export := Exported(ChatUpdate{Chat: Chat{ID: "c", Title: "../Größe: why?", Workspace: "/shop"}, Runs: []Run{
		{ID: "c", Items: []Item{
			{Message: &Message{Text: "See\n```go\nopen", Attachment: "a ``` b"}},
			{Call: &Call{Verb: "Delegated to", Subject: "explorer", Status: "ok", Run: "x"}},
			{End: done},
		}},
		{ID: "x", Items: []Item{
			{Message: &Message{Text: "Look."}},
			{Call: &Call{Verb: "Ran", Subject: "echo `a`", Summary: "exit 0", Output: "hush"}},
			{Reply: &Reply{Text: "Found.", Thinking: "hush"}},
		}},
	}})
	assert.Equal(t, "größe-why.md", export.Name)
	_, body, _ := strings.Cut(export.Markdown, "## You")
	assert.Equal(t, "\n\nSee\n```go\nopen\n```\n\n````\na ``` b\n````\n\n## Drover\n\n- Delegated to `explorer` (ok)\n\n"+
		"> **Task:** Look.\n> \n> - Ran `` echo `a` `` (exit 0)\n> \n> Found.\n\n*completed · changed nothing*\n", body)
}
