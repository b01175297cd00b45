package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

const readAgain = "Read it again, then repeat the change."

func requireInside(path workspace.Path) error {
	if !path.Inside {
		return fmt.Errorf("%s is outside the workspace, where nothing can be written. Give a path relative to the workspace, like src/main.py.", path.Name)
	}
	if path.Frozen {
		return fmt.Errorf("The project's settings do not let agents change %s. Leave it to the user.", path.Name)
	}
	return nil
}

// rewriting plans a change to an existing file. The rewrite function gets and returns text with LF endings.
func rewriting(env tool.Env, path workspace.Path, rewrite func(text string) (string, error)) (tool.Plan, error) {
	draft, err := rewritten(env, path, rewrite)
	switch {
	case err == nil:
		return changing(env, path, draft), nil
	case path.Secret:
		// Why a change does not fit tells something of the content, so that waits for approval too.
		return Looking(path, func(context.Context) (tool.Result, error) { return tool.Result{}, err }), nil
	default:
		return tool.Plan{}, err
	}
}

func rewritten(env tool.Env, path workspace.Path, rewrite func(text string) (string, error)) (workspace.Draft, error) {
	raw, err := path.Read(workspace.MaxFileSize)
	if err != nil {
		return workspace.Draft{}, err
	}
	if last, seen := lastSight(env, path.Name); seen && last.version != workspace.Version(raw) {
		return workspace.Draft{}, fmt.Errorf("%s %w. %s", path.Name, workspace.ErrChanged, readAgain)
	}
	text, err := rewrite(workspace.Text(raw))
	if err != nil {
		return workspace.Draft{}, err
	}
	after := workspace.EncodeLike(raw, withEndingsOf(string(workspace.Decode(raw)), text))
	if len(after) > workspace.MaxFileSize {
		return workspace.Draft{}, fmt.Errorf("%s would become too large: the limit is %d MB.", path.Name, workspace.MaxFileSize>>20)
	}
	if bytes.Equal(after, raw) {
		return workspace.Draft{}, fmt.Errorf("Nothing changed: %s already has exactly that text.", path.Name)
	}
	return workspace.Draft{Path: path.Name, Before: raw, After: after}, nil
}

// changing binds the plan to the exact change that its diff shows.
func changing(env tool.Env, path workspace.Path, draft workspace.Draft) tool.Plan {
	change := draft.Change()
	known := sight{version: change.To, whole: workspace.Text(draft.Before) == "" || sightOf(env, path.Name, change.From).whole}
	var plan tool.Plan
	if path.Secret && !change.Created {
		plan = Looking(path, nil)
	}
	kind := policy.Edit
	if path.Protected {
		kind, plan.Reason = policy.ProtectedChange, path.Name+" can grant rights or run later."
	}
	plan.Effects = append(plan.Effects, policy.Effect{Kind: kind, Target: path.Name})
	plan.Diff = change.Diff()
	plan.Run = func(context.Context, func(string)) (tool.Result, error) {
		if err := env.Workspace.Apply(draft); errors.Is(err, workspace.ErrChanged) {
			return tool.Result{}, fmt.Errorf("%w %s", err, readAgain)
		} else if err != nil {
			return tool.Result{}, err
		}
		added, removed := change.Lines()
		verb, summary := "Changed", fmt.Sprintf("+%d −%d", added, removed)
		if change.Created {
			verb = "Created"
		}
		return tool.Result{
			Text:    fmt.Sprintf("%s %s (%s).", verb, path.Name, summary),
			Summary: summary,
			Seen:    map[string]string{path.Name: known.String()},
			Changes: []workspace.Change{change},
		}, nil
	}
	return plan
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// withEndingsOf gives each line of text that is also in original its ending there, and the others that of the
// lines they replace.
func withEndingsOf(original, text string) string {
	if crlf := strings.Count(original, "\r\n"); crlf == 0 || crlf == strings.Count(original, "\n") {
		return withCommonestEnding(original, text)
	}
	var out strings.Builder
	plain, lines, offset := toLF(original), strings.SplitAfter(original, "\n"), 0
	take := func(until int) string {
		count := strings.Count(plain[offset:until], "\n")
		if until == len(plain) {
			count = len(lines)
		}
		taken := strings.Join(lines[:count], "")
		lines, offset = lines[count:], until
		return taken
	}
	for _, edit := range udiff.Lines(plain, text) {
		out.WriteString(take(edit.Start))
		out.WriteString(withCommonestEnding(cmp.Or(take(edit.End), original), edit.New))
	}
	return out.String() + take(len(plain))
}

func withCommonestEnding(sample, text string) string {
	if 2*strings.Count(sample, "\r\n") > strings.Count(sample, "\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
