// Package policy decides whether a call may run. It is pure.
package policy

import (
	"slices"
	"strings"
)

// Mode caps the rights of every run in a chat.
type Mode string

// The modes, from the fewest rights to the most.
const (
	ReadOnly Mode = "read-only"
	Ask      Mode = "ask"
	Auto     Mode = "auto"
)

// Kind is a row of the rights table.
type Kind string

// The kinds. They are stored in grants, so their values are permanent.
const (
	// Read looks at the workspace, apart from its secret files.
	Read Kind = "read"
	// PrivateRead looks at a secret file, or at anything outside the workspace.
	PrivateRead Kind = "private-read"
	// Edit changes a file in the workspace.
	Edit Kind = "edit"
	// Command runs in the sandbox with the workspace read-only.
	Command Kind = "command"
	// WritingCommand runs in the sandbox with the workspace writable.
	WritingCommand Kind = "writing-command"
	// DestructiveCommand may destroy what undo cannot restore.
	DestructiveCommand Kind = "destructive-command"
	// NetworkCommand runs in the sandbox with the network.
	NetworkCommand Kind = "network-command"
	// LastingCommand goes on after its call with the workspace writable, so nothing checks what it creates there.
	LastingCommand Kind = "lasting-command"
	// UnconfinedCommand runs with all of the user's rights, because no sandbox works.
	UnconfinedCommand Kind = "unconfined-command"
	// RemoteModel sends the project's text off this machine, to a model that the project's own files chose.
	RemoteModel Kind = "remote-model"
	// ReadingMCP calls an MCP tool that the user marked as reading, and OtherMCP any other.
	ReadingMCP Kind = "reading-mcp"
	OtherMCP   Kind = "other-mcp"
	// ProjectProgram starts or contacts what a project's own files name. Its target changes whenever the entry does.
	ProjectProgram Kind = "project-program"
	// ExternalAgent starts a program that does an agent's work outside the sandbox. ExternalCall is what one asks
	// leave for, where no other kind fits.
	ExternalAgent Kind = "external-agent"
	ExternalCall  Kind = "external-call"
	// Web searches, or fetches an address that came from the user, a result or a fetched page.
	Web Kind = "web"
	// ComposedFetch fetches an address that the model made up, which could carry what it has read.
	ComposedFetch Kind = "composed-fetch"
	// PrivateFetch connects to this machine or its local network.
	PrivateFetch Kind = "private-fetch"
	// Remember adds to the project's memory.
	Remember Kind = "remember"
	// OtherFolder has a subagent work in a folder outside the workspace.
	OtherFolder Kind = "other-folder"
	// Recover repeats a call whose outcome is unknown, or lets a job go on after the branch has moved.
	Recover Kind = "recover"
	// Gate lets a workflow's step start.
	Gate Kind = "gate"
	// ProtectedChange changes what grants rights or runs later: agent files, settings, .git.
	ProtectedChange Kind = "protected-change"
)

// Effect is one thing that a call would do. Target is the path or command that it does it to.
type Effect struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"`
}

// Grant is a standing approval. It is stored, so its JSON form is permanent.
type Grant struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"`
}

// Label completes "Allow …", such as "edits" or "this command".
func (g Grant) Label() string {
	if g.Kind == PrivateRead {
		return "reading " + g.Target
	}
	return table[g.Kind].label
}

// AnyArguments ends the target of a rule for a command, such as "npm install …", that holds whatever follows.
const AnyArguments = "…"

// Describe completes "Allow …" for the grants of one decision. It names the commands if a rule is wider than the call.
func Describe(grants []Grant) string {
	var commands []string
	for _, grant := range grants {
		if strings.HasPrefix(grant.Label(), thisCommand) && !slices.Contains(commands, grant.Target) {
			commands = append(commands, grant.Target)
		}
	}
	label := grants[0].Label()
	if !slices.ContainsFunc(commands, func(command string) bool { return strings.HasSuffix(command, AnyArguments) }) {
		return label
	}
	return strings.Replace(label, thisCommand, "“"+strings.Join(commands, "” and “")+"”", 1)
}

// Rights is all that the user has allowed.
type Rights struct {
	Mode   Mode
	Grants []Grant
	// Preapproved is set when the user named the call's tool with --allow.
	Preapproved bool
}

// Verdict is the answer to a call.
type Verdict int

// The verdicts. The zero value denies.
const (
	Deny Verdict = iota
	NeedsApproval
	Allow
)

// Decision is a verdict with what follows from it.
type Decision struct {
	Verdict Verdict
	// Reason explains any verdict but Allow, to the user and to the model.
	Reason string
	// Grants would let calls like this one run unasked. It is empty where every call must be approved by itself.
	Grants []Grant
	// Preapprovable says whether --allow would have answered the question.
	Preapprovable bool
}

// Decide applies the rights table. The strictest effect decides, and an unknown kind is denied.
func Decide(rights Rights, effects []Effect) Decision {
	var open []Effect
	for _, effect := range effects {
		row, known := table[effect.Kind]
		if !known {
			return Decision{Reason: "Drover has no rule for what this call would do, so it is not allowed."}
		}
		switch row.verdict(rights.Mode) {
		case Deny:
			return Decision{Reason: "This chat is read-only, and the call would " + row.action + ". The user can change the chat's mode."}
		case NeedsApproval:
			if !rights.cover(effect) {
				open = append(open, effect)
			}
		case Allow:
		}
	}
	if len(open) == 0 {
		return Decision{Verdict: Allow}
	}
	return question(open)
}

func (r Rights) cover(effect Effect) bool {
	grant, grantable := grantFor(effect)
	return grantable && (r.Preapproved || slices.Contains(r.Grants, grant))
}

// question asks about every open effect at once, so that one approval never hides another.
func question(open []Effect) Decision {
	decision := Decision{Verdict: NeedsApproval, Preapprovable: true}
	var actions []string
	for _, effect := range open {
		if action := table[effect.Kind].action; !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
		grant, grantable := grantFor(effect)
		decision.Preapprovable = decision.Preapprovable && grantable
		if !slices.Contains(decision.Grants, grant) {
			decision.Grants = append(decision.Grants, grant)
		}
	}
	if !decision.Preapprovable {
		decision.Grants = nil
	}
	decision.Reason = "This would " + strings.Join(actions, ", and ") + "."
	return decision
}
