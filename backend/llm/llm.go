// Package llm is what the engine knows about a model server, whichever one it is.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"
)

// Host is one server of models. Its methods are safe for concurrent use.
type Host interface {
	// Name labels the host for people, such as "Ollama".
	Name() string
	// URL is where it is, without any password. Hosts with the same one share a queue.
	URL() string
	// Ping is ErrUnreachable unless the server answers. It waits for no model.
	Ping(ctx context.Context) error
	// Describe reports what a model can do. With an empty name it picks the installed model best suited to chat.
	Describe(ctx context.Context, model string) (Info, error)
	// LoadedWindow is the window at which the model is in memory now, or 0 if it is not.
	LoadedWindow(ctx context.Context, model string) (int, error)
	// Cache says how the host holds a model and its prompts now. It is zero if the host does not tell.
	Cache(ctx context.Context, model string) (Cache, error)
	// Encode returns the exact body that Chat sends for the request.
	Encode(Request) ([]byte, error)
	// Chat streams one reply. It never lets the server truncate the prompt, and a stream that lacks its final
	// chunk is an error.
	Chat(ctx context.Context, request Request, stream func(Delta)) (Reply, error)
}

// The failures that callers act on. Hosts wrap them with a message that says what to do next.
var (
	ErrUnreachable   = errors.New("the model server is not answering")
	ErrBusy          = errors.New("the model server takes no more requests for now")
	ErrKey           = errors.New("the model server needs another key")
	ErrNoModel       = errors.New("no model is installed")
	ErrModelMissing  = errors.New("the model is not installed")
	ErrOverflow      = errors.New("the request does not fit the model's window")
	ErrCutStream     = errors.New("the reply stopped before it was complete")
	ErrMalformedCall = errors.New("the model wrote a tool call that the server could not parse")
)

// Fail returns an error that reads as its message alone, and matches its kind under errors.Is.
func Fail(kind error, format string, args ...any) error {
	return failure{kind, fmt.Sprintf(format, args...)}
}

type failure struct {
	kind    error
	message string
}

func (f failure) Error() string { return f.message }
func (f failure) Unwrap() error { return f.kind }

// OnThisMachine reports whether an address is a loopback one.
func OnThisMachine(address *url.URL) bool {
	name := address.Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// Info describes an installed model.
type Info struct {
	Name       string // as the host lists it
	Digest     string
	Parameters int64 // 0 if unknown
	Tools      bool
	Thinking   bool
	Vision     bool
	Remote     bool // requests leave this machine
	// TrainedWindow is the longest context the weights support, or 0 if unknown.
	TrainedWindow int
	// PreferredWindow is the context that the model's own configuration sets, or 0.
	PreferredWindow int
	// MemoryWindow is the longest context that fits in memory beside the weights, or 0 if unknown.
	MemoryWindow int
}

// Cache is what has to be known before a model is given a prompt that nobody has asked for yet.
type Cache struct {
	// Window is the one at which the model is in memory, or 0. Vacant is set if no model is, so a load evicts none.
	Window int
	Vacant bool
	// KeepsDisplaced is set if a prompt outlasts the next request of another conversation.
	KeepsDisplaced bool
	// ToolsFirst is set if the model reads its tools before its system prompt.
	ToolsFirst bool
}

// Role says who wrote a message.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role     Role
	Content  string
	Thinking string
	Calls    []Call
	Images   [][]byte
	// CallID and ToolName tie a Tool message to the call that it answers.
	CallID   string
	ToolName string
}

// Call is a model's request to run a tool. Args is a JSON object.
type Call struct {
	ID   string
	Name string
	Args json.RawMessage
}

// ToolSpec offers a tool. Parameters is a JSON Schema, and its property order reaches the model.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  json.RawMessage
}

// Sampling holds the options that may differ between requests without reloading a model. Nil leaves the model's own.
type Sampling struct {
	Temperature     *float64 `json:"temperature,omitempty"`
	TopP            *float64 `json:"top_p,omitempty"`
	MinP            *float64 `json:"min_p,omitempty"`
	TopK            *int     `json:"top_k,omitempty"`
	PresencePenalty *float64 `json:"presence_penalty,omitempty"`
	RepeatPenalty   *float64 `json:"repeat_penalty,omitempty"`
}

// Effort is how hard a model should think. Hosts map it to what the model supports.
type Effort string

// The efforts. A model that cannot think is always sent EffortOff.
const (
	EffortOff    Effort = "off"
	EffortLow    Effort = "low"
	EffortMedium Effort = "medium"
	EffortHigh   Effort = "high"
)

// Request asks for one reply.
type Request struct {
	Model    string
	Messages []Message
	Tools    []ToolSpec
	// Format is a JSON Schema that constrains the reply. It is never combined with Tools.
	Format json.RawMessage
	// Window is the context to load the model with. Changing it reloads the model.
	Window int
	// MaxTokens caps the reply and is always positive.
	MaxTokens int
	Effort    Effort
	Sampling  Sampling
}

// Delta is a piece of a reply as it streams.
type Delta struct {
	Content  string
	Thinking string
}

// Reply is a complete answer from a model.
type Reply struct {
	Content  string
	Thinking string
	Calls    []Call
	// CutOff is set when the reply ran into MaxTokens or the end of the window.
	CutOff bool
	Usage  Usage
}

// Usage is what a request cost. PromptTokens includes those served from the cache.
type Usage struct {
	PromptTokens int
	OutputTokens int
	Loading      time.Duration
	Reading      time.Duration
	Writing      time.Duration
}
