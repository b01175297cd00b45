package engine

import (
	"cmp"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/route"
	"drover/backend/run"
)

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
	definition, err := registry.Find(cmp.Or(name, route.ForAnything))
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
