package engine

import (
	"cmp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/route"
	"drover/backend/run"
	"drover/backend/view"
)

// keptEnded is how many jobs that have ended a listing shows.
const keptEnded = 200

// StartJob hands a message to a subagent in the background, without asking a model, and returns the job's id.
func (e *Engine) StartJob(id string, message UserMessage) (string, error) {
	if err := message.check(); err != nil {
		return "", err
	}
	child := newID()
	return run.JobPrefix + child, e.withChat(id, func(c *chat) error {
		lead := c.lead()
		if err := e.checkNames(message, c); err != nil {
			return err
		}
		entries, call, err := e.jobOpening(child, lead.Head, message)
		if err != nil {
			return invalid("%v", err)
		}
		detached := run.Detached{Run: child, Collected: message.Collected}
		if c.idle == nil { // the transcript can take the message
			entries, detached.Turn = append(c.turnThatStarts(child, message.Text, call), entries...), lead.Seq+1
		}
		return e.startJob(c, detached, message.options(), entries...)
	})
}

// jobOpening is the first events of the job that a message asks for, and the call that stands for it.
func (e *Engine) jobOpening(id string, lead run.Head, message UserMessage) ([]entry, run.Call, error) {
	settings, err := config.Load(e.options.Home)
	if err != nil {
		return nil, run.Call{}, err
	}
	if !settings.Delegation.Enabled {
		return nil, run.Call{}, errNoSubagents
	}
	if message.Agent == "" {
		if ordered, err := e.orderIn(strings.TrimSpace(message.Text), lead.Workspace); err != nil {
			return nil, run.Call{}, err
		} else if ordered != nil {
			entries, err := e.workflowOpening(id, lead, *ordered, message.Attachment)
			return entries, ordered.call(), err
		}
	}
	definition, given, err := assignee(message, agent.Load(e.options.Home, lead.Workspace, settings))
	asked := run.Asked{Text: given.Prompt, Attachment: message.Attachment, Images: message.Images}
	return opening(id, lead, definition, given, asked), run.Call{Tool: run.TaskTool, Args: given.encode(), Subject: given.Agent}, err
}

// assignee is the agent that a message names, or that its words single out, or else the one for anything.
func assignee(message UserMessage, registry agent.Registry) (agent.Definition, task, error) {
	name, text := message.Agent, strings.TrimSpace(message.Text)
	if addressed, rest := route.Addressed(text); rest != "" && route.Resembles(addressed, registry) {
		name, text = cmp.Or(name, addressed), rest
	}
	if name == "" {
		parts, err := route.Named(text, registry)
		if err != nil {
			return agent.Definition{}, task{}, err
		}
		if len(parts) > 1 {
			return agent.Definition{}, task{}, invalid("A job is one subagent's work, and this message has parts for several. Start a job for each.")
		}
		name, text = parts[0].Agent, parts[0].Text
	}
	if name == "" {
		if best, isClear := route.Clear(route.Able(text, registry.Agents)); isClear {
			name = best.Name
		}
	}
	definition, err := registry.Find(cmp.Or(name, agentForAnything))
	return definition, task{Agent: definition.Name, Prompt: text, InBackground: true}.withIsolation(), err
}

// turnThatStarts is a whole turn of the lead that does nothing but start a job.
func (c *chat) turnThatStarts(child, text string, starting run.Call) []entry {
	starting.ID = newCallID()
	call := &run.CallState{Call: starting}
	var entries []entry
	for _, body := range []run.Body{
		run.Asked{ID: newID(), Text: strings.TrimSpace(text)},
		run.Replied{Origin: run.ByDrover, Calls: []run.Call{call.Call}}, run.CallStarted{Call: call.ID, Run: child}, startedJob(call, child),
		run.Replied{Origin: run.ByDrover}, run.Ended{Status: run.Completed},
		run.Configured{Title: cmp.Or(c.lead().Title, titleOf(text))},
	} {
		entries = append(entries, entry{c.id, body})
	}
	return entries
}

// Jobs lists the jobs that have not ended, oldest first, and unless onlyOpen is set the latest that have, newest first.
func (e *Engine) Jobs(onlyOpen bool) ([]view.Job, error) {
	var heads []run.Head
	var err error
	if onlyOpen {
		heads = e.openedHeads()
	} else {
		heads, err = e.headsWithJobs()
	}
	var open, ended []view.Job
	for _, head := range heads {
		if head.OpenJobs == 0 && (onlyOpen || len(ended) >= keptEnded) {
			continue
		}
		_ = e.withChat(head.ID, func(c *chat) error { // the list of chats says why one cannot be read
			for _, job := range c.lead().Jobs {
				if job.Open {
					open = append(open, c.showJob(c.runs[job.Run]))
				} else if !onlyOpen {
					ended = append(ended, c.showJob(c.runs[job.Run]))
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(open, func(a, b view.Job) int { return a.StartedAt.Compare(b.StartedAt) })
	slices.SortStableFunc(ended, func(a, b view.Job) int { return b.EndedAt.Compare(*a.EndedAt) })
	return append(append([]view.Job{}, open...), ended[:min(len(ended), keptEnded)]...), err
}

// Job describes one job, with its report.
func (e *Engine) Job(id string) (shown view.Job, err error) {
	err = e.withJob(id, func(c *chat, r *tracked) error {
		whole := view.OfRun(r.State)
		shown = c.showJob(r)
		if shown.Task, shown.Report = r.Turn().Text, whole.Report; r.Kind.UsesAgents() {
			shown.Receipt = &whole.Receipt
		}
		return nil
	})
	return shown, err
}

func (c *chat) showJob(r *tracked) view.Job {
	shown := view.OfJob(r.State)
	shown.Incognito, shown.Resumable = c.isIncognito(), isResumable(r)
	if !c.lead().Unlisted {
		shown.ChatTitle = cmp.Or(c.lead().Title, r.Title)
	}
	if !r.Working() {
		return shown
	}
	if shown.Label = r.live.Label; !r.place.isReady() {
		shown.Status = "queued"
	}
	for _, waiting := range c.approvals {
		if c.jobAbove(c.runs[waiting.Run]) == r {
			shown.Approvals = append(shown.Approvals, waiting.Approval)
		}
	}
	if len(shown.Approvals) > 0 || r.live.Phase == "needs_you" {
		shown.Status = "needs_you"
	}
	return shown
}

// jobAbove is the job that a run is, or works for, or else nil.
func (c *chat) jobAbove(r *tracked) *tracked {
	for r != nil && !r.detached.Load() {
		r = c.runs[r.Parent]
	}
	return r
}

// headsWithJobs lists the chats that have had a job, the latest to change first.
func (e *Engine) headsWithJobs() ([]run.Head, error) {
	heads, err := e.heads()
	return slices.DeleteFunc(heads, func(head run.Head) bool { return !head.HasJobs }), err
}

func (e *Engine) withJob(id string, change func(*chat, *tracked) error) error {
	runID := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), run.JobPrefix)
	missing := notFound("There is no job %.40q. `drover jobs list` shows the ones that exist.", id)
	chatID, err := e.chatWithRun(runID)
	if err != nil || chatID == "" {
		return cmp.Or(err, missing)
	}
	return e.withChat(chatID, func(c *chat) error {
		if !slices.ContainsFunc(c.lead().Jobs, func(job *run.Job) bool { return job.Run == runID }) {
			return missing
		}
		return change(c, c.runs[runID])
	})
}

// chatWithRun finds the chat of a job's run, or none, and opens no chat to do so.
func (e *Engine) chatWithRun(runID string) (string, error) {
	for id, c := range e.opened() {
		c.mu.Lock()
		holds := c.runs[runID] != nil
		c.mu.Unlock()
		if holds {
			return id, nil
		}
	}
	heads, err := e.headsWithJobs()
	for _, head := range heads {
		if holds, err := e.disk.Holds(head.ID, runID); holds || err != nil {
			return head.ID, err
		}
	}
	return "", err
}
