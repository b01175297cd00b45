package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/mcpconfig"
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
	Collected  bool     `json:"collected,omitempty" doc:"For a job: the sender collects its result, so the lead gives no briefing."`
	Environ    []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}

// turnOptions is the part of a message that holds for its turn and every run under it, and is never stored.
type turnOptions struct {
	leadModel, unattended, resent bool
	// speculative marks the rehearsal of a message that has not been sent.
	speculative    bool
	allow, environ []string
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
	if err := e.checkNames(message, c); err != nil {
		return "", err
	}
	defer e.startQueued(c)

	asked := run.Asked{ID: newID(), Text: strings.TrimSpace(message.Text), Attachment: message.Attachment, Images: message.Images}
	if name, _ := route.Addressed(asked.Text); message.Agent != "" && name != agent.Slug(message.Agent) {
		asked.Text = "@" + agent.Slug(message.Agent) + " " + asked.Text
	}
	c.options[asked.ID] = message.options()
	switch {
	case message.Replaces != "":
		c.haltFrom(message.Replaces)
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

func (m UserMessage) options() turnOptions {
	return turnOptions{leadModel: m.LeadModel, unattended: m.Unattended, resent: m.Replaces != "", allow: m.Allow, environ: m.Environ}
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
func (e *Engine) checkNames(message UserMessage, c *chat) error {
	tools := append(setup{tools: e.options.Tools(policy.Auto)}.toolNames(), run.TaskTool, run.BatchTool, run.ExternalTool, run.TrustExternal)
	for _, name := range message.Allow {
		if !slices.Contains(tools, name) && !strings.HasPrefix(name, mcpconfig.Prefix) && !strings.HasPrefix(name, mcpconfig.Trust) {
			return invalid("There is no tool called %q to allow. The tools are %s.", name, strings.Join(tools, ", "))
		}
	}
	if message.Agent == "" {
		return nil
	}
	settings, _ := config.Load(e.options.Home) // the turn reports broken settings
	if _, err := c.trial.shadow(agent.Load(e.options.Home, c.lead().Workspace, settings)).Find(message.Agent); err != nil {
		return invalid("%v", err)
	}
	return nil
}

// start commits the given entries and the message together, and runs its turn.
func (e *Engine) start(c *chat, asked run.Asked, before ...entry) error {
	if c.lead().Title == "" && !asked.Briefing {
		before = append(before, entry{c.id, run.Configured{Title: titleOf(asked.Text)}})
	}
	if !asked.Briefing && asked.Text != run.CompactCommand {
		asked.Results = c.lead().Due(rewinding(before))
	}
	asked.Background = prompt.Paragraphs(asked.Background, c.news())
	options := c.options[asked.ID]
	delete(c.options, asked.ID)
	return e.startTurn(c, options, append(before, entry{c.id, asked})...)
}

// rewinding numbers the event that the entries rewind to, or is 0.
func rewinding(entries []entry) int {
	for _, entry := range entries {
		if rewound, ok := entry.body.(run.Rewound); ok {
			return rewound.To
		}
	}
	return 0
}

// startTurn commits the entries, which open a turn of the lead, and runs it.
func (e *Engine) startTurn(c *chat, options turnOptions, entries ...entry) error {
	if e.life.Err() != nil {
		return errInterrupted
	}
	if err := c.commit(entries...); err != nil {
		return err
	}
	e.warming.callOff()
	lead := e.newRunner(c, c.lead(), options)
	lead.prepare = lead.prepareLead
	c.lead().unwatched.Store(c.lead().Turn().Briefing)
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
		e.warmAgain(c, options.environ)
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
	e.startBriefing(c)
}

// halt stops the turn under way and returns when it has ended. It needs control and mu, and lets go of mu meanwhile.
func (c *chat) halt() {
	if c.idle != nil {
		c.lead().stop(errStopped)
		c.await(c.idle)
	}
}

// haltFrom stops all that a message and those after it began.
func (c *chat) haltFrom(message string) {
	if at := slices.IndexFunc(c.lead().Turns, func(turn *run.Turn) bool { return turn.ID == message }); at >= 0 {
		c.halt()
		c.haltJobs(c.lead().Turns[at].Seq)
	}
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
