package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	words, offered := strings.TrimSpace(brief.Words), offeredNeeds(a.small)
	messages, question := lessons(offered), newJob+words
	if brief.Draft != nil {
		messages, question = wishLessons(messages), changedJob+words
	}
	var planned plan
	choosing := llm.Request{Messages: asking(messages, question), MaxTokens: planTokens, Sampling: llm.Sampling{Temperature: new(0.0)}}
	if err := a.fill(ctx, "Choosing its tools", choosing, planForm(offered), &planned, func(string) {}); err != nil {
		return Draft{}, err
	}
	parts, doubted := planned.Parts, []part(nil)
	if a.small {
		parts, doubted = doubt(parts)
	}
	draft := brief.start().equip(words, parts, doubted)
	a.show(draft)

	messages = exchange(messages, question, planned)
	if brief.Draft != nil {
		return a.refine(ctx, messages, brief, draft)
	}
	question = writeIt(planned.Parts...)
	apply := func(written texts) Draft {
		// A small model drops rules and invents others, so its instructions open with the user's own words.
		if instructions := strings.TrimSpace(written.Instructions); a.small && instructions != "" {
			written.Instructions = "Your job: " + words + "\n\n" + instructions
		}
		return draft.with(written)
	}
	if !a.small {
		question += writeItWell + itsTools(draft)
	}
	return a.compose(ctx, asking(messages, question), textsTokens, apply, "name", "description", "instructions", "requests")
}

// refine changes the texts of a draft whose tools are already as wished.
func (a author) refine(ctx context.Context, messages []llm.Message, brief Brief, draft Draft) (refined Draft, err error) {
	if a.small {
		// Asked to write a text again, a small model copies it. So it only words the wish as one more rule.
		adding := func(rule texts) Draft {
			return draft.with(texts{Instructions: draft.Instructions + "\n" + oneLine(rule.Instructions)})
		}
		refined, err = a.compose(ctx, asking(ruleLessons(messages), wordIt+brief.Words), planTokens, adding, "instructions")
	} else {
		question := "The agent is: " + compact(draft.texts()) + itsTools(draft) + rewriteIt + brief.Words
		refined, err = a.compose(ctx, asking(messages, question), textsTokens+len(draft.Instructions)/3, draft.with, "instructions")
	}
	if err == nil && refined.Markdown() == brief.Draft.Markdown() {
		return Draft{}, errors.New("The model changed nothing. Say it in other words, or edit the draft yourself.")
	}
	return refined, err
}

// compose has the model write texts, and shows the draft that apply makes of them as they arrive.
func (a author) compose(ctx context.Context, messages []llm.Message, maxTokens int, apply func(texts) Draft, required ...string) (Draft, error) {
	// A little chance lets another try come out differently.
	request := llm.Request{Messages: messages, MaxTokens: maxTokens, Sampling: llm.Sampling{Temperature: new(0.3)}}
	var written texts
	err := a.fill(ctx, "Writing", request, textsForm(required...), &written, func(unfinished string) {
		if sofar, isReadable := glimpse(unfinished); isReadable {
			a.show(apply(sofar))
		}
	})
	if err != nil {
		return Draft{}, err
	}
	draft := apply(written)
	return draft, draft.check()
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
