// Package run defines the events of a run's log and what follows from them. It is pure.
//
// Events are stored, so the name and JSON form of each kind are permanent.
package run

import (
	"encoding/json"
	"time"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// Lead is the agent name of a chat's own run.
const Lead = "lead"

// TaskTool is the tool by which a run delegates. A call to BatchTool is logged as one such call for each task.
const (
	TaskTool  = "task"
	BatchTool = "task_batch"
)

// CompactCommand is the message that has a chat's history replaced by a summary.
const CompactCommand = "/compact"

// Event is one entry of a log. Seq counts from 1 within its run.
type Event struct {
	Seq  int
	At   time.Time
	Body Body
}

// Body is one of the kinds of event below.
type Body interface {
	apply(*State, Event)
}

// Opened is the first event of every run.
type Opened struct {
	Agent     string `json:"agent"`
	Color     string `json:"color,omitempty"`
	Title     string `json:"title,omitempty"`
	Parent    string `json:"parent,omitempty"`
	Workspace string `json:"workspace"`
	Kind      Kind   `json:"kind,omitempty"`
	// Terms are what a delegation asked for besides its prompt.
	Terms Terms `json:"terms,omitzero"`
	// Unlisted keeps a chat out of the list of chats.
	Unlisted bool `json:"unlisted,omitempty"`
}

// Kind says what does a run's work. The empty one is a model.
type Kind string

// The kinds of run that need no model.
const (
	// Errand is one slow tool call.
	Errand Kind = "errand"
	// Workflow hands the steps of a plan to subagents.
	Workflow Kind = "workflow"
	// Reported is another program's work, of which it tells Drover.
	Reported Kind = "reported"
)

// UsesAgents reports whether models do the work, so that it has a receipt.
func (k Kind) UsesAgents() bool { return k == "" || k == Workflow }

// Terms say how a subagent is to run.
type Terms struct {
	Model       string `json:"model,omitempty"`
	ProjectPath string `json:"project_path,omitempty"`
	Isolated    bool   `json:"isolated,omitempty"`
}

// Configured changes a chat's settings. An empty field keeps its value.
type Configured struct {
	Title string      `json:"title,omitempty"`
	Model string      `json:"model,omitempty"`
	Mode  policy.Mode `json:"mode,omitempty"`
}

// Asked begins a turn, with the user's message or a subagent's task.
type Asked struct {
	ID         string   `json:"id"`
	Text       string   `json:"text"`
	Attachment string   `json:"attachment,omitempty"`
	Images     [][]byte `json:"images,omitempty"`
	// Background is what a subagent is told besides its task, such as the previous exchange.
	Background string `json:"background,omitempty"`
	// Results are those of the jobs that ended since the lead's last turn. Briefing marks a turn begun for them alone.
	Results  []JobResult `json:"results,omitempty"`
	Briefing bool        `json:"briefing,omitempty"`
	// Branch is where the workspace's git checkout stood.
	Branch string `json:"branch,omitempty"`
}

// Queued holds a message until its run is ready for it.
type Queued struct {
	Message Asked `json:"message"`
}

// Withdrawn takes a message out of the queue.
type Withdrawn struct {
	ID string `json:"id"`
}

// Prepared records what the turn runs with. A later one in the same turn replaces it.
type Prepared struct {
	Host     string   `json:"host"`
	Model    string   `json:"model"`
	Digest   string   `json:"digest,omitempty"`
	Window   int      `json:"window"`
	Remote   bool     `json:"remote,omitempty"`
	Guided   bool     `json:"guided,omitempty"`
	MaxSteps int      `json:"max_steps"`
	Tools    []string `json:"tools,omitempty"`
	// Roster and Skills are the names that the chat's prompt lists. Hint names further ones that match this message.
	Roster []string `json:"roster,omitempty"`
	Skills []string `json:"skills,omitempty"`
	Hint   string   `json:"hint,omitempty"`
}

// Origin says who decided on a step.
type Origin string

// The origins of a step.
const (
	ByModel Origin = "model"
	// ByGrounding is a lookup that Drover made before the first request.
	ByGrounding Origin = "grounding"
	// ByDrover is any other step that needed no model.
	ByDrover Origin = "drover"
)

// Replied is a step: some text, some calls, or both. A step without calls is the turn's answer.
type Replied struct {
	Origin   Origin `json:"origin"`
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	Calls    []Call `json:"calls,omitempty"`
	// Shortfall is set when the step is known to leave the task unfinished.
	Shortfall *Shortfall `json:"shortfall,omitempty"`
	Cost
}

// Shortfall says how and why an answer falls short.
type Shortfall struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
}

// CutOff is the shortfall of an answer that ran into its length limit.
func CutOff() *Shortfall {
	return &Shortfall{Status: Partial, Reason: "The reply was cut off at its length limit. Ask for the rest, or for less at once."}
}

// Cost is the model requests behind an event.
type Cost struct {
	Requests []Request `json:"requests,omitempty"`
}

// Request is one request to a model. Its body is stored as a difference, because each repeats most of the last.
type Request struct {
	// Shared is how many bytes the body has in common with the start of the run's previous one, and Rest follows them.
	Shared       int    `json:"shared,omitempty"`
	Rest         string `json:"rest"`
	PromptTokens int    `json:"prompt_tokens"`
	OutputTokens int    `json:"output_tokens"`
	// It was sent At, after being Queued for the host, and then Took until its end.
	At     time.Time     `json:"at,omitzero"`
	Queued time.Duration `json:"queued_ns,omitempty"`
	Took   time.Duration `json:"took_ns,omitempty"`
	// Host and Model are set if they are not the turn's own.
	Host  string `json:"host,omitempty"`
	Model string `json:"model,omitempty"`
	// Loaded is set when the model had to be loaded for it.
	Loaded  bool          `json:"loaded,omitempty"`
	Loading time.Duration `json:"loading_ns,omitempty"`
	Reading time.Duration `json:"reading_ns,omitempty"`
	Writing time.Duration `json:"writing_ns,omitempty"`
}

// Call asks for a tool. Args is a JSON object.
type Call struct {
	ID      string          `json:"id"`
	Tool    string          `json:"tool"`
	Args    json.RawMessage `json:"args"`
	Subject string          `json:"subject,omitempty"`
	// Background goes to the subagent of a delegation that Drover made, beside its task.
	Background string `json:"background,omitempty"`
	// Batched marks a task of a batch, whose report is cut to the setting's length.
	Batched bool `json:"batched,omitempty"`
}

// Decided records the user's answer to an approval.
type Decided struct {
	Call     string          `json:"call"`
	Effects  []policy.Effect `json:"effects"`
	Decision string          `json:"decision"`
	Reason   string          `json:"reason,omitempty"`
}

// CallStarted is committed before a call has any effect. With no CallFinished after it, the outcome is unknown.
type CallStarted struct {
	Call string `json:"call"`
	// Run is the subagent's run, for a delegation.
	Run     string          `json:"run,omitempty"`
	Effects []policy.Effect `json:"effects,omitempty"`
}

// Outcome is how a call ended.
type Outcome string

// The outcomes of a call.
const (
	CallOK          Outcome = "ok"
	CallFailed      Outcome = "failed"
	CallDenied      Outcome = "denied"
	CallInterrupted Outcome = "interrupted"
)

// CallFinished is a call's result. Every call gets exactly one.
type CallFinished struct {
	Call    string             `json:"call"`
	Outcome Outcome            `json:"outcome"`
	Text    string             `json:"text"`
	Summary string             `json:"summary,omitempty"`
	Seen    map[string]string  `json:"seen,omitempty"`
	Changes []workspace.Change `json:"changes,omitempty"`
	Page    *tool.Page         `json:"page,omitempty"`
	Fetched []string           `json:"fetched,omitempty"`
	Links   []string           `json:"links,omitempty"`
	// Diff is what an external agent says that the call changed. It is for reading.
	Diff string `json:"diff,omitempty"`
	// Ran is set on a call that had its effects although it did not succeed, such as a command that exited with 1.
	Ran bool `json:"ran,omitempty"`
	// Needs lists the tools that were denied for want of anyone to ask, and that --allow would have let run.
	Needs []string `json:"needs,omitempty"`
	// Uncovered says why undo may miss some of the call's changes. Isolated is set if they were made in a worktree.
	Uncovered string `json:"uncovered,omitempty"`
	Isolated  bool   `json:"isolated,omitempty"`
	// Branch is where the git checkout stood after a job's call that may have moved it.
	Branch string `json:"branch,omitempty"`
	// Report and Receipt are how a delegation ended and what it did.
	Report  *Ended   `json:"report,omitempty"`
	Receipt *Receipt `json:"receipt,omitempty"`
}

// NoteKind says why a note was added to a turn.
type NoteKind string

// The kinds of note.
const (
	Steering  NoteKind = "steering"  // the user's words to a running subagent
	Nudge     NoteKind = "nudge"     // a warning against repeating a call
	Slip      NoteKind = "slip"      // a reply was unusable
	SentBack  NoteKind = "sent_back" // an answer rested on no call
	Advice    NoteKind = "advice"    // an advisor's remark on the way
	Objection NoteKind = "objection" // an advisor's remark on an answer, which is then given again
	WrapUp    NoteKind = "wrap_up"   // no more tools: the next reply is a partial report
	Notice    NoteKind = "notice"    // for the user alone
)

// Noted adds a remark between steps.
type Noted struct {
	Kind     NoteKind `json:"kind"`
	ForModel string   `json:"for_model,omitempty"`
	ForUser  string   `json:"for_user"`
}

// Compacted leaves everything before the event numbered Keep out of later requests, except the current task.
type Compacted struct {
	Keep int `json:"keep"`
	// Summary stands in for what is left out. With none, the last one still holds.
	Summary string `json:"summary,omitempty"`
}

// Status is how a turn ended.
type Status string

// The statuses of an ended turn.
const (
	Completed Status = "completed"
	Partial   Status = "partial"
	Denied    Status = "denied"
	Failed    Status = "failed"
	Stopped   Status = "stopped"
)

// Ended closes a turn.
type Ended struct {
	Status  Status   `json:"status"`
	Answer  string   `json:"answer,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
	// Flags lists what the answer claims and the log does not bear out.
	Flags []string `json:"flags,omitempty"`
	// Context estimates the tokens that the run's next request would start from.
	Context int `json:"context,omitempty"`
	Cost
}

// Reason says why the turn ended.
func (b Ended) Reason() string {
	switch {
	case b.Problem != nil:
		return b.Problem.Message
	case b.Status == Stopped:
		return "The user stopped it."
	case b.Status == Denied:
		return "A call that it needed was denied."
	case b.Status == Partial:
		return "Part of the work was not finished."
	default:
		return "It gave its answer."
	}
}

// Rewound abandons the turn that began with the event numbered To, and all later ones.
type Rewound struct {
	To int `json:"to"`
}

// UndoSettled closes the offer to undo the edits of abandoned turns.
type UndoSettled struct {
	Undone bool `json:"undone"`
}
