package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
)

// Limits on what a chat accepts.
const (
	maxTextBytes       = 1 << 20
	maxAttachmentBytes = 4 << 20
	maxQueued          = 50
	titleLength        = 60
)

// UserMessage is a message to the lead.
type UserMessage struct {
	Text       string   `json:"text" doc:"The text /compact has the chat's history replaced by a summary."`
	Attachment string   `json:"attachment,omitempty" doc:"Piped input."`
	Images     [][]byte `json:"images,omitempty" doc:"PNG, JPEG or WebP, in base64."`
	Agent      string   `json:"agent,omitempty" doc:"Hands the message straight to this subagent, as a leading @name does."`
	Replaces   string   `json:"replaces,omitempty" doc:"The id of an earlier message. The chat is rewound to just before it."`
	LeadModel  bool     `json:"lead_model,omitempty" doc:"A subagent whose model is missing uses the lead's."`
	Allow      []string `json:"allow,omitempty" doc:"Tools whose calls are approved in advance."`
	Unattended bool     `json:"unattended,omitempty" doc:"Nobody can be asked, so a call that needs approval is denied."`
	Environ    []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}

// turnOptions is the part of a message that holds for its turn and every run under it, and is never stored.
type turnOptions struct {
	leadModel, unattended, resent bool
	allow, environ                []string
}

var errStopped = errors.New("stopped by the user")

// Send stores a message and returns its id. The turn starts at once, or when those before it have ended. What goes
// wrong after that ends the turn with a problem, so the message is never lost.
func (e *Engine) Send(id string, message UserMessage) (string, error) {
	if err := message.check(); err != nil {
		return "", err
	}
	c, err := e.chat(id)
	if err != nil {
		return "", err
	}
	c.control.Lock()
	defer c.control.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := e.checkNames(message, c.lead().Workspace); err != nil {
		return "", err
	}
	defer e.startQueued(c)

	asked := run.Asked{ID: newID(), Text: strings.TrimSpace(message.Text), Attachment: message.Attachment, Images: message.Images}
	if name, _ := route.Addressed(asked.Text); message.Agent != "" && name != message.Agent {
		asked.Text = "@" + message.Agent + " " + asked.Text
	}
	c.options[asked.ID] = turnOptions{
		leadModel: message.LeadModel, unattended: message.Unattended, resent: message.Replaces != "",
		allow: message.Allow, environ: message.Environ,
	}
	switch {
	case message.Replaces != "":
		err = e.resend(c, message.Replaces, asked)
	case c.idle == nil:
		err = e.start(c, asked)
	case len(c.lead().Queue) >= maxQueued:
		err = invalid("%d messages are waiting already. Let the lead catch up, or withdraw some.", maxQueued)
	default:
		err = c.commit(entry{id, run.Queued{Message: asked}})
	}
	if err != nil {
		delete(c.options, asked.ID)
	}
	return asked.ID, err
}

func (m UserMessage) check() error {
	switch {
	case strings.TrimSpace(m.Text) == "":
		return invalid("The message is empty.")
	case len(m.Text) > maxTextBytes:
		return invalid("The message is over %d MiB. Put the text in a file and name the file.", maxTextBytes>>20)
	case len(m.Attachment) > maxAttachmentBytes:
		return invalid("The attached input is over %d MiB. Put it in a file and name the file.", maxAttachmentBytes>>20)
	}
	return checkImages(m.Images)
}

// checkNames refuses an agent or a tool that does not exist, which would otherwise pass for text or allow nothing.
func (e *Engine) checkNames(message UserMessage, workspace string) error {
	tools := append(setup{tools: e.options.Tools(policy.Auto)}.toolNames(), run.TaskTool)
	for _, name := range message.Allow {
		if !slices.Contains(tools, name) {
			return invalid("There is no tool called %q to allow. The tools are %s.", name, strings.Join(tools, ", "))
		}
	}
	if message.Agent == "" {
		return nil
	}
	settings, _ := config.Load(e.options.Home) // the turn reports broken settings
	if _, err := agent.Load(e.options.Home, workspace, settings).Find(message.Agent); err != nil {
		return invalid("%v", err)
	}
	return nil
}

// start commits the given entries and the message together, and runs its turn.
func (e *Engine) start(c *chat, asked run.Asked, before ...entry) error {
	if e.life.Err() != nil {
		return errInterrupted
	}
	if c.lead().Title == "" {
		before = append(before, entry{c.id, run.Configured{Title: titleOf(asked.Text)}})
	}
	if err := c.commit(append(before, entry{c.id, asked})...); err != nil {
		return err
	}
	lead := &runner{engine: e, chat: c, run: c.lead(), head: c.lead().Head, options: c.options[asked.ID]}
	delete(c.options, asked.ID)
	ctx, stop := context.WithCancelCause(e.life)
	c.lead().stop, c.idle = stop, make(chan struct{})
	e.working.Add(1)
	e.turns.Go(func() {
		defer e.working.Add(-1)
		defer stop(nil)
		ended := lead.work(ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.force(ending(c.lead(), ended)...)
		close(c.idle)
		c.idle = nil
		e.startQueued(c)
	})
	return nil
}

// titleOf costs no model time.
func titleOf(text string) string {
	_, request := route.Addressed(text)
	return prompt.Headline(strings.ReplaceAll(cmp.Or(request, text), "`", ""), titleLength)
}

func (e *Engine) startQueued(c *chat) {
	for c.idle == nil && !c.held && len(c.lead().Queue) > 0 {
		next := c.lead().Queue[0]
		if err := e.start(c, next); err != nil {
			c.force(entry{c.id, next}, entry{c.id, run.Ended{Status: run.Failed, Problem: problemOf(err)}})
		}
	}
}

// halt stops the turn under way and returns when it has ended. It needs control and mu, and lets go of mu meanwhile.
func (c *chat) halt() {
	idle := c.idle
	if idle == nil {
		return
	}
	c.held = true
	c.lead().stop(errStopped)
	c.mu.Unlock()
	<-idle
	c.mu.Lock()
	c.held = false
}

// Unqueue withdraws a message that has not started.
func (e *Engine) Unqueue(id, message string) error {
	return e.withChat(id, func(c *chat) error {
		if !slices.ContainsFunc(c.lead().Queue, func(queued run.Asked) bool { return queued.ID == message }) {
			return notFound("That message is not waiting any more.")
		}
		delete(c.options, message)
		return c.commit(entry{id, run.Withdrawn{ID: message}})
	})
}

// Stop ends a run's turn, and those of the runs under it. Stopping a run that has ended does nothing.
func (e *Engine) Stop(id, runID string) error {
	return e.withRun(id, runID, func(r *tracked) error {
		if r.Working() {
			r.stop(errStopped)
		}
		return nil
	})
}

// Steer gives a running subagent a message, which it sees at its next step.
func (e *Engine) Steer(id, runID, text string) error {
	return e.withRun(id, runID, func(r *tracked) error {
		if r.Parent == "" || !r.Working() || r.inbox == nil {
			return invalid("%s is not at work on a task. Send the message in the chat instead.", r.Agent)
		}
		r.inbox = append(r.inbox, text)
		return nil
	})
}

func (e *Engine) withRun(id, runID string, change func(*tracked) error) error {
	return e.withChat(id, func(c *chat) error {
		if c.runs[runID] == nil {
			return notFound("This chat has no run %q.", runID)
		}
		return change(c.runs[runID])
	})
}
