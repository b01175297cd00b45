package route

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"drover/backend/agent"
	"drover/backend/config"
)

func FuzzARequestGoesOnlyToAgentsThatExist(f *testing.F) {
	for _, seed := range []string{"Use explorer to find İt, then have code-reviewer check \"ask summarizer to\"", "@Explorer: look", "Ask the explorer and summarizer subagents to look."} {
		f.Add(seed)
	}
	f.Setenv("HOME", f.TempDir())
	registry := agent.Load(f.TempDir(), "", config.Defaults())
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		_, rest := Addressed(text)
		assert.Contains(t, text, rest)
		parts, _ := Named(text, registry)
		for _, part := range parts {
			assert.True(t, part.Agent == "" || registry.Taken(part.Agent), part.Agent)
			assert.True(t, utf8.ValidString(part.Text), part.Text)
		}
		assert.LessOrEqual(t, len(Best(text, Entries(registry.All()), 3)), 3)
	})
}
