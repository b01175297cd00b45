package tool

import (
	"context"
	"encoding/json"
	"sync"

	"drover/backend/llm"
)

// defaultOutputLimit applies where Env sets none.
const defaultOutputLimit = 16 << 10

// Definition declares a tool once, as a function of its arguments. See Arguments for the tags that T may carry.
type Definition[T any] struct {
	Name, Description string
	// Example is the valid call that is shown after an invalid one.
	Example T
	// Strict is for tools where ignoring an invented parameter, such as "append", could do harm.
	Strict  bool
	Subject func(args T) string
	Plan    func(ctx context.Context, env Env, args T) (Plan, error)
}

// New makes a Tool of a definition.
func New[T any](definition Definition[T]) Tool {
	arguments := NewArguments(definition.Name, definition.Example)
	arguments.strict = definition.Strict
	return typed[T]{definition, arguments, sync.OnceValue(arguments.Schema)}
}

type typed[T any] struct {
	definition Definition[T]
	arguments  *Arguments[T]
	// schema is encoded once, since a step asks for every tool's spec many times.
	schema func() json.RawMessage
}

func (t typed[T]) Spec() llm.ToolSpec {
	return llm.ToolSpec{Name: t.definition.Name, Description: t.definition.Description, Parameters: t.schema()}
}

func (t typed[T]) Subject(args json.RawMessage) string {
	return t.definition.Subject(t.arguments.Peek(args))
}

func (t typed[T]) Plan(ctx context.Context, env Env, args json.RawMessage) (Plan, error) {
	decoded, err := t.arguments.Decode(args)
	if err != nil {
		return Plan{}, err
	}
	if env.OutputLimit <= 0 {
		env.OutputLimit = defaultOutputLimit
	}
	plan, err := t.definition.Plan(ctx, env, decoded)
	if err != nil {
		return Plan{}, err
	}
	return bounded(plan, env.OutputLimit), nil
}

// bounded makes sure of OutputLimit, however small, and lets Run be called with no output function.
func bounded(plan Plan, limit int) Plan {
	run := plan.Run
	plan.Run = func(ctx context.Context, output func(string)) (Result, error) {
		if output == nil {
			output = func(string) {}
		}
		result, err := run(ctx, output)
		result.Text = Clip(result.Text, limit)
		if result.Rerun != nil {
			result.Rerun = new(bounded(*result.Rerun, limit))
		}
		return result, err
	}
	return plan
}
