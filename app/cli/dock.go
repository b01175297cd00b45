package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

// dock puts a turn's approvals to the user, one at a time. The window may answer them first.
type dock struct {
	drover   *client.Client
	chat     string
	keyboard *keyboard
	screen   *screen
	asking   *view.Approval
	answered map[string]bool
	ended    bool // the user ended the input, which denies whatever is asked
}

func (d *dock) typed() <-chan string {
	if d.keyboard == nil || d.ended && d.asking == nil {
		return nil
	}
	return d.keyboard.lines
}

func (d *dock) stillAsking(waiting []view.Approval) bool {
	if d.asking != nil && !slices.ContainsFunc(waiting, func(a view.Approval) bool { return a.ID == d.asking.ID }) {
		d.screen.line("\nThat no longer needs an answer.")
		d.asking = nil
	}
	return d.asking != nil
}

func (d *dock) askNext(waiting []view.Approval) bool {
	next := slices.IndexFunc(waiting, func(a view.Approval) bool { return !d.answered[a.ID] })
	if next < 0 || d.keyboard == nil {
		return false
	}
	d.asking = &waiting[next]
	d.screen.line(describeApproval(*d.asking))
	d.keyboard.ask(approvalQuestion(*d.asking))
	return true
}

// hear acts on a typed line. One typed while nothing is asked is dropped, so that it cannot answer a later question.
func (d *dock) hear(ctx context.Context, line string, open bool) error {
	if !open {
		d.ended, line = true, "n"
	}
	if d.asking == nil {
		return nil
	}
	answer, understood := parseAnswer(line, d.asking.Grant != "")
	if marks := d.asking.Marks; marks != nil && answer.Decision != "deny" {
		answer, understood = parseMarks(line, *marks)
	}
	if !understood {
		d.keyboard.ask(approvalQuestion(*d.asking))
		return nil
	}
	id := d.asking.ID
	d.asking, d.answered[id] = nil, true
	if id == undoQuestion {
		return d.settleUndo(ctx, answer.Decision != "deny")
	}
	err := d.drover.Decide(ctx, d.chat, id, answer)
	refusal, refused := errors.AsType[*client.Error](err)
	if !refused {
		return err
	}
	d.screen.line(plain(refusal.Message))
	d.answered[id] = refusal.Status == http.StatusNotFound
	return nil
}

// undoQuestion is the id under which the offer to undo is asked like an approval.
const undoQuestion = "undo"

func (d *dock) settleUndo(ctx context.Context, undo bool) error {
	kept, err := d.drover.SettleUndo(ctx, d.chat, undo)
	if len(kept) > 0 {
		d.screen.line(plain("These files were edited since, so they were left alone: " + strings.Join(kept, ", ")))
	}
	return err
}

func describeApproval(approval view.Approval) string {
	if approval.Marks != nil {
		return spelledOut(describeMarks(approval.Agent, *approval.Marks))
	}
	parts := []string{fmt.Sprintf("\n? %s wants to %s %s", approval.Agent, approval.Verb, approval.Subject)}
	for _, part := range []string{approval.Reason, approval.Diff} {
		if part != "" {
			parts = append(parts, strings.TrimRight(part, "\r\n"))
		}
	}
	return spelledOut(strings.Join(parts, "\n"))
}

func approvalQuestion(approval view.Approval) string {
	if approval.ID == undoQuestion {
		return "Undo them? [y/n] "
	}
	if approval.Marks != nil {
		return "  y  the ticked ones, or type the numbers of those that only read (0 for none)\n  n  deny this call\nWhich? [y/numbers/n] "
	}
	if approval.Stands {
		return "  y  allow, and do not ask again in this project\n  n  deny, with a reason after it if you like\nAllow? [y/n] "
	}
	if approval.Grant == "" {
		return "  y  allow once\n  n  deny, with a reason after it if you like\nAllow? [y/n] "
	}
	return fmt.Sprintf("  y  allow once\n  c  allow %[1]s in this chat\n  p  allow %[1]s in this project\n"+
		"  n  deny, with a reason after it if you like\nAllow? [y/c/p/n] ", spelledOut(approval.Grant))
}

// parseAnswer allows only on a bare word, because "yes, but…" is not a yes.
func parseAnswer(line string, canStand bool) (answer engine.Answer, understood bool) {
	word, reason, _ := strings.Cut(line, " ")
	switch strings.ToLower(strings.TrimRight(word, ",.:")) {
	case "y", "yes", "once":
		return engine.Answer{Decision: "once"}, reason == ""
	case "c", "chat":
		return engine.Answer{Decision: "chat"}, reason == "" && canStand
	case "p", "project":
		return engine.Answer{Decision: "project"}, reason == "" && canStand
	case "n", "no", "deny":
		return engine.Answer{Decision: "deny", Reason: strings.TrimSpace(reason)}, true
	default:
		return engine.Answer{}, false
	}
}
