package run

import (
	"fmt"
	"slices"
	"strings"
)

// Receipt is what a turn and its subagents really did.
type Receipt struct {
	Read     []string `json:"read,omitempty"`
	Searches int      `json:"searches,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Changed  []string `json:"changed,omitempty"`
	Denied   int      `json:"denied,omitempty"`
}

func (r *Receipt) add(other Receipt) {
	r.Read, r.Changed = appendNew(r.Read, other.Read...), appendNew(r.Changed, other.Changed...)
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
		case !call.Succeeded():
		case call.Tool == "read":
			receipt.Read = appendNew(receipt.Read, call.Subject)
		case call.Tool == "grep" || call.Tool == "glob" || call.Tool == "ls":
			receipt.Searches++
		}
		if call.Result.Outcome == CallDenied {
			receipt.Denied++
		}
		for _, change := range call.Result.Changes {
			receipt.Changed = appendNew(receipt.Changed, change.Path)
		}
	}
	return receipt
}

// String is the receipt in one line. It does not vouch for files after a command, whose changes are not logged.
func (r Receipt) String() string {
	var parts []string
	add := func(count int, prefix, one, many string) {
		if count == 1 {
			parts = append(parts, prefix+"1 "+one)
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%s%d %s", prefix, count, many))
		}
	}
	add(len(r.Read), "read ", "file", "files")
	add(r.Searches, "", "search", "searches")
	add(len(r.Commands), "ran ", "command", "commands")
	add(r.Denied, "", "call denied", "calls denied")
	if len(parts) == 0 && len(r.Changed) == 0 {
		parts = append(parts, "read nothing")
	}
	switch {
	case len(r.Changed) > 3:
		add(len(r.Changed), "changed ", "file", "files")
	case len(r.Changed) > 0:
		parts = append(parts, "changed "+strings.Join(r.Changed, ", "))
	case len(r.Commands) > 0:
		parts = append(parts, "no edits")
	default:
		parts = append(parts, "changed nothing")
	}
	line := strings.Join(parts, " · ")
	return strings.ToUpper(line[:1]) + line[1:]
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
