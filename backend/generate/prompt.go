package generate

import (
	"cmp"
	"encoding/json"
	"strings"

	"drover/backend/llm"
)

// The questions. Each request extends the one before, and all begin with the same lessons, so a server reads those once.
const (
	newJob     = "Job: "
	changedJob = "A wish for the agent: "
	wordIt     = "Tell the agent in one sentence: "
	// writeItWell is for a model that can follow more than the lessons show.
	writeItWell = "\nUse the language of the job as it was first given. The description is one or two sentences that tell another agent when to hand it work. " +
		"The instructions address the agent, keep every rule of the job, and give its steps, its limits and the form of its report, " +
		"in up to 250 words. The requests are three that a user might type."
	rewriteIt = "\nReply with its instructions as they are with the wish, and any other field that must change. Keep all else. The wish: "
)

func writeIt(parts ...part) string {
	var job []string
	for _, p := range parts {
		job = append(job, p.Part)
	}
	return "Write the agent that will " + strings.Join(job, ", ")
}

func itsTools(draft Draft) string {
	return "\nIts tools: " + cmp.Or(strings.Join(draft.ToolNames(), ", "), "none")
}

// lessons teach the two forms by example, which is all that a small model learns from.
func lessons(offered []need) []llm.Message {
	system := []string{"You set up an AI agent. Split its job into parts. Say each part in English, and what it takes:"}
	for _, n := range offered {
		system = append(system, n.label+": "+n.meaning)
	}
	messages := []llm.Message{{Role: llm.System, Content: strings.Join(system, "\n") + "\nAdd no part that the job does not state."}}
	teach := func(job string, parts ...part) { messages = exchange(messages, newJob+job, plan{parts}) }
	// A small model copies sentences of the written lesson, so that one neither orders nor forbids a change.
	first := part{"list the colors that the CSS uses", "read"}
	teach("Lists the colors that our CSS uses", first)
	messages = exchange(messages, writeIt(first), texts{
		Name:         "color-lister",
		Description:  "List the colors that CSS uses.",
		Instructions: "You list the colors that the CSS uses. Look at variables and gradients too. End with a short summary.",
		Examples:     []string{"Which blues do we use?", "List the header's colors"},
	})
	teach("Inspect the schema and recommend indexes. Do not apply them.",
		part{"inspect the schema and recommend indexes", "read"}, part{"do not apply them", "no edit"})
	teach("Busca enlaces rotos y arréglalos sin alterar el diseño.", part{"find broken links and fix them, keeping the design", "edit"})
	teach("Invente des blagues sur les chats", part{"write jokes about cats", "talk"})
	teach("Starte make, aber verändere keine Dateien.", part{"start make", "run"}, part{"change no files", "no edit"})
	teach("Look up a standard online, save notes on it, and run the spell checker",
		part{"look up a standard online", "web"}, part{"save notes", "create"}, part{"run the spell checker", "run"})
	teach("Shows where the app removes old accounts", part{"show where the app removes old accounts", "read"})
	return messages
}

// wishLessons show that most wishes concern the agent's texts, and call for no tool.
func wishLessons(messages []llm.Message) []llm.Message {
	messages = exchange(messages, changedJob+"Let it correct the mistakes too", plan{[]part{{"correct the mistakes", "edit"}}})
	messages = exchange(messages, changedJob+"It should just point them out", plan{[]part{{"just point them out", "no edit"}}})
	return exchange(messages, changedJob+"Rewrite the instructions to be stricter", plan{[]part{{"be stricter", "talk"}}})
}

func ruleLessons(messages []llm.Message) []llm.Message {
	messages = exchange(messages, wordIt+"it should rank them", texts{Instructions: "Rank what you find."})
	return exchange(messages, wordIt+"less formal", texts{Instructions: "Write informally."})
}

func exchange(messages []llm.Message, question string, answer any) []llm.Message {
	return append(asking(messages, question), llm.Message{Role: llm.Assistant, Content: compact(answer)})
}

func asking(messages []llm.Message, question string) []llm.Message {
	return append(messages[:len(messages):len(messages)], llm.Message{Role: llm.User, Content: question})
}

// compact is JSON as a model writes it.
func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return strings.TrimSpace(text.String())
}
