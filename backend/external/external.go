// Package external is what the engine knows of another program that does an agent's work.
package external

import (
	"context"
	"encoding/json"

	"drover/backend/llm"
	"drover/backend/run"
)

// Program is an external agent that is ready to start.
type Program interface {
	// Name is for people, such as OpenCode.
	Name() string
	// Command is its command line, as written.
	Command() string
	// Start opens a session in a folder. environ is the client's, or nil. The session is cancelled when ctx ends.
	Start(ctx context.Context, folder string, environ []string, observer Observer) (Session, error)
}

// Session is a conversation with a running program.
type Session interface {
	// Model is the one that the program says it uses, or empty.
	Model() string
	// Prompt returns when the program has finished with a message.
	Prompt(ctx context.Context, text string, images [][]byte) (Outcome, error)
	// Close ends the program and all that it started. The observer hears nothing after it returns.
	Close()
}

// Outcome is how a program left a message.
type Outcome struct {
	Shortfall                  *run.Shortfall
	PromptTokens, OutputTokens int
}

// Observer hears of the work in the order in which it happens. Only Permit may wait, and calls to it may overlap.
type Observer interface {
	Say(llm.Delta)
	Notice(text string)
	// Report gets all that is known of a call, whenever any of it changes.
	Report(Call)
	// Permit reports whether a call may be made this once.
	Permit(ctx context.Context, call Call) bool
}

// Stage is how far a call has come.
type Stage int

// The stages, in order.
const (
	Planned Stage = iota
	Running
	Succeeded
	Failed
)

// Call is a tool call as the program describes it.
type Call struct {
	ID    string
	Stage Stage
	// Tool is Drover's name for the like of it, or else the program's own words.
	Tool string
	// Title is the program's own description.
	Title string
	// Target is its command, address or pattern, and Paths are the files that it names.
	Target string
	Paths  []string
	Args   json.RawMessage
	Output string
	// Edits may hold just the changed part of a file.
	Edits []Edit
}

// Edit is a text before and after a call.
type Edit struct {
	Path          string
	Created       bool
	Before, After string
}
