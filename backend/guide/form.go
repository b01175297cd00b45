package guide

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"drover/backend/llm"
	"drover/backend/run"
)

// ErrOffSchema means that a reply did not fit its schema. Some servers do not enforce one on every model.
var ErrOffSchema = errors.New("the model's reply did not fit the form that it was given")

// endless is the error for a form that was still open after so many tokens.
type endless int

func (tokens endless) Error() string {
	return fmt.Sprintf("The model wrote %d tokens without finishing its step. Ask for less at once, or pick another model.", int(tokens))
}

// field is one text of a form. With choices it must be one of them.
type field struct {
	name    string
	choices []string
}

// Caps on a form's reply, in tokens.
const (
	shortForm = 200
	longForm  = 2000
)

// fill has the model complete a form, and checks the result.
func (g Guide) fill(ctx context.Context, messages []llm.Message, maxTokens int, fields ...field) (map[string]string, error) {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, f := range fields {
		property := &jsonschema.Schema{Type: "string"}
		for _, choice := range f.choices {
			property.Enum = append(property.Enum, choice)
		}
		schema.Properties[f.name], schema.Required = property, append(schema.Required, f.name)
	}
	schema.PropertyOrder = schema.Required
	format, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	reply, err := g.Ask(ctx, llm.Request{Messages: messages, Format: format, MaxTokens: maxTokens})
	if err != nil {
		return nil, err
	}
	if reply.CutOff {
		return nil, endless(reply.Usage.OutputTokens)
	}
	var form map[string]string
	if json.Unmarshal([]byte(reply.Content), &form) != nil {
		return nil, ErrOffSchema
	}
	for _, f := range fields {
		if value, given := form[f.name]; !given || f.choices != nil && !slices.Contains(f.choices, value) {
			return nil, ErrOffSchema
		}
	}
	return form, nil
}

// ask poses a question about the task and names the form's keys, since a schema is not shown to the model.
func (g Guide) ask(ctx context.Context, question string, maxTokens int, fields ...field) (map[string]string, error) {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = fmt.Sprintf("%q", f.name)
	}
	question = fmt.Sprintf("%s\n\n%s Reply in JSON with %s.", g.task(), question, strings.Join(keys, " and "))
	return g.fill(ctx, g.Conversation.Guided(question), maxTokens, fields...)
}

func (g Guide) pick(ctx context.Context, messages []llm.Message, name string, choices []string) (string, error) {
	form, err := g.fill(ctx, messages, shortForm, field{name, choices})
	return form[name], err
}

func call(tool string, args map[string]any) run.Call {
	encoded, _ := json.Marshal(args) // strings and numbers always encode
	return run.Call{Tool: tool, Args: encoded}
}

func step(calls ...run.Call) run.Replied { return run.Replied{Calls: calls} }
