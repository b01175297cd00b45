// Package engine runs chats: the loop, delegation, approvals and recovery.
package engine

import (
	"errors"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/view"
)

var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
)

// Options are the parts that an engine is built from.
type Options struct {
	Home string
	Feed *feed.Feed
	// Host returns the model server that the settings name. environ is the client's, or nil.
	Host func(settings config.Settings, environ []string) llm.Host
	// Tools returns the tools that can be used in a mode, in a fixed order.
	Tools func(mode policy.Mode) []tool.Tool
}

type Engine struct{}

func Open(options Options) (*Engine, error) { return &Engine{}, nil }
func (e *Engine) Close() error              { return nil }
func (e *Engine) Busy() bool                { return false }

type NewChat struct {
	Workspace string `json:"workspace" minLength:"1" doc:"An absolute path."`
	Model     string `json:"model,omitempty"`
	Mode      string `json:"mode,omitempty" enum:"read-only,ask,auto"`
	Incognito bool   `json:"incognito,omitempty" doc:"Kept in memory only."`
}
type ChatChange struct {
	Title string `json:"title,omitempty" maxLength:"200"`
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty" enum:"read-only,ask,auto"`
}
type UserMessage struct {
	Text       string   `json:"text"`
	Attachment string   `json:"attachment,omitempty" doc:"Piped input."`
	Agent      string   `json:"agent,omitempty" doc:"Hands the message straight to this subagent, as a leading @name does."`
	Replaces   string   `json:"replaces,omitempty" doc:"The id of an earlier message. The chat is rewound to just before it."`
	LeadModel  bool     `json:"lead_model,omitempty" doc:"A subagent whose model is missing uses the lead's."`
	Allow      []string `json:"allow,omitempty" doc:"Tools whose calls are approved in advance."`
	Unattended bool     `json:"unattended,omitempty" doc:"Nobody can be asked, so a call that needs approval is denied."`
	Environ    []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}
type Answer struct {
	Decision string `json:"decision" enum:"once,chat,project,deny"`
	Reason   string `json:"reason,omitempty" maxLength:"4000" doc:"Passed to the model with a denial."`
}

func (e *Engine) Chats() ([]view.Chat, error)                                     { return nil, nil }
func (e *Engine) CreateChat(NewChat) (view.Chat, error)                           { return view.Chat{}, nil }
func (e *Engine) ChangeChat(id string, change ChatChange) (view.Chat, error)      { return view.Chat{}, nil }
func (e *Engine) DeleteChat(id string) error                                      { return nil }
func (e *Engine) Update(id string, since feed.Revision) (*view.ChatUpdate, error) { return nil, nil }
func (e *Engine) Send(id string, message UserMessage) (string, error)             { return "", nil }
func (e *Engine) Unqueue(id, message string) error                                { return nil }
func (e *Engine) Stop(id, run string) error                                       { return nil }
func (e *Engine) Steer(id, run, text string) error                                { return nil }
func (e *Engine) Decide(id, approval string, answer Answer) error                 { return nil }
func (e *Engine) SettleUndo(id string, undo bool) ([]string, error)               { return nil, nil }
func (e *Engine) Requests(id, run string, step int) ([]string, error)             { return nil, nil }
func (e *Engine) Grants() ([]view.Grant, error)                                   { return nil, nil }
func (e *Engine) Revoke(id string) error                                          { return nil }
