// Package guide takes a step with a model that cannot be trusted to call tools. Drover works out which moves make
// sense, and the model picks one and fills it in under a schema whose enums hold real agents, paths and lines.
package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
)

// Guide takes the next step of one turn.
type Guide struct {
	Conversation prompt.Conversation
	Specs        []llm.ToolSpec
	// Small marks a model that chooses no better than the request's own wording does, so it is asked only for what
	// the wording leaves open.
	Small bool
	// Served says what is known of the tools that MCP servers offer.
	Served map[string]Served
	// Files lists the workspace.
	Files func(context.Context) ([]string, error)
	// Ask makes one request. With no Format the reply is for the user.
	Ask func(context.Context, llm.Request) (llm.Reply, error)
}

// move is one thing that a step can do.
type move struct {
	name, hint string
	take       func(context.Context) (run.Replied, error)
}

// Next returns the step's text or its call. The caller fills in the rest.
func (g Guide) Next(ctx context.Context) (run.Replied, error) {
	if g.turn().Note(run.WrapUp) != nil {
		return g.answer(ctx)
	}
	if next, isDue, err := g.research(ctx); isDue || err != nil {
		return next, err
	}
	if search, isDue := g.searchInstead(); isDue {
		return search, nil
	}
	if outcome, isFinal := g.servedOutcome(); isFinal {
		return outcome, nil
	}
	if others := g.otherTools(); len(others) > 0 {
		if calls, err := g.callOthers(ctx, others); err != nil || len(calls) > 0 {
			return step(calls...), err
		}
	}
	request, err := g.understand(ctx)
	if err != nil {
		return run.Replied{}, err
	}
	if g.Small {
		return g.follow(ctx, request)
	}
	return g.choose(ctx, append(g.lookups(), g.actions(request)...))
}

// understand parses the request, and asks the model whether it wants a change if its wording does not say.
func (g Guide) understand(ctx context.Context) (intent.Request, error) {
	request := intent.Parse(g.turn().Text)
	if !request.Unclear() || !g.canChange() || len(g.lines()) == 0 {
		return request, nil
	}
	if len(g.calls("edit", "write")) == 0 {
		question := g.task() + "\n\nDoes this message ask a question, or does it order a change to a file?"
		kind, err := g.pick(ctx, g.Conversation.Guided(question), "message", []string{"question", "order"})
		if err != nil || kind == "question" {
			return request, err
		}
	}
	return intent.Request{{Text: g.turn().Text, Kind: intent.Replace}}, nil
}

// follow takes the request's clauses in order: one step of edits for each change, and one command for each command.
func (g Guide) follow(ctx context.Context, request intent.Request) (run.Replied, error) {
	const spareAttempts = 1
	clause, isLeft := g.firstUndone(request)
	failed := g.failedEdits()
	switch {
	case isLeft && g.turn().Note(run.Steering) != nil:
		return g.report("I stopped at your message. Send what is still to do as a new request."), nil
	case isLeft && clause.Kind == intent.Command:
		return g.runCommand(ctx, clause.Text)
	case isLeft && (len(failed) > spareAttempts || refused(failed)):
		return g.report(failed[len(failed)-1].Result.Text), nil
	case isLeft:
		return g.change(ctx, clause)
	case len(g.calls("edit", "write", "bash")) > 0 && !g.asksMore(request):
		return g.report(""), nil
	case g.onlyFailedReads() != "":
		return run.Replied{Text: g.onlyFailedReads()}, nil
	default:
		return g.answer(ctx)
	}
}

func (g Guide) firstUndone(request intent.Request) (intent.Clause, bool) {
	made, ran := g.changesMade(), len(g.calls("bash"))
	for _, clause := range request {
		if clause.Kind.Changes() {
			made--
		} else if clause.Kind == intent.Command {
			ran--
		}
		if made < 0 || ran < 0 {
			return clause, true
		}
	}
	return intent.Clause{}, false
}

// asksMore reports whether a question follows the request's last order.
func (g Guide) asksMore(request intent.Request) bool {
	return request[len(request)-1].Kind == intent.Question || g.turn().Note(run.Steering) != nil
}

// changesMade counts the steps whose edits all succeeded.
func (g Guide) changesMade() int {
	made := 0
	for _, taken := range g.turn().Steps {
		if len(taken.Calls) > 0 && !slices.ContainsFunc(taken.Calls, func(c *run.CallState) bool { return len(c.Result.Changes) == 0 || c.Tool == "bash" }) {
			made++
		}
	}
	return made
}

func (g Guide) failedEdits() []*run.CallState {
	return slices.DeleteFunc(g.calls("edit", "write"), (*run.CallState).Succeeded)
}

// refused reports whether the last of the calls was denied with no reason that a second try could heed.
func refused(calls []*run.CallState) bool {
	return len(calls) > 0 && calls[len(calls)-1].Result.Outcome == run.CallDenied && calls[len(calls)-1].Objection == ""
}

// onlyFailedReads is the reason why nothing could be read, if that is so. A model asked anyway would invent the file.
func (g Guide) onlyFailedReads() string {
	var reasons []string
	for _, call := range g.turn().Calls() {
		if call.Tool == "skill" {
			continue
		}
		if call.Tool != "read" && call.Tool != "lsp" || call.Succeeded() {
			return ""
		}
		reasons = append(reasons, call.Result.Text)
	}
	return prompt.Paragraphs(reasons...)
}

func (g Guide) choose(ctx context.Context, moves []move) (run.Replied, error) {
	moves = append([]move{{"answer", "reply to the user, if you know enough or the work is done", g.answer}}, moves...)
	if len(moves) == 1 {
		return g.answer(ctx)
	}
	names, menu := make([]string, len(moves)), make([]string, len(moves))
	for i, m := range moves {
		names[i], menu[i] = m.name, fmt.Sprintf("- %s: %s", m.name, m.hint)
	}
	question := g.task() + "\n\nChoose your next action:\n" + strings.Join(menu, "\n")
	name, err := g.pick(ctx, g.Conversation.Guided(question), "action", names)
	if err != nil {
		return run.Replied{}, err
	}
	return moves[slices.Index(names, name)].take(ctx)
}

func (g Guide) answer(ctx context.Context) (run.Replied, error) {
	const smallModelLimit = 600 // tokens: past this, a small model is repeating itself
	question := g.turn().Text
	if last := g.turn().LastStep().Note; last != nil && last.Kind == run.Steering {
		question += "\n" + last.ForUser
	}
	if g.Small && len(g.turn().Calls()) > 0 && !intent.WantsDetail(question) {
		question += "\n\nBe brief." // left to itself, it pads a report with what it invents
	}
	request := llm.Request{Messages: g.Conversation.Guided(question)}
	if g.Small {
		request.MaxTokens = smallModelLimit
	}
	reply, err := g.Ask(ctx, request)
	answer := run.Replied{Text: strings.TrimSpace(reply.Content), Thinking: reply.Thinking}
	if answer.Text != "" {
		answer.Text = prompt.Paragraphs(answer.Text, g.sources())
	}
	if reply.CutOff {
		answer.Shortfall = run.CutOff()
	}
	return answer, err
}

func (g Guide) turn() *run.Turn { return g.Conversation.Turn() }

func (g Guide) task() string { return "Request: " + g.turn().Text }

func (g Guide) has(tool string) bool {
	return slices.ContainsFunc(g.Specs, func(spec llm.ToolSpec) bool { return spec.Name == tool })
}

func (g Guide) canChange() bool { return route.CanEdit(g.turn().Tools) }

// calls lists the turn's calls to the given tools, apart from its grounding.
func (g Guide) calls(tools ...string) []*run.CallState {
	return slices.DeleteFunc(g.turn().Calls(), func(c *run.CallState) bool {
		return c.Origin == run.ByGrounding || !slices.Contains(tools, c.Tool)
	})
}
