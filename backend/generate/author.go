package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"drover/backend/llm"
)

// Caps on a reply, in tokens.
const (
	planTokens  = 500
	textsTokens = 1200
)

// author writes one draft.
type author struct {
	// ask makes a request, and tells the user of the step that it belongs to.
	ask func(ctx context.Context, step string, request llm.Request, stream func(llm.Delta)) (llm.Reply, error)
	// show receives the draft each time that there is more of it.
	show  func(Draft)
	small bool
}

// start is the draft before the model has written anything.
func (b Brief) start() Draft {
	return *cmp.Or(b.Draft, &Draft{Examples: []string{}, Tools: []ToolReason{}, Withheld: []ToolReason{}})
}

func (a author) write(ctx context.Context, brief Brief) (Draft, error) {
	words, before, offered := strings.TrimSpace(brief.Words), brief.start(), needsFor(a.small)
	messages, question := lessons(offered), newJob+words
	if brief.Draft != nil {
		messages, question = wishLessons(messages), changedJob+words
	}
	var planned plan
	choosing := llm.Request{Messages: asking(messages, question), MaxTokens: planTokens, Sampling: llm.Sampling{Temperature: new(0.0)}}
	if err := a.fill(ctx, "Choosing its tools", choosing, planForm(offered), &planned, func(string) {}); err != nil {
		return Draft{}, err
	}
	parts := planned.Parts
	if a.small {
		parts = doubt(parts)
	}
	draft := before.equip(words, parts)
	a.show(draft)

	messages = exchange(messages, question, planned)
	newTools := !slices.Equal(draft.ToolNames(), before.ToolNames())
	question, form := a.textsQuestion(brief, draft, newTools)
	// A little chance lets another try come out differently.
	writing := llm.Request{Messages: asking(messages, question), MaxTokens: textsTokens, Sampling: llm.Sampling{Temperature: new(0.3)}}
	if brief.Draft != nil {
		writing.MaxTokens += len(before.Instructions) / 3
	}
	var written texts
	err := a.fill(ctx, "Writing", writing, form, &written, func(unfinished string) {
		if sofar, isReadable := glimpse(unfinished); isReadable {
			a.show(draft.with(sofar))
		}
	})
	if err != nil {
		return Draft{}, err
	}
	draft = draft.with(written)
	if brief.Draft != nil && draft.Markdown() == before.Markdown() {
		return Draft{}, errors.New("The model changed nothing. Say it in other words, or edit the draft yourself.")
	}
	return draft, draft.check()
}

func (a author) textsQuestion(brief Brief, draft Draft, newTools bool) (string, *jsonschema.Schema) {
	question, required := writeIt, []string{"name", "description", "instructions", "requests"}
	if !a.small {
		question += writeItWell
	}
	if brief.Draft != nil {
		question, required = "The agent is: "+compact(draft.texts())+rewriteIt+brief.Words, []string{"instructions"}
		if newTools {
			required = []string{"description", "instructions"} // other tools make it an agent for other work
		}
	}
	if !a.small {
		question += "\nIts tools: " + cmp.Or(strings.Join(draft.ToolNames(), ", "), "none")
	}
	return question, textsForm(required...)
}

// fill has the model complete a form, and passes arriving all of the reply so far.
func (a author) fill(ctx context.Context, step string, request llm.Request, form *jsonschema.Schema, into any, arriving func(string)) (err error) {
	request.Effort = llm.EffortOff
	if request.Format, err = json.Marshal(form); err != nil {
		return err
	}
	var sofar strings.Builder
	reply, err := a.ask(ctx, step, request, func(delta llm.Delta) {
		sofar.WriteString(delta.Content)
		arriving(sofar.String())
	})
	switch {
	case errors.Is(err, llm.ErrOverflow):
		return errors.New("The words do not fit the model's context window. Shorten them, or raise the window in the settings.")
	case err != nil:
		return err
	case reply.CutOff:
		return fmt.Errorf("The model wrote %d tokens without finishing. Try again with fewer words, or pick another model.", reply.Usage.OutputTokens)
	default:
		return read(reply.Content, form, into)
	}
}
