package agent

import (
	"embed"
	"slices"
	"sync"

	"drover/backend/config"
	"drover/backend/config/document"
)

//go:embed builtin/*.md
var builtInFiles embed.FS

var (
	// listedBuiltIns is in the order in which the lead is offered them.
	listedBuiltIns = []string{"explorer", "code-reviewer", "implementer", "summarizer", "researcher", "general-purpose"}
	// unlistedBuiltIns check a piece of research, which few chats do.
	unlistedBuiltIns = []string{"antagonist", "verifier", "synthesizer"}
)

var builtIns = sync.OnceValue(func() (entries []*entry) {
	for _, name := range slices.Concat(listedBuiltIns, unlistedBuiltIns) {
		text, _ := builtInFiles.ReadFile("builtin/" + name + ".md") // a missing one is reported as empty
		e := readMarkdown("", document.Plain(string(text)), config.Model{})
		e.Unlisted = slices.Contains(unlistedBuiltIns, name)
		entries = append(entries, e)
	}
	return entries
})
