package cli

import (
	"context"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"drover/backend/engine"
	"drover/backend/view"
)

// advise prints the command that takes the turn further.
func (r *runner) advise(result runResult) {
	switch problem := result.Problem; {
	case len(result.Needs) > 0:
		r.flags.allow = append(r.flags.allow, result.Needs...)
		r.cmd.PrintErrf("There was no terminal to ask for approval. To approve in advance and try again:\n  %s\n", r.retryCommand())
	case problem != nil && result.Status == "failed":
		subagentLacksModel := problem.Code == "model_missing" && problem.Agent != ""
		if subagentLacksModel {
			r.cmd.PrintErrf("To download the model:\n  %s\n", shellLine("drover", "models", "add", problem.Model))
		}
		r.cmd.PrintErrf("Your prompt is kept. To send it again:\n  %s\n", r.retryCommand())
		if subagentLacksModel {
			r.flags.leadModel = true
			r.cmd.PrintErrf("Or, to let %s use the lead's model:\n  %s\n", oneLine(problem.Agent), r.retryCommand())
		}
	}
}

func (r *runner) retryCommand() string {
	words := []string{"drover", "run", "--chat", r.chat, "--retry"}
	if r.flags.agent != "" {
		words = append(words, "--agent", r.flags.agent)
	}
	for _, tool := range r.flags.allow {
		words = append(words, "--allow", tool)
	}
	if r.flags.leadModel {
		words = append(words, "--lead-model")
	}
	return shellLine(words...)
}

// shellLine is a command that is safe to paste, whoever chose its words.
func shellLine(words ...string) string {
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // leaves out a word with a NUL, which no argument can hold
	}
	return strings.Join(words, " ")
}

// adviseOnWorktrees says how to get at the changes that wait in the chat's worktrees.
func (r *runner) adviseOnWorktrees() {
	if r.chat == "" || r.cmd.Context().Err() != nil {
		return
	}
	waiting, _ := waitingRuns(r.cmd.Context(), r.drover, r.chat) // The run's own notice has said that they wait.
	for _, run := range waiting {
		r.cmd.PrintErrf("Changes wait in a worktree. To read, apply or discard them:\n  %s\n  %s\n  %s\n",
			shellLine("drover", "chats", "changes", r.chat, run, "--diff"),
			shellLine("drover", "chats", "apply", r.chat, run),
			shellLine("drover", "chats", "discard", r.chat, run))
	}
}

// offerModel offers the ways around a missing model, and reports whether the message should be sent again.
func (r *runner) offerModel(ctx context.Context, problem *view.Problem, message *engine.UserMessage) (bool, error) {
	if r.keyboard == nil || problem == nil || problem.Code != "model_missing" {
		return false, nil
	}
	question, choices := fmt.Sprintf("  d  download %s\n", oneLine(problem.Model)), "d/n"
	if problem.Agent != "" {
		question, choices = question+fmt.Sprintf("  l  let %s use the lead's model\n", oneLine(problem.Agent)), "d/l/n"
	}
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case line := <-r.keyboard.ask(fmt.Sprintf("%s  n  not now\nWhich? [%s] ", question, choices)):
		switch choice := strings.ToLower(line); {
		case choice == "d":
			_, err := downloadModel(r.cmd, r.drover, problem.Model)
			return err == nil, err
		case choice == "l" && problem.Agent != "":
			message.LeadModel = true
			return true, nil
		default:
			return false, nil
		}
	}
}
