// Package view projects run logs into what clients show. Its types are the API's, and none of them is stored.
package view

import "time"

// Chat is a conversation with the lead.
type Chat struct {
	ID        string    `json:"id" doc:"Also the id of the lead's run."`
	Title     string    `json:"title" doc:"Empty until the first message."`
	Workspace string    `json:"workspace"`
	Model     string    `json:"model,omitempty" doc:"Absent means the default model."`
	Mode      string    `json:"mode" enum:"read-only,ask,auto"`
	Incognito bool      `json:"incognito,omitempty"`
	State     string    `json:"state" enum:"idle,working,needs_you"`
	Jobs      int       `json:"jobs,omitempty" doc:"How many of its jobs have not ended."`
	UpdatedAt time.Time `json:"updated_at"`
}

// ChatUpdate brings a client's copy of a chat up to date. Every field but Runs replaces the client's value.
type ChatUpdate struct {
	Chat      Chat            `json:"chat"`
	From      int             `json:"from,omitempty" doc:"The lead's items before this index are left out. Send it with the next call."`
	RunIDs    []string        `json:"run_ids" doc:"The lead's run, then those of the turns that are not left out, oldest first, then other jobs that matter to them."`
	Runs      []Run           `json:"runs,omitempty" doc:"The runs that changed."`
	Approvals []Approval      `json:"approvals,omitempty" doc:"What waits for the user, oldest first."`
	Queued    []QueuedMessage `json:"queued,omitempty"`
	Undo      *UndoOffer      `json:"undo,omitempty"`
	Commands  []Command       `json:"commands,omitempty" doc:"Those that are or can be left running."`
	Changes   ChangeStatus    `json:"changes"`
}

// Run is the lead's transcript or a subagent's pane. Status, times, usage and receipt are those of its latest turn.
type Run struct {
	ID          string      `json:"id"`
	Agent       string      `json:"agent" doc:"The lead's is lead."`
	Color       string      `json:"color,omitempty" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Title       string      `json:"title,omitempty" doc:"A subagent's task in a few words."`
	Parent      string      `json:"parent,omitempty" doc:"The run that delegated to it."`
	Job         string      `json:"job,omitempty" doc:"Its id as a job, if it is or was one."`
	NoModel     bool        `json:"no_model,omitempty" doc:"Work that needs no model, and so has no runtime."`
	Awaited     bool        `json:"awaited,omitempty" doc:"The lead waits for it, so it can be moved to the background."`
	Resumable   bool        `json:"resumable,omitempty"`
	Graph       []GraphStep `json:"graph,omitempty" doc:"A workflow's steps."`
	Runtime     Runtime     `json:"runtime"`
	Status      string      `json:"status" enum:"idle,running,completed,partial,denied,failed,stopped"`
	Step        int         `json:"step" doc:"Model turns taken so far."`
	MaxSteps    int         `json:"max_steps"`
	ContextUsed int         `json:"context_used" doc:"Tokens, out of runtime.window."`
	StartedAt   time.Time   `json:"started_at"`
	EndedAt     *time.Time  `json:"ended_at,omitempty"`
	Live        *Live       `json:"live,omitempty" doc:"Present while it runs."`
	Report      string      `json:"report,omitempty" doc:"A subagent's answer, once it has ended."`
	Problem     *Problem    `json:"problem,omitempty"`
	Receipt     Receipt     `json:"receipt"`
	Usage       Usage       `json:"usage"`
	ItemCount   int         `json:"item_count" doc:"Drop any item at or past this index."`
	Items       []Item      `json:"items,omitempty" doc:"The items that changed, each to be put at its index."`
}

// Runtime is what a run works with. Until the host has answered, it holds what was asked for.
type Runtime struct {
	Host   string `json:"host"`
	Model  string `json:"model"`
	Window int    `json:"window"`
	Remote bool   `json:"remote,omitempty" doc:"Requests leave this machine."`
	Guided bool   `json:"guided,omitempty" doc:"The model picks its steps under a schema."`
}

// Live is what a run is doing now. None of it is in the log yet.
type Live struct {
	Phase           string    `json:"phase" enum:"preparing,queued,loading,reading,thinking,writing,tool,delegating,needs_you"`
	Label           string    `json:"label" doc:"The phase in words, such as: Queued behind explorer."`
	Since           time.Time `json:"since"`
	Text            string    `json:"text,omitempty" doc:"All of the reply so far."`
	Thinking        string    `json:"thinking,omitempty"`
	TokensPerSecond float64   `json:"tokens_per_second,omitempty"`
}

// Item is one row of a transcript. Exactly one of its parts is set.
type Item struct {
	Index   int      `json:"index"`
	Message *Message `json:"message,omitempty"`
	Reply   *Reply   `json:"reply,omitempty"`
	Call    *Call    `json:"call,omitempty"`
	Notice  *Notice  `json:"notice,omitempty"`
	End     *End     `json:"end,omitempty"`
	// Request is set on the first item that a model step produced.
	Request int `json:"request,omitempty" doc:"The step whose exact requests can be fetched."`
}

// Message is what the user sent, or a subagent's task.
type Message struct {
	ID         string      `json:"id"`
	Text       string      `json:"text"`
	Attachment string      `json:"attachment,omitempty" doc:"Piped input."`
	Images     int         `json:"images,omitempty" doc:"How many it carries."`
	Results    []JobResult `json:"results,omitempty" doc:"The jobs whose results came with it."`
	Briefing   bool        `json:"briefing,omitempty" doc:"Drover began this turn for those results, and the user wrote nothing."`
}

// Reply is a model's text, in Markdown.
type Reply struct {
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
}

// Call is a tool call. With Run set it is a delegation, shown as a task card.
type Call struct {
	ID        string     `json:"id"`
	Tool      string     `json:"tool"`
	Verb      string     `json:"verb" doc:"Such as Read, Searched or Edit."`
	Subject   string     `json:"subject,omitempty"`
	Status    string     `json:"status" enum:"pending,waiting,running,ok,failed,denied,interrupted"`
	Summary   string     `json:"summary,omitempty" doc:"The outcome in a few words."`
	Arguments []Argument `json:"arguments,omitempty"`
	Output    string     `json:"output,omitempty" doc:"The result, or the output so far."`
	Diff      string     `json:"diff,omitempty" doc:"A unified diff of what it changed."`
	Automatic bool       `json:"automatic,omitempty" doc:"Drover made the call without asking the model."`
	Run       string     `json:"run,omitempty"`
}

// Argument is one argument of a call, as plain text.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Notice is something that Drover did or saw and the user should know.
type Notice struct {
	Text string `json:"text"`
}

// End closes a turn.
type End struct {
	Message string   `json:"message" doc:"The id of the message that began the turn."`
	Status  string   `json:"status" enum:"completed,partial,denied,failed,stopped"`
	Answer  string   `json:"answer,omitempty" doc:"The turn's reports and closing reply together, for clients with no transcript."`
	Problem *Problem `json:"problem,omitempty"`
	Model   string   `json:"model,omitempty"`
	Receipt Receipt  `json:"receipt"`
	Usage   Usage    `json:"usage" doc:"This run's own, without its subagents'."`
	// Needs lists the tools whose calls were denied because nobody could be asked.
	Needs []string `json:"needs,omitempty" doc:"Tools to pass to --allow."`
}

// Problem is why a turn did not complete. Message says what to do next.
type Problem struct {
	Code    string `json:"code" enum:"host_down,no_model,model_missing,settings,context,limit,interrupted,not_saved,external,other"`
	Message string `json:"message"`
	Model   string `json:"model,omitempty" doc:"The missing model."`
	Agent   string `json:"agent,omitempty" doc:"The subagent that needs it. The lead's model can stand in."`
}

// Receipt is what a turn really did, computed from its log.
type Receipt struct {
	Summary  string   `json:"summary" doc:"Such as: Read 2 files · 1 search · changed nothing."`
	Read     []string `json:"read,omitempty"`
	Searches int      `json:"searches"`
	Commands []string `json:"commands,omitempty"`
	Changed  []string `json:"changed,omitempty"`
	Fetched  []string `json:"fetched,omitempty" doc:"Web pages."`
	Isolated []string `json:"isolated,omitempty" doc:"Files changed in a worktree."`
	Denied   int      `json:"denied"`
	Flags    []string `json:"flags,omitempty" doc:"What the report claims and its log does not bear out."`
	Ended    string   `json:"ended,omitempty" doc:"Why the run ended."`
}

// Usage is what model requests cost.
type Usage struct {
	Requests     int     `json:"requests"`
	Loads        int     `json:"loads" doc:"Requests for which a model had to be loaded."`
	PromptTokens int     `json:"prompt_tokens" doc:"Cached tokens included."`
	OutputTokens int     `json:"output_tokens"`
	ModelSeconds float64 `json:"model_seconds"`
}

// QueuedMessage was sent while the lead was busy. It starts when the current turn ends.
type QueuedMessage struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// UndoOffer lists the files that abandoned turns changed.
type UndoOffer struct {
	Files []string `json:"files"`
}
