package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
)

// part is one piece of a job. A small model that cannot pick tools for a whole job can still put a piece of it into
// English and then label that, and the English is the reason that the user reads.
type part struct {
	Part  string `json:"part"`
	Takes string `json:"takes"`
}

type plan struct {
	Parts []part `json:"parts"`
}

// need is a label for a part, with the tools that follow from it.
type need struct {
	label, meaning string
	grants, bans   []string
	// rare needs are left out for a small model, which chooses better among fewer.
	rare bool
}

var (
	writeTools = []string{"edit", "write"}
	webTools   = []string{"web_search", "fetch_url"}

	needs = []need{
		{label: "read", meaning: "review, analyze or explain code or files", grants: []string{"read"}},
		{label: "edit", meaning: "change or fix files", grants: []string{"edit"}},
		{label: "create", meaning: "make new files", grants: writeTools},
		{label: "run", meaning: "run commands or tests", grants: []string{"bash"}},
		{label: "web", meaning: "use the internet", grants: webTools},
		{label: "clock", meaning: "know the date or time", grants: []string{"current_time"}, rare: true},
		{label: "remember", meaning: "keep facts between chats", grants: []string{"memory_recall", "memory_ingest"}, rare: true},
		{label: "talk", meaning: "only a reply"},
		{label: "no edit", meaning: "all changes to files are forbidden", bans: writeTools},
		{label: "no run", meaning: "commands are forbidden", bans: []string{"bash"}},
		{label: "no web", meaning: "the internet is forbidden", bans: webTools},
	}
)

func needFor(label string) need {
	return needs[slices.IndexFunc(needs, func(n need) bool { return n.label == label })]
}

func offeredNeeds(small bool) []need {
	return slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return n.rare && small })
}

// noChanges matches a ban on all changes, as opposed to one on some, such as "never edit the tests". It backs up the
// model's labels, and can only take tools away. Other languages reach it through the model's English.
var noChanges = regexp.MustCompile(`(?im)(?:\b(?:do not|not|never|without)|\b\w+n['’]t) (?:edit|chang|modif|alter|touch|writ|fix)\w*` +
	`(?: anything| any file| (?:any )?files)?(?:[.,;!](?:\s|$)|\s*$)`)

// equip gives a draft the tools that the parts of a job call for, and takes those that they forbid. A ban always wins,
// since a wrong tool is worse than a missing one. Tools that the parts do not mention stay as they are. Those of
// doubted parts are listed as withheld, for the user to decide.
func (d Draft) equip(words string, parts, doubted []part) Draft {
	granted, banned := reasons{}, reasons{}
	for _, p := range parts {
		n := needFor(p.Takes)
		granted.give("For "+quote(p.Part)+".", n.grants...)
		banned.give("Ruled out by "+quote(p.Part)+".", n.bans...)
		words += "\n" + p.Part
	}
	if ban := noChanges.FindString(words); ban != "" {
		banned.give("Ruled out by "+quote(ban)+".", writeTools...)
	}
	// Whoever speaks of changes, even to forbid them, has files in mind.
	if granted["edit"] != "" || banned["edit"] != "" && len(granted)+len(d.Tools) == 0 {
		granted.give("To see the files that it works on.", "read")
	}
	if granted["read"] != "" {
		granted.give("To find files by name.", "glob")
		granted.give("To find the lines that matter.", "grep")
	}
	if granted["bash"] != "" {
		granted["bash"] += " A command can change files too, where the chat's mode allows it."
	}
	for _, had := range d.Tools {
		granted[had.Tool] = had.Reason
	}
	for tool := range banned {
		delete(granted, tool)
	}
	for _, p := range doubted {
		banned.give("The model suggested it, but "+quote(p.Part)+" does not clearly need it.", needFor(p.Takes).grants...)
	}
	for _, had := range d.Withheld {
		banned.give(had.Reason, had.Tool)
	}
	for tool := range granted {
		delete(banned, tool)
	}
	d.Tools, d.Withheld = granted.list(), banned.list()
	return d
}

// reasons holds, for each tool, the first reason that was given.
type reasons map[string]string

func (r reasons) give(reason string, tools ...string) {
	for _, tool := range tools {
		if r[tool] == "" {
			r[tool] = reason
		}
	}
}

func (r reasons) list() []ToolReason {
	list := []ToolReason{}
	for _, tool := range agent.Catalogue {
		if reason, isGiven := r[tool.Name]; isGiven {
			list = append(list, ToolReason{tool.Name, reason})
		}
	}
	return list
}

func quote(text string) string {
	return fmt.Sprintf("“%s”", strings.TrimRight(oneLine(text), ".,;!"))
}
