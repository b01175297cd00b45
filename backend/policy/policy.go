// Package policy decides whether a call may run. It is pure.
package policy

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
func (g Grant) Label() string { return "" }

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
func Decide(rights Rights, effects []Effect) Decision { return Decision{} }
