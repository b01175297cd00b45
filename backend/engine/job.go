package engine

import (
	"cmp"
	"context"
	"strings"

	"drover/backend/config"
	"drover/backend/run"
)

const (
	maxOpenJobs = 5000
	// excerptLength is how much of a report rides in the lead's context.
	excerptLength = 3000
)

var errHeld = invalid("This chat is being rewound or deleted. Try again in a moment.")

// startJob commits the entries together with the run's detachment, and has the run work by itself. It needs the lock.
func (e *Engine) startJob(c *chat, detached run.Detached, options turnOptions, entries ...entry) error {
	switch {
	case e.life.Err() != nil:
		return errInterrupted
	case c.held:
		return errHeld
	case c.lead().OpenJobs >= maxOpenJobs:
		return invalid("This chat has %d unfinished jobs, which is the limit. Let some finish, or cancel them.", maxOpenJobs)
	}
	if err := c.commit(append(entries, entry{c.id, detached})...); err != nil {
		return err
	}
	e.LimitJobs(options.environ)
	e.runJob(c, detached, options)
	return nil
}

func (e *Engine) runJob(c *chat, job run.Detached, options turnOptions) {
	e.warming.callOff()
	options.unattended = false // a job waits for an answer
	r := e.newRunner(c, c.runs[job.Run], options)
	r.prepare = r.prepareJob
	r.run.detached.Store(true)
	r.run.unwatched.Store(!job.Attended)
	r.start(e.jobs.join(job.Attended), "Queued behind other jobs")
}

// LimitJobs applies the cap on running jobs that the settings and a client's environment give.
func (e *Engine) LimitJobs(environ []string) {
	settings, _ := config.Load(e.options.Home) // the jobs report broken settings
	e.jobs.setLimit(settings.Background.Cap(environ))
}

// startedJob is the result of a call whose run goes on by itself.
func startedJob(call *run.CallState, id string) run.CallFinished {
	job := run.JobPrefix + id
	text := "It runs in the background as job " + job + ". You will be told its result, so do not wait for it or guess it."
	return run.CallFinished{Call: call.ID, Outcome: run.CallOK, Summary: "started job " + job, Text: text}
}

// prepareJob sets a job up from its log and today's definitions, as if the lead had just delegated to it.
func (r *runner) prepareJob(ctx context.Context) error {
	r.setup = setup{}
	if r.turn().Attempts > maxAttempts {
		return &run.Problem{Code: run.Interrupted, Message: "It was interrupted again and again at the same step, so it waits for you. Resume it to try once more."}
	}
	r.chat.mu.Lock()
	lead := r.chat.lead().Head
	r.chat.mu.Unlock()
	if r.head.Kind == run.Workflow {
		return r.loadChat(ctx, lead)
	}
	if r.head.Kind != "" {
		return r.prepareErrand(ctx, lead)
	}
	if err := r.loadChat(ctx, lead); err != nil {
		return err
	}
	registry := r.agents()
	definition, err := registry.Find(r.head.Agent)
	if err != nil {
		return err
	}
	own, err := r.forSubagent(ctx, registry, definition, taskOf(r.run))
	if logged := r.turn().Prepared; err == nil && (own.model.Name != logged.Model || own.host.Name() != logged.Host || own.model.Remote != logged.Remote) {
		err = r.trust(ctx, &run.CallState{Call: run.Call{Tool: run.TaskTool, Subject: definition.Name}}, definition, own)
	}
	if err != nil {
		return err
	}
	r.setup = own
	return r.append(own.prepared(definition.MaxTurns))
}

// settle ends a job, and has its result delivered. It needs the lock.
func (r *runner) settle(ended run.Ended) {
	c, t := r.chat, r.run
	indexed := ended.Status == run.Completed && t.Kind.UsesAgents() && r.engine.indexReport(c, run.JobPrefix+t.ID, t.Title, ended.Answer)
	result := run.JobResult{
		Detached: c.lead().Job(t.ID).Detached, Message: t.Turn().ID, Agent: t.Agent, Title: t.Title, Status: ended.Status,
		Excerpt: abridged(ended.Answer, excerptLength),
	}
	result.Indexed = indexed && result.Excerpt != ended.Answer
	account := ended.Flags
	if t.Kind.UsesAgents() {
		account = append([]string{t.Turn().Receipt().String() + ".", t.Turn().Receipt().Caveat()}, account...)
	}
	if ended.Status != run.Completed {
		account = append([]string{ended.Reason()}, account...)
	}
	result.Account = cmp.Or(strings.TrimSpace(strings.Join(account, " ")), "It is done.")
	c.force(append(ending(t, ended), entry{c.id, run.Settled{Result: result}})...)
	t.detached.Store(false)
	if ended.Status != run.Stopped && t.unwatched.Load() && !result.Collected {
		c.notify(t, map[bool]string{true: "finished", false: "did not finish"}[ended.Status == run.Completed])
	}
	r.engine.startQueued(c)
	r.engine.warmAgain(c, r.options.environ)
}

// notify tells the desktop what became of a job. The system may keep the text, so an incognito chat's says nothing.
func (c *chat) notify(job *tracked, event string) {
	switch {
	case c.tell == nil:
	case c.isIncognito():
		c.tell("A job "+event, "In an incognito chat")
	default:
		c.tell(job.Agent+" "+event, job.Title)
	}
}

// haltJobs stops the jobs of the turns from the event numbered from on, and returns when they have ended. It needs
// control and mu, and lets go of mu meanwhile.
func (c *chat) haltJobs(from int) {
	var ending []chan struct{}
	for _, job := range c.lead().Jobs {
		if r := c.runs[job.Run]; job.Open && job.Turn >= from {
			r.stop(errStopped)
			ending = append(ending, r.done)
		}
	}
	c.await(ending...)
}
