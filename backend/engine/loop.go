package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/schedule"
)

// runner works through one turn of one run.
type runner struct {
	engine *Engine
	chat   *chat
	run    *tracked
	// head is the run's as the turn began. The user can change the real one at any time.
	head    run.Head
	options turnOptions
	setup
	ticket *schedule.Ticket
	// resign gives up the run's claim on its host and model.
	resign func()
	// advisedAt is the number of steps at the advisor's last look.
	advisedAt int
	// prepare completes the setup as the turn begins.
	prepare func(context.Context) error
	// parent is nil for the lead and for a job.
	parent *runner
	budget *budget
	// spent holds the requests that no event accounts for yet.
	spent []run.Request
}

func (e *Engine) newRunner(c *chat, r *tracked, options turnOptions) *runner {
	return &runner{engine: e, chat: c, run: r, head: r.Head, options: options, budget: &budget{}}
}

// inJob reports whether nobody waits for the run at the keyboard. It can turn true at any time.
func (r *runner) inJob() bool {
	if r.run.unwatched.Load() {
		return true
	}
	return r.parent != nil && !r.run.detached.Load() && r.parent.inJob()
}

// loop takes a turn from its message to its answer. What to do next always follows from the log.
func (r *runner) loop(ctx context.Context) error {
	for ctx.Err() == nil {
		var err error
		switch turn := r.turn(); {
		case r.hasChosen():
			return nil
		case len(turn.Unfinished()) > 0:
			err = r.performCalls(ctx)
		case r.hasMail(turn.Answered()):
			err = r.readMail()
		case turn.Answered():
			return nil
		default:
			err = r.takeStep(ctx)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// takeStep appends the next step, and asks the model for it only if Drover cannot work it out.
func (r *runner) takeStep(ctx context.Context) error {
	for _, source := range []func(context.Context) (taken bool, err error){
		r.compactOnRequest, r.brief, r.startWorkflow, r.useMemory, r.dispatch, r.loadSkills, r.ground, r.recall, r.rein, r.prewalk, r.consultAdvisor, r.endWithoutChoice,
	} {
		if taken, err := source(ctx); taken || err != nil {
			return err
		}
	}
	return r.consultModel(ctx)
}

// work runs the turn and says how it ended. The caller logs that.
func (r *runner) work(ctx context.Context) (ended run.Ended) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a run panicked", "stack", string(debug.Stack()))
			ended = failed(fmt.Errorf("Drover hit a fault of its own (%v). Retry, and report it if it happens again.", fault))
		}
	}()
	r.show("preparing", "Getting ready")

	err := r.prepare(ctx)
	phases := map[run.Kind][]func(context.Context) error{
		"":           {r.enterFolder, r.equip, r.announce, r.loop},
		run.Workflow: {r.runGraph},
		run.Errand:   {r.runErrand},
		run.Reported: {r.awaitReport},
	}[r.head.Kind]
	if r.definition.External != nil {
		phases = []func(context.Context) error{r.admitExternal, r.enterFolder, r.runExternal}
	} else if err == nil && r.head.Kind == "" {
		r.resign = r.enlist()
		defer func() { r.resign() }()
	}
	for _, phase := range phases {
		if err == nil {
			err = phase(ctx)
		}
	}
	return r.conclude(ctx, err)
}

// conclude says how a turn ended whose work returned err.
func (r *runner) conclude(ctx context.Context, err error) (ended run.Ended) {
	switch cause := context.Cause(ctx); {
	case err == nil, errors.Is(cause, errReported):
		ended = r.turn().Conclude()
	case cause != nil:
		ended = cutShort(cause)
	default:
		ended = failed(err)
	}
	if r.head.Kind == run.Workflow && err == nil {
		ended.Flags = r.unfetchedCitations()
	}
	if r.head.Kind != "" {
		return ended
	}
	if err == nil && r.definition.External == nil {
		ended.Context, ended.Flags = r.conversation().Size(), r.flags(ctx)
	}
	if ended.Status == run.Stopped {
		r.keepUnfinishedText()
	}
	ended.Answer, ended.Requests, r.spent = r.turn().Answer(), r.spent, nil
	r.leaveFolder()
	return ended
}

func failed(err error) run.Ended { return run.Ended{Status: run.Failed, Problem: problemOf(err)} }

func problemOf(err error) *run.Problem {
	if problem, ok := errors.AsType[*run.Problem](err); ok {
		return problem
	}
	problem := &run.Problem{Code: run.Other, Message: err.Error()}
	switch {
	case errors.Is(err, llm.ErrUnreachable):
		problem.Code = run.HostDown
	case errors.Is(err, llm.ErrNoModel):
		problem.Code = run.NoModel
	case errors.Is(err, llm.ErrOverflow):
		problem.Code = run.NoRoom
	}
	return problem
}

func (r *runner) isLead() bool { return r.head.Parent == "" }

func (r *runner) turn() *run.Turn { return r.run.Turn() }

func (r *runner) conversation() prompt.Conversation {
	return prompt.Conversation{System: r.system(), Tools: r.toolSpecs(), Turns: r.run.Turns, Keep: r.turn().Keep, Vision: r.model.Vision}
}
