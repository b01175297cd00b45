package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

// keyboard is the user's terminal, which is there also when stdin is a pipe.
type keyboard struct {
	device *os.File
	lines  chan string // nil until the first question, so that a run which asks nothing leaves typed-ahead text alone
}

// openKeyboard returns nil if a question would not be seen or could not be answered.
func openKeyboard() *keyboard {
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	if !isTerminal(os.Stderr) {
		return nil
	}
	device, err := os.Open(name)
	if err != nil {
		return nil
	}
	return &keyboard{device: device}
}

// ask prints a question. The answer arrives on the channel, which is closed at the end of input.
func (k *keyboard) ask(question string) <-chan string {
	fmt.Fprint(os.Stderr, question)
	if k.lines == nil {
		k.lines = make(chan string)
		go func() {
			defer close(k.lines)
			for scanner := bufio.NewScanner(k.device); scanner.Scan(); {
				k.lines <- strings.TrimSpace(scanner.Text())
			}
		}()
	}
	return k.lines
}

// dock puts a turn's approvals to the user, one at a time. The window may answer them first.
type dock struct {
	engine   *client.Client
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
	err := d.engine.Decide(ctx, d.chat, id, answer)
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
	kept, err := d.engine.SettleUndo(ctx, d.chat, undo)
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
			_, err := downloadModel(r.cmd, r.engine, problem.Model)
			return err == nil, err
		case choice == "l" && problem.Agent != "":
			message.LeadModel = true
			return true, nil
		default:
			return false, nil
		}
	}
}
