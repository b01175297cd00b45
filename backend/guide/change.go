package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/run"
)

// actions are the moves with effects. Each is offered only when the request asks for its kind.
func (g Guide) actions(request intent.Request) []move {
	var moves []move
	offer := func(name, hint string, kind intent.Kind) {
		moves = append(moves, move{name, hint, func(ctx context.Context) (run.Replied, error) {
			return g.editLines(ctx, intent.Clause{Text: g.turn().Text, Kind: kind})
		}})
	}
	if request.Changes() && g.has("edit") && len(g.lines()) > 0 {
		offer("replace", "replace lines that you have read", intent.Replace)
		offer("insert", "add lines after one that you have read", intent.Insert)
	}
	if request.Changes() && g.has("write") {
		moves = append(moves, move{"create", "create a new file", func(ctx context.Context) (run.Replied, error) { return g.create(ctx, nil) }})
	}
	if (request.Changes() || request.Has(intent.Command)) && g.has("bash") {
		moves = append(moves, move{"run", "run a shell command", func(ctx context.Context) (run.Replied, error) { return g.runCommand(ctx, "") }})
	}
	return moves
}

func (g Guide) change(ctx context.Context, clause intent.Clause) (run.Replied, error) {
	isAboutFiles := len(g.turn().Calls()) > 0 || len(intent.Paths(g.turn().Text)) > 0 || clause.Kind == intent.Create
	switch spelled := intent.SubstitutionIn(clause.Text); {
	case !isAboutFiles: // as in "convert 5 miles to km"
		return g.answer(ctx)
	case !g.canChange():
		return forbidden("Nothing was changed: this run has no tool that edits files."), nil
	case g.emptyTarget() != "":
		return g.create(ctx, []intent.Path{{Name: g.emptyTarget()}})
	case clause.Kind == intent.Create:
		return g.createOrAdd(ctx, clause)
	case spelled.Everywhere && spelled.Old != "" && g.has("grep"):
		return g.substituteEverywhere(spelled, clause), nil
	default:
		return g.editLines(ctx, clause)
	}
}

func forbidden(what string) run.Replied {
	return run.Replied{
		Text:      what + " That depends on the chat's mode and on the agent's tools.",
		Shortfall: &run.Shortfall{Status: run.Denied, Reason: "It lacks a tool that the request needs."},
	}
}

// createOrAdd writes a new file, or adds to the existing one that the clause says to write into.
func (g Guide) createOrAdd(ctx context.Context, clause intent.Clause) (run.Replied, error) {
	destinations := intent.Destinations(clause.Text)
	fresh := slices.DeleteFunc(slices.Clone(destinations), func(p intent.Path) bool { return len(g.lines().in([]intent.Path{p})) > 0 })
	switch {
	case len(destinations) == 0 || len(fresh) > 0:
		return g.create(ctx, fresh)
	case intent.WritesInto(clause.Text, destinations[0]):
		return g.editLines(ctx, intent.Clause{Text: clause.Text, Kind: intent.Insert})
	default:
		return g.report(destinations[0].Name + " exists already. Say what to change in it."), nil
	}
}

func (g Guide) editLines(ctx context.Context, clause intent.Clause) (run.Replied, error) {
	if stale := g.staleFile(); stale != nil {
		return step(run.Call{Tool: "read", Args: stale.Args}), nil
	}
	targets := g.targets(clause)
	switch {
	case len(targets) == 0:
		return g.report(cmp.Or(g.missingFiles(), "I could not tell which line to change. Name the file, and something on that line.")), nil
	case clause.Kind == intent.Delete:
		return g.remove(ctx, clause, targets)
	case clause.Kind == intent.Replace:
		return g.replace(ctx, clause, targets)
	default:
		return g.insert(ctx, clause, targets)
	}
}

func (g Guide) create(ctx context.Context, named []intent.Path) (run.Replied, error) {
	path := field{name: "path"}
	for _, p := range named {
		path.choices = append(path.choices, p.Name)
	}
	form, err := g.ask(ctx, "Give the new file's path and its whole content.", longForm, path, field{name: "content"})
	if err != nil {
		return run.Replied{}, err
	}
	if len(g.lines().in([]intent.Path{{Name: form["path"]}})) > 0 {
		return g.report(form["path"] + " exists already. Name the new file."), nil
	}
	return step(call("write", map[string]any{"path": form["path"], "content": strings.TrimRight(form["content"], "\n") + "\n"})), nil
}

func (g Guide) replace(ctx context.Context, clause intent.Clause, targets lines) (run.Replied, error) {
	if !g.Small {
		return g.replaceRange(ctx, targets)
	}
	if edit, isSpelled := substitute(intent.SubstitutionIn(clause.Text), targets); isSpelled && len(g.failedEdits()) == 0 {
		return step(edit), nil
	}
	form, err := g.ask(ctx, g.now(clause)+"Give the one line that must change, and that line as it should be.", longForm,
		field{"old_line", targets.choices()}, field{name: "new_line"})
	if err != nil {
		return run.Replied{}, err
	}
	old := targets.find(form["old_line"])
	return step(old.edit(old.text, old.retyped(old.keepingName(form["new_line"], g.turn().Text)))), nil
}

func (g Guide) replaceRange(ctx context.Context, targets lines) (run.Replied, error) {
	form, err := g.ask(ctx, "Give the first and the last of the lines that must change, and the text to put in their place.", longForm,
		field{"first_line", targets.choices()}, field{"last_line", targets.choices()}, field{name: "new_text"})
	if err != nil {
		return run.Replied{}, err
	}
	first := targets.find(form["first_line"])
	return step(first.edit(g.lines().span(first, form["last_line"]), first.indented(form["new_text"]))), nil
}

func (g Guide) insert(ctx context.Context, clause intent.Clause, targets lines) (run.Replied, error) {
	form, err := g.ask(ctx, g.now(clause)+"Give the existing line that the addition goes after, and the new line, in the same style.", longForm,
		field{"after_line", targets.choices()}, field{name: "new_line"})
	if err != nil {
		return run.Replied{}, err
	}
	anchor := targets.find(form["after_line"])
	return step(anchor.edit(anchor.text, anchor.text+"\n"+g.lines().deeperOfNext(anchor).indented(form["new_line"]))), nil
}

func (g Guide) remove(ctx context.Context, clause intent.Clause, targets lines) (run.Replied, error) {
	form, err := g.ask(ctx, g.now(clause)+"Give the first line of what must go.", shortForm, field{"line", targets.choices()})
	if err != nil {
		return run.Replied{}, err
	}
	first := targets.find(form["line"])
	block, isWhole := g.lines().block(first)
	if !isWhole {
		const page = 300
		return step(call("read", map[string]any{"path": first.path, "offset": block[len(block)-1].number + 1, "limit": page})), nil
	}
	start := g.lines().withLeadIn(first)
	return step(start.edit(strings.Join(g.lines().from(start).texts()[:first.number-start.number+len(block)], "\n")+"\n", "")), nil
}

// now singles out one change of several.
func (g Guide) now(clause intent.Clause) string {
	changes := slices.DeleteFunc(intent.Parse(g.turn().Text), func(c intent.Clause) bool { return !c.Kind.Changes() })
	if len(changes) < 2 || !g.Small {
		return ""
	}
	return fmt.Sprintf("Do only this part now: %s. ", clause.Text)
}

// report is worded from the log, which is quicker than a model and cannot be wrong. A reason says why the work
// stopped short.
func (g Guide) report(reason string) run.Replied {
	var parts []string
	for _, made := range g.calls("edit", "write", "bash") {
		if made.Succeeded() || made.Tool == "bash" {
			parts = append(parts, prompt.Finding(made))
		}
	}
	report := run.Replied{Text: prompt.Paragraphs(append(parts, reason)...)}
	if failed := g.failedEdits(); reason != "" && (len(failed) == 0 || failed[len(failed)-1].Result.Outcome != run.CallDenied) {
		report.Shortfall = &run.Shortfall{Status: run.Partial, Reason: "Not all of the change was made."}
	}
	return report
}
