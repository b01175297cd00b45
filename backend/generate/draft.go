// Package generate drafts an agent from a description in words.
//
// The model answers twice under a schema: what the job takes, from which the tools follow, and then the agent's texts.
// Nothing here saves a file.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/agent"
)

// Limits in characters. Within them a request fits a window of 8,192 tokens.
const (
	maxWords = 2000
	maxDraft = 8000
)

// Brief says what to draft.
type Brief struct {
	Words   string   `json:"words" doc:"What the agent is for, or with a draft, what to change in it. At most 2,000 characters."`
	Draft   *Draft   `json:"draft,omitempty" doc:"A draft to refine."`
	Model   string   `json:"model,omitempty" doc:"The one that a new chat would use, if empty."`
	Environ []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}

// Draft is an agent that is not saved yet.
type Draft struct {
	Name         string       `json:"name"`
	Description  string       `json:"description"`
	Instructions string       `json:"instructions"`
	Examples     []string     `json:"examples" doc:"Sample requests."`
	Tools        []ToolReason `json:"tools" doc:"All that it may call."`
	Withheld     []ToolReason `json:"withheld" doc:"Tools that the words forbid, or leave in doubt."`
}

// ToolReason is a tool, with why an agent gets it or does not.
type ToolReason struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

// Check says why a brief cannot be worked on, if it cannot.
func (b Brief) Check() error {
	switch length := utf8.RuneCountInString(b.Words); {
	case strings.TrimSpace(b.Words) == "":
		return errors.New("There is nothing to go on. Say in a sentence or two what the agent should do.")
	case length > maxWords:
		return fmt.Errorf("The description has %d characters, and the limit is %d. Shorten it, and add the details to the draft afterwards.", length, maxWords)
	case b.Draft != nil && utf8.RuneCountInString(compact(b.Draft.texts())) > maxDraft:
		return fmt.Errorf("A draft of over %d characters is too long for the model to write again. Edit it yourself.", maxDraft)
	default:
		return nil
	}
}

// ToolNames lists the tools that it may call.
func (d Draft) ToolNames() []string {
	names := []string{}
	for _, granted := range d.Tools {
		names = append(names, granted.Tool)
	}
	return names
}

// Markdown is the draft as an agent file. It always lists its tools, since a file without a list gets the default ones.
func (d Draft) Markdown() string {
	return agent.Keys{
		Name: d.Name, Description: d.Description, Instructions: d.Instructions, Examples: d.Examples, Tools: new(d.ToolNames()),
	}.Markdown()
}

// texts is the part of a draft that the model writes.
type texts struct {
	Name         string   `json:"name,omitempty"`
	Description  string   `json:"description,omitempty"`
	Instructions string   `json:"instructions,omitempty"`
	Examples     []string `json:"requests,omitempty"`
}

func (d Draft) texts() texts { return texts{d.Name, d.Description, d.Instructions, d.Examples} }

// with takes over the texts that are given, and keeps the others.
func (d Draft) with(written texts) Draft {
	d.Name = cmp.Or(agent.Slug(written.Name), d.Name)
	d.Description = cmp.Or(oneLine(written.Description), d.Description)
	d.Instructions = cmp.Or(strings.TrimSpace(written.Instructions), d.Instructions)
	var examples []string
	for _, example := range written.Examples {
		if example = oneLine(example); example != "" && !slices.Contains(examples, example) {
			examples = append(examples, example)
		}
	}
	if examples != nil {
		d.Examples = examples
	}
	return d
}

// check reads the draft as the registry will read its file.
func (d Draft) check() error {
	if d.Name == "" || d.Description == "" || d.Instructions == "" {
		return errors.New("The model left a part of the agent empty. Try again, or pick another model.")
	}
	if _, flaws := (agent.Registry{}).Parse("", d.Markdown()); len(flaws) > 0 {
		return fmt.Errorf("The model's draft is not a valid agent. %s Try again, or pick another model.", flaws[0].Reason)
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
