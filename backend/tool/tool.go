// Package tool defines what a tool is. A call is planned first, which changes nothing and declares its effects, and
// it runs only after those effects are allowed.
package tool

import (
	"context"
	"encoding/json"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/policy"
	"drover/backend/workspace"
)

// Tool is something that a model can call.
type Tool interface {
	Spec() llm.ToolSpec
	// Subject names what a call acts on, such as a path or a command. It accepts arguments that Plan would reject.
	Subject(args json.RawMessage) string
	// Plan checks the arguments and says what the call would do. An error is written for the model to act on.
	Plan(ctx context.Context, env Env, args json.RawMessage) (Plan, error)
}

// Conditional is a tool that is offered only where it can be used, such as lsp where a language server is installed.
type Conditional interface {
	// Usable is asked as a turn starts, so it must be quick.
	Usable(env Env) bool
}

// Env is the world of one call.
type Env struct {
	// Workspace is the folder that the run works in. Project is the chat's, which a worktree does not change.
	Workspace *workspace.Workspace
	Project   string
	Settings  config.Settings
	Chat      string
	Incognito bool
	// Vouched reports whether the user wrote a web address, or a call of this chat listed it in Result.Links.
	Vouched func(address string) bool
	Mode    policy.Mode
	// Environ is the client's environment, or nil for the login shell's. Commands get a cleaned copy.
	Environ []string
	// Seen maps each file that this run has read or written, by workspace-relative path, to its version then.
	// A suffix, which only the file tools read, marks a file that the run has seen just part of.
	Seen map[string]string
	// Keeper is nil where no command can be left running.
	Keeper Keeper
	// OutputLimit is the most bytes that Result.Text may hold.
	OutputLimit int
}

// Plan is a call that is ready to run.
type Plan struct {
	Effects []policy.Effect
	// Diff is the unified diff that an edit would make, for the person who approves it.
	Diff string
	// Reason tells that person why approval is needed, where the call alone does not.
	Reason string
	// Job, if set, is the title under which a lead's call runs in the background. Run must then be safe to repeat.
	Job string
	// Run performs the call and reports output as it appears. An error is a failed call, written for the model.
	Run func(ctx context.Context, output func(text string)) (Result, error)
}

// Result is what a call produced.
type Result struct {
	// Text goes to the model.
	Text string
	// Summary is the outcome in a few words, such as "142 lines", "3 matches" or "exit 1".
	Summary string
	// Failed marks a call that ran and did not succeed, such as a command with a non-zero exit.
	Failed bool
	// Seen holds the versions of the files that the call read or wrote, as in Env.Seen.
	Seen    map[string]string
	Changes []workspace.Change
	// Uncovered says why undo may miss some of the call's changes.
	Uncovered string
	// Page says which lines of a file Text starts with.
	Page *Page
	// Fetched lists the web pages that the call read, and Links the addresses that it found.
	Fetched, Links []string
	// Rerun is the same call with more rights, offered when this attempt failed for want of them.
	// If it is not allowed, this result stands.
	Rerun *Plan
}

// Page is a run of whole lines, counted from 1. It is stored in run logs, so its JSON form is permanent.
type Page struct {
	First int `json:"first"`
	Count int `json:"count"`
	Total int `json:"total"`
}
