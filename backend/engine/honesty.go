package engine

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/route"
	"drover/backend/run"
	"drover/backend/workspace"
)

// neglect is what a subagent was asked to do and made no call for, or empty.
func (r *runner) neglect() string {
	turn := r.turn()
	calls := turn.Calls()
	ownCall := slices.ContainsFunc(calls, func(c *run.CallState) bool { return c.Origin != run.ByGrounding })
	aboutFiles := len(intent.Paths(turn.Text)) > 0 || intent.MentionsProject(turn.Text)
	switch {
	case r.isLead() || len(r.tools) == 0:
		return ""
	case !ownCall && intent.Parse(turn.Text).Changes() && route.CanEdit(turn.Tools):
		return "a change"
	case len(calls) == 0 && aboutFiles && turn.Attachment == "" && turn.Background == "" && len(turn.Images) == 0:
		return "something about the project's files"
	default:
		return ""
	}
}

// sendBack returns an answer that rests on no call to the subagent, once. A small guided one is not: Drover chose its calls.
func (r *runner) sendBack() (run.Noted, bool) {
	turn, neglected := r.turn(), r.neglect()
	if neglected == "" || turn.Guided && r.isSmall() || turn.Note(run.SentBack) != nil || turn.Note(run.WrapUp) != nil {
		return run.Noted{}, false
	}
	return run.Noted{
		Kind:     run.SentBack,
		ForUser:  "It answered without a single call and was sent back.",
		ForModel: "You were asked for " + neglected + " and made no tool call. Do the work with your tools, then report.",
	}, true
}

var (
	number = regexp.MustCompile(`\b\d{2,}\b`)
	// codeBlock matches proposed code, whose figures claim nothing.
	codeBlock = regexp.MustCompile("(?s)```.*?(```|$)")
)

// flags lists the claims of an answer that its log does not bear out. A lead that made no call is only talking.
func (r *runner) flags(ctx context.Context) []string {
	turn := r.turn()
	if r.isLead() && len(turn.Calls()) == 0 || turn.LastStep().Origin != run.ByModel {
		return nil
	}
	var flags []string
	if neglected := r.neglect(); neglected != "" {
		flags = append(flags, "It was asked for "+neglected+" and made no call for it.")
	}
	system := r.system().String()
	unseen := func(claims []string) string {
		claims = slices.DeleteFunc(claims, func(claim string) bool { return r.hasSeen(claim) || strings.Contains(system, claim) })
		slices.Sort(claims)
		claims = slices.Compact(claims)
		return strings.Join(claims[:min(len(claims), 5)], ", ")
	}
	report := turn.LastStep().Text
	if paths := unseen(r.citedPaths(ctx, report)); paths != "" {
		flags = append(flags, fmt.Sprintf("It cites %s, which it never saw.", paths))
	}
	// A small model does not work figures out. It copies them or makes them up.
	if numbers := unseen(number.FindAllString(codeBlock.ReplaceAllString(report, ""), -1)); numbers != "" && turn.Guided && r.isSmall() && len(turn.Calls()) > 0 {
		flags = append(flags, fmt.Sprintf("It gives a figure that is in nothing that it read: %s.", numbers))
	}
	return flags
}

// hasSeen looks for a text in the run's messages and results, latest first.
func (r *runner) hasSeen(claim string) bool {
	holds := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, claim) })
	}
	inCall := func(call *run.CallState) bool { return holds(call.Subject, call.Result.Summary, call.Result.Text) }
	for _, turn := range slices.Backward(r.run.Turns) {
		if holds(turn.Text, turn.Background, turn.Attachment) || slices.ContainsFunc(turn.Calls(), inCall) {
			return true
		}
	}
	return false
}

// citedPaths leaves out what only looks like a file, such as "os.path".
func (r *runner) citedPaths(ctx context.Context, report string) []string {
	var cited []string
	mentions := intent.Paths(report)
	if len(mentions) == 0 {
		return nil
	}
	files, _ := r.folder.Files(ctx) // without a listing, fewer names are taken for files
	for _, mention := range mentions {
		name := mention.Name
		if path.Ext(name) != "" && (mention.Line > 0 || strings.Contains(name, "/") || len(workspace.EndingWith(files, name)) > 0) {
			cited = append(cited, name)
		}
	}
	return cited
}
