package engine

import (
	"context"
	"encoding/json"
	"strings"

	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
)

// conform makes an answer fit the agent's output schema. One that does not is written again under the schema, and if
// that does not fit either, the report is marked partial.
func (r *runner) conform(ctx context.Context, step run.Replied) (run.Replied, error) {
	text := strings.Trim(strings.TrimPrefix(step.Text, "```json"), "`\n ")
	misfit := r.misfit(text)
	if misfit != nil {
		messages := append(r.conversation().Messages(),
			llm.Message{Role: llm.Assistant, Content: step.Text},
			llm.Message{Role: llm.User, Content: "Give that report as JSON that fits the schema, and nothing else."})
		reply, err := r.ask(ctx, llm.Request{Messages: messages, Format: r.output.JSON})
		if err != nil {
			return step, err
		}
		text = strings.TrimSpace(reply.Content)
		misfit = r.misfit(text)
	}
	if misfit != nil {
		step.Shortfall = &run.Shortfall{Status: run.Partial, Reason: "The report does not fit the agent's output schema: " + prompt.Headline(misfit.Error(), 200)}
		return step, nil
	}
	step.Text = text
	return step, nil
}

func (r *runner) misfit(text string) error {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	return r.output.Validate(value)
}
