package run

import (
	"fmt"
	"slices"
	"strings"

	"drover/backend/policy"
)

// Receipt is what a turn and its subagents really did.
type Receipt struct {
	Read     []string `json:"read,omitempty"`
	Searches int      `json:"searches,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Changed  []string `json:"changed,omitempty"`
	Denied   int      `json:"denied,omitempty"`
	// Fetched lists web pages. Isolated lists the files changed in a worktree, and Doubtful those that changed while a
	// command ran, perhaps by another's hand. Neither of the two is in Changed.
	Fetched  []string `json:"fetched,omitempty"`
	Isolated []string `json:"isolated,omitempty"`
	Doubtful []string `json:"doubtful,omitempty"`
	// Served counts MCP calls, and ServedChanges those of them that are not marked as reading.
	Served        int `json:"served,omitempty"`
	ServedChanges int `json:"served_changes,omitempty"`
	// External counts the external agents that ran, which need not report all that they do.
	External int `json:"external,omitempty"`
}

func (r *Receipt) add(other Receipt) {
	r.Read, r.Changed = append(r.Read, other.Read...), append(r.Changed, other.Changed...)
	r.Fetched, r.Isolated = append(r.Fetched, other.Fetched...), append(r.Isolated, other.Isolated...)
	r.Doubtful, r.External = append(r.Doubtful, other.Doubtful...), r.External+other.External
	r.Served, r.ServedChanges = r.Served+other.Served, r.ServedChanges+other.ServedChanges
	r.Searches, r.Commands, r.Denied = r.Searches+other.Searches, append(r.Commands, other.Commands...), r.Denied+other.Denied
}

// Receipt is computed from the turn's calls alone.
func (t *Turn) Receipt() Receipt {
	var receipt Receipt
	for _, call := range t.Calls() {
		if call.Result == nil {
			continue
		}
		switch {
		case call.Result.Receipt != nil:
			receipt.add(*call.Result.Receipt)
		case call.Tool == "bash" && (call.Succeeded() || call.Result.Ran):
			receipt.Commands = append(receipt.Commands, call.Subject)
		case strings.HasPrefix(call.Tool, "mcp__") && call.Started:
			receipt.Served++
			if slices.ContainsFunc(call.Effects, func(effect policy.Effect) bool { return effect.Kind == policy.OtherMCP }) {
				receipt.ServedChanges++
			}
		case call.Tool == ExternalTool && call.Started:
			receipt.External++
		case !call.Succeeded():
		case call.Tool == "read":
			receipt.Read = append(receipt.Read, call.Subject)
		case slices.Contains([]string{"grep", "glob", "ls", "lsp", "web_search"}, call.Tool):
			receipt.Searches++
		}
		if call.Result.Outcome == CallDenied {
			receipt.Denied++
		}
		receipt.Fetched = append(receipt.Fetched, call.Result.Fetched...)
		for _, change := range call.Result.Changes {
			list := &receipt.Changed
			if call.Result.Isolated {
				list = &receipt.Isolated
			} else if change.Doubt != "" {
				list = &receipt.Doubtful
			}
			*list = append(*list, change.Path)
		}
	}
	for _, list := range []*[]string{&receipt.Read, &receipt.Changed, &receipt.Fetched, &receipt.Isolated, &receipt.Doubtful} {
		*list = distinct(*list)
	}
	return receipt
}

// String is the receipt in one line. It does not vouch for files after a command, whose changes are not always known.
func (r Receipt) String() string {
	var parts []string
	add := func(count int, prefix, one, many string) {
		if count == 1 {
			parts = append(parts, prefix+"1 "+one)
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%s%d %s", prefix, count, many))
		}
	}
	add(r.External, "ran ", "external agent", "external agents")
	add(len(r.Read), "read ", "file", "files")
	add(len(r.Fetched), "read ", "page", "pages")
	add(r.Searches, "", "search", "searches")
	add(len(r.Commands), "ran ", "command", "commands")
	add(r.Served, "", "MCP call", "MCP calls")
	add(r.Denied, "", "call denied", "calls denied")
	looked := len(parts)
	name := func(files []string, form string) {
		if len(files) > 0 {
			parts = append(parts, fmt.Sprintf(form, NameFiles(files, 3)))
		}
	}
	name(r.Changed, "changed %s")
	name(r.Isolated, "changed %s in a worktree")
	name(r.Doubtful, "may have changed %s")
	switch {
	case len(parts) > looked:
	case looked == 0:
		parts = append(parts, "read nothing", "changed nothing")
	case r.ServedChanges > 0 || r.External > 0:
		parts = append(parts, "changes unknown")
	case len(r.Commands) > 0:
		parts = append(parts, "no edits")
	default:
		parts = append(parts, "changed nothing")
	}
	line := strings.Join(parts, " · ")
	return strings.ToUpper(line[:1]) + line[1:]
}

// Caveat keeps a parent's model from taking the changes in a worktree for changes to the project.
func (r Receipt) Caveat() string {
	if len(r.Isolated) == 0 {
		return ""
	}
	return "Its changes are in a worktree. The project's files stay as they were until the user applies them, so do not redo them."
}

// NameFiles lists files, or counts them if there are more than most.
func NameFiles(files []string, most int) string {
	if len(files) > most {
		return fmt.Sprintf("%d files", len(files))
	}
	return strings.Join(files, ", ")
}

// distinct keeps the first of each item, in place.
func distinct(items []string) []string {
	met := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item string) bool {
		again := met[item]
		met[item] = true
		return again
	})
}
