package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

func changeCommands() []*cobra.Command {
	var choice engine.Choice
	choosing := func(command *cobra.Command, all string) *cobra.Command {
		command.Flags().BoolVar(&choice.Preview, "dry-run", false, "only say what would happen")
		command.Flags().BoolVar(&choice.All, "all", false, all)
		command.Flags().StringArrayVar(&choice.Files, "file", nil, "take only this `file`; can be repeated")
		return withJSON(command)
	}
	command := func(use, short string, run func(*cobra.Command, *client.Client, string, string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.RangeArgs(1, 2),
			RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
				return run(cmd, drover, args[0], strings.Join(args[1:], ""))
			})}
	}
	changes := withJSON(command("changes CHAT [TURN|RUN]", "List the files that a chat changed", listChanges))
	changes.Flags().Bool("diff", false, "print the diffs too")
	return []*cobra.Command{
		changes,
		choosing(command("undo CHAT [TURN|RUN]", "Undo the changes of a turn or a subagent, by default of the last turn",
			func(cmd *cobra.Command, drover *client.Client, chat, which string) error {
				return undoChanges(cmd, drover, chat, which, choice)
			}), "also undo changes that may be someone else's"),
		choosing(command("apply CHAT [RUN]", "Merge a subagent's worktree into your folder",
			func(cmd *cobra.Command, drover *client.Client, chat, run string) error {
				return applyWorktree(cmd, drover, chat, run, choice)
			}), "take all that can be taken, and mark conflicts in the files"),
		command("discard CHAT [RUN]", "Delete a subagent's worktree with its changes", discardWorktree),
	}
}

// scopeOf tells a run's id from a turn's.
func scopeOf(ctx context.Context, drover *client.Client, chat, which string) (engine.Scope, error) {
	update, err := drover.Chat(ctx, chat)
	if slices.Contains(update.RunIDs, which) || update.Changes.Runs[which] != "" {
		return engine.Scope{Run: which}, err
	}
	return engine.Scope{Turn: which}, err
}

func listChanges(cmd *cobra.Command, drover *client.Client, chat, which string) error {
	scope, err := scopeOf(cmd.Context(), drover, chat, which)
	if err != nil {
		return err
	}
	diffs, _ := cmd.Flags().GetBool("diff")
	query := url.Values{"turn": {scope.Turn}, "run": {scope.Run}, "diffs": {fmt.Sprint(diffs)}}
	turns, err := client.Get[[]view.TurnChanges](cmd.Context(), drover, chatURL(chat)+"/changes?"+query.Encode())
	switch {
	case err != nil:
		return err
	case wantsJSON(cmd):
		return printJSON(cmd, turns)
	case len(turns) == 0:
		cmd.PrintErrln("No file was changed.")
	}
	say := func(format string, args ...any) {
		fmt.Fprint(cmd.OutOrStdout(), spelledOut(fmt.Sprintf(format, args...)))
	}
	for _, turn := range turns {
		say("%s  %s\n", cmp.Or(turn.Turn, "-"), turn.Title)
		for _, run := range turn.Runs {
			say("  %s  %s\n", run.Run, strings.TrimSpace(fmt.Sprintf("%s: %s %s", run.Agent, stateWords[run.State], cmp.Or(run.Problem, run.Worktree))))
			for _, file := range run.Files {
				say("    %s\n%s", fileLine(file, run.State), file.Diff)
			}
			for _, call := range run.Uncovered {
				say("    %s\n", uncoveredLine(call))
			}
		}
	}
	return nil
}

var stateWords = map[string]string{
	view.Changed: "changed", view.Undone: "undone", view.Applied: "applied", view.Discarded: "discarded", view.Waiting: "waits to be applied, in",
}

func fileLine(file view.FileChange, state string) string {
	if state == view.Discarded {
		return file.Path
	}
	if file.Undone && state != view.Undone {
		file.Note = "Undone."
	}
	return strings.TrimSpace(fmt.Sprintf("%-7s  %s  +%d −%d  %s", file.Kind, file.Path, file.Added, file.Removed, file.Note))
}

func uncoveredLine(call view.Uncovered) string { return shorten(call.Call, 60) + ": " + call.Reason }

func undoChanges(cmd *cobra.Command, drover *client.Client, chat, which string, choice engine.Choice) error {
	scope, err := scopeOf(cmd.Context(), drover, chat, which)
	if err != nil {
		return err
	}
	var outcome view.Outcome
	if err := drover.Call(cmd.Context(), http.MethodPost, chatURL(chat)+"/changes/undo", api.UndoRequest{Scope: scope, Choice: choice}, &outcome); err != nil {
		return err
	}
	return printOutcome(cmd, outcome, choice, "To undo those too, add --all.")
}

func applyWorktree(cmd *cobra.Command, drover *client.Client, chat, run string, choice engine.Choice) error {
	path, err := worktreeURL(cmd.Context(), drover, chat, run)
	if err != nil {
		return err
	}
	var outcome view.Outcome
	if err := drover.Call(cmd.Context(), http.MethodPost, path+"/apply", choice, &outcome); err != nil {
		return err
	}
	return printOutcome(cmd, outcome, choice, "What was not applied stays in the worktree. Add --all to take all that can be taken, or pick with --file.")
}

func discardWorktree(cmd *cobra.Command, drover *client.Client, chat, run string) error {
	path, err := worktreeURL(cmd.Context(), drover, chat, run)
	if err == nil {
		err = drover.Call(cmd.Context(), http.MethodDelete, path, nil, nil)
	}
	if err == nil {
		cmd.PrintErrln("Discarded the worktree.")
	}
	return err
}

// worktreeURL needs no run where the chat has just one worktree.
func worktreeURL(ctx context.Context, drover *client.Client, chat, run string) (string, error) {
	if run == "" {
		switch waiting, err := waitingRuns(ctx, drover, chat); {
		case err != nil:
			return "", err
		case len(waiting) == 0:
			return "", errors.New("This chat has no worktree that waits to be applied or discarded.")
		case len(waiting) > 1:
			return "", usagef("This chat has several worktrees. Name one of them: %s.", strings.Join(waiting, ", "))
		default:
			run = waiting[0]
		}
	}
	return chatURL(chat) + "/runs/" + url.PathEscape(run) + "/worktree", nil
}

func waitingRuns(ctx context.Context, drover *client.Client, chat string) ([]string, error) {
	update, err := drover.Chat(ctx, chat)
	states := update.Changes.Runs
	return slices.DeleteFunc(slices.Sorted(maps.Keys(states)), func(run string) bool { return states[run] != view.Waiting }), err
}

// printOutcome exits with exitPartial if anything that was asked for is left, or in a preview would be.
func printOutcome(cmd *cobra.Command, outcome view.Outcome, choice engine.Choice, advice string) error {
	isLeft, hasRemedy := len(outcome.Uncovered) > 0, false
	err := printList(cmd, outcome.Files, []string{"FILE", "ACTION", "RESULT", "NOTE"}, func(file view.FileOutcome) []string {
		if !choice.Preview && file.Verdict != view.Done {
			file.Action, file.Verdict = "none", "left"
		}
		return []string{file.Path, file.Action, file.Verdict, file.Reason}
	})
	for _, file := range outcome.Files {
		if wanted := len(choice.Files) == 0 || slices.Contains(choice.Files, file.Path); wanted && file.Verdict != view.Done {
			isLeft = isLeft || !choice.Preview || file.Verdict != view.Ready
			hasRemedy = hasRemedy || !choice.Preview && file.Verdict != view.Refused
		}
	}
	for _, call := range outcome.Uncovered {
		cmd.PrintErrln(uncoveredLine(call))
	}
	if hasRemedy {
		cmd.PrintErrln(advice)
	}
	if err == nil && isLeft {
		return exitPartial
	}
	return err
}
