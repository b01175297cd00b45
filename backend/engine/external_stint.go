package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"drover/backend/external"
	"drover/backend/llm"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// stint is one life of an external agent's program. It logs what the program reports.
type stint struct {
	r       *runner
	program external.Program
	whole   *run.CallState
	// ctx also ends when the log cannot be written.
	ctx   context.Context
	abort context.CancelCauseFunc

	// mu comes before the chat's lock, and is not held while the user is asked.
	mu             sync.Mutex
	watch          *workspace.Watch
	text, thinking strings.Builder
	rows           map[string]*run.CallState
	// claimed holds the edits that it reported, for a folder that cannot be watched.
	claimed []workspace.Change
	// strayed is set once it may have changed what no watch sees.
	strayed bool
}

func newStint(ctx context.Context, r *runner, program external.Program, whole *run.CallState) *stint {
	s := &stint{r: r, program: program, whole: whole, rows: map[string]*run.CallState{}}
	s.ctx, s.abort = context.WithCancelCause(ctx)
	return s
}

// work runs the program, and records its changes however it ends.
func (s *stint) work(effects []policy.Effect, task string) error {
	defer s.abort(nil)
	r := s.r
	r.show("preparing", "Starting "+s.program.Name())
	session, err := s.program.Start(s.ctx, r.folder.Root(), r.options.environ, s)
	if err != nil {
		return cmp.Or(r.append(run.CallFinished{Call: s.whole.ID, Outcome: run.CallFailed, Summary: "did not start", Text: err.Error()}), err)
	}
	defer session.Close()
	watch, unwatched := r.folder.Watch(s.ctx, "")
	s.mu.Lock()
	s.watch = watch
	s.text.Reset() // a greeting is no part of the answer
	s.log(preparedFor(s.program.Name(), session.Model()), run.CallStarted{Call: s.whole.ID, Effects: effects})
	s.mu.Unlock()
	err = s.converse(session, task)
	session.Close()
	if err != nil && s.ctx.Err() == nil {
		s.flush()
	}
	s.finish(err, effects, unwatched)
	return cmp.Or(context.Cause(s.ctx), err)
}

// converse sends the task, and then each message that the user has added meanwhile.
func (s *stint) converse(session external.Session, text string) error {
	for images := s.r.turn().Images; s.ctx.Err() == nil; images = nil {
		s.mu.Lock()
		s.showWork()
		s.mu.Unlock()
		sent := time.Now()
		outcome, err := session.Prompt(s.ctx, text, images)
		if err != nil {
			return err
		}
		if text, err = s.logAnswer(outcome, text, sent); text == "" {
			return err
		}
	}
	return s.ctx.Err()
}

// logAnswer returns the next message, if there is one.
func (s *stint) logAnswer(outcome external.Outcome, asked string, sent time.Time) (next string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, step := s.r, s.takeText()
	step.Shortfall = outcome.Shortfall
	if step.Text == "" && step.Shortfall == nil && r.turn().Receipt().Denied == 0 {
		step.Shortfall = &run.Shortfall{Status: run.Partial, Reason: s.program.Name() + " ended without an answer. Check that it works by itself, or send it a message to go on."}
		if len(s.rows) == 0 {
			step.Shortfall.Status = run.Failed
		}
	}
	if outcome.PromptTokens+outcome.OutputTokens > 0 {
		body, _ := json.Marshal(map[string]string{"prompt": asked}) // texts cannot fail
		spent := run.NewRequest(r.run.lastBody, string(body))
		spent.At, spent.Took, spent.PromptTokens, spent.OutputTokens = sent, time.Since(sent), outcome.PromptTokens, outcome.OutputTokens
		step.Requests, r.run.lastBody = []run.Request{spent}, string(body)
	}
	if err = r.append(step); err != nil || !r.hasMail(true) {
		return "", err
	}
	if err = r.readMail(); err != nil {
		return "", err
	}
	return r.turn().LastStep().Note.ForModel, nil
}

// finish gives every call its result. The program has ended.
func (s *stint) finish(failure error, effects []policy.Effect, unwatched error) {
	r, result := s.r, tool.Result{}
	if s.watch != nil {
		result.Changes, unwatched = s.watch.Finish(context.WithoutCancel(s.ctx))
	}
	if unwatched != nil {
		result.Uncovered = fmt.Sprintf("Undo does not cover it, because %v.", unwatched)
		for i := range s.claimed {
			s.claimed[i].Lost = result.Uncovered
		}
		if len(result.Changes) == 0 {
			result.Changes = s.claimed
		}
	} else if s.strayed {
		result.Uncovered = "It ran outside the sandbox. Undo puts back the project's files, but not ignored ones, commits or anything elsewhere."
	}
	finished := run.CallFinished{Call: s.whole.ID, Outcome: run.CallOK, Ran: true, Branch: r.branch(effects)}
	switch {
	case s.ctx.Err() != nil:
		finished.Outcome, finished.Summary = run.CallInterrupted, "stopped"
		if len(result.Changes) > 0 && slices.Contains(r.turn().LastStep().Calls, s.whole) {
			finished.Outcome = run.CallFailed // resuming would take an interrupted result back, changes and all
		}
	case failure != nil:
		finished.Outcome, finished.Summary, finished.Text = run.CallFailed, "failed", failure.Error()
	}
	r.journal(&finished, tool.Plan{}, result)
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	r.chat.force(entry{r.head.ID, finished})
	clear(r.run.outputs)
	r.chat.force(closingCalls(r.run)...)
	r.run.live.Text, r.run.live.Thinking = s.text.String(), s.thinking.String()
}

// log commits events, and stops the program if it cannot.
func (s *stint) log(bodies ...run.Body) {
	if err := s.r.append(bodies...); err != nil {
		s.abort(err)
	}
}

func (s *stint) takeText() run.Replied {
	defer s.text.Reset()
	defer s.thinking.Reset()
	return run.Replied{Origin: run.ByModel, Text: strings.TrimSpace(s.text.String()), Thinking: strings.TrimSpace(s.thinking.String())}
}

// flush keeps what a program wrote before it failed.
func (s *stint) flush() {
	if step := s.takeText(); step.Text != "" {
		s.log(step)
	}
}

// Say streams text to the pane.
func (s *stint) Say(delta llm.Delta) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.WriteString(delta.Content)
	s.thinking.WriteString(delta.Thinking)
	if s.text.Len()+s.thinking.Len() > maxExternalText {
		s.abort(errors.New(s.program.Name() + " wrote more than 4 MB in one reply, so it was stopped. Ask it for less."))
	}
	s.showWork()
}

// Notice passes a remark of the program's on to the user.
func (s *stint) Notice(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log(run.Noted{Kind: run.Notice, ForUser: tool.Clip(text, maxLiveOutput)})
	s.showWork()
}

// showWork shows the text that is not in the log yet, and leaves a question to the user in view.
func (s *stint) showWork() {
	phase, label := "tool", s.program.Name()+" is working"
	if s.text.Len() > 0 {
		phase, label = "writing", "Writing"
	} else if s.thinking.Len() > 0 {
		phase, label = "thinking", "Thinking"
	}
	r := s.r
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	if r.run.live.Phase != phase && !slices.ContainsFunc(r.chat.approvals, func(a *approval) bool { return a.Run == r.head.ID }) {
		r.enter(phase, label)
	}
	r.run.live.Text, r.run.live.Thinking = s.text.String(), s.thinking.String()
	r.chat.touchRun(r.run)
}
