package ollamatest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// Reply is what the model does with one request.
type Reply struct {
	Thinking string
	Content  string // streamed a word at a time, and cut at num_predict
	Calls    []Call
	// Unconstrained replaces Content where a server ignores format: on Legacy, for a thinking model told not to think.
	Unconstrained string
	// CutOff ends the reply for length.
	CutOff bool
	Fault  Fault

	// Delay comes before each chunk.
	Delay time.Duration
	// Gate holds back the first chunk, and FinishGate the last.
	Gate, FinishGate *Gate
}

// Call is a tool call. Args is a JSON object.
type Call struct {
	Name string
	Args string
}

// Saying is a reply of text.
func Saying(content string) Reply { return Reply{Content: content} }

// Calling is a reply of one tool call.
func Calling(name, args string) Reply { return Reply{Calls: []Call{{name, args}}} }

// Fault is a way in which a reply goes wrong, after its text has streamed.
type Fault string

// The faults of the real server.
const (
	// CutStream ends the response cleanly, with no done chunk and no error.
	CutStream Fault = "cut-stream"
	// DroppedConnection closes the connection in the middle of a line.
	DroppedConnection Fault = "dropped-connection"
	// RunnerCrash is an error line in a 200 response, or a 500 if nothing has streamed.
	RunnerCrash Fault = "runner-crash"
	// ParserError is a tool call that a built-in parser rejects, reported in the same two ways.
	ParserError Fault = "parser-error"
	// StuckSlot is a ParserError after which Legacy never answers for that model again, until it is unloaded.
	StuckSlot Fault = "stuck-slot"
	// SwallowedCall is a call that the template parser discards: tokens were generated, and the reply is empty.
	SwallowedCall Fault = "swallowed-call"
	// Overflow refuses the request as too long, whatever its size.
	Overflow Fault = "overflow"
)

// Gate holds a reply until the test releases it.
type Gate struct {
	reached, released context.Context
	reach, release    context.CancelFunc
}

// NewGate makes a closed gate.
func NewGate() *Gate {
	g := &Gate{}
	g.reached, g.reach = context.WithCancel(context.Background())
	g.released, g.release = context.WithCancel(context.Background())
	return g
}

// Reached is closed once a request has come to the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached.Done() }

// Release opens the gate for good.
func (g *Gate) Release() { g.release() }

// pass waits at a gate, if there is one, and reports whether the client is still there.
func (g *Gate) pass(ctx context.Context) bool {
	if g != nil {
		g.reach()
		select {
		case <-g.released.Done():
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func pause(ctx context.Context, delay time.Duration) bool {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Request is a chat request. Its Messages are those that the model saw, so after any truncation.
type Request struct {
	api.ChatRequest
	// Body is the request exactly as it was sent.
	Body []byte
	// Dropped counts the messages that the server silently removed.
	Dropped int
	// PromptTokens is reckoned at four bytes a token. CachedTokens of them did not have to be read again.
	PromptTokens, CachedTokens int
}

// System is the text of the system messages.
func (r Request) System() string {
	var parts []string
	for _, message := range r.Messages {
		if message.Role == "system" {
			parts = append(parts, message.Content)
		}
	}
	return strings.Join(parts, "\n\n")
}

// Last is the newest message.
func (r Request) Last() api.Message {
	if len(r.Messages) == 0 {
		return api.Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// Mentions reports whether any message contains a text.
func (r Request) Mentions(text string) bool {
	return slices.ContainsFunc(r.Messages, func(m api.Message) bool { return strings.Contains(m.Content, text) })
}

// ToolNames are the tools on offer, in order.
func (r Request) ToolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// Window is the request's num_ctx, or 0.
func (r Request) Window() int { return r.option("num_ctx") }

// isWarmUp reports whether the request only has the server read its prompt. It takes no scripted reply.
func (r Request) isWarmUp() bool { return r.option("num_predict") == 1 }

func (r Request) option(name string) int {
	number, _ := r.Options[name].(float64)
	return int(number)
}

// prompt stands in for the rendered template, with the tools first.
func (r Request) prompt() string {
	var text strings.Builder
	if len(r.Tools) > 0 {
		fmt.Fprint(&text, r.Tools)
	}
	for _, message := range r.Messages {
		text.WriteString("<" + message.Role + ">" + message.Content)
		for _, call := range message.ToolCalls {
			text.WriteString(call.Function.Name + call.Function.Arguments.String())
		}
	}
	return text.String()
}

func tokens(text string) int { return (len(text) + 3) / 4 }

func (c Call) encode(id string, index int) (api.ToolCall, error) {
	call := api.ToolCall{ID: id, Function: api.ToolCallFunction{Index: index, Name: c.Name}}
	if c.Args == "" {
		return call, nil
	}
	err := json.Unmarshal([]byte(c.Args), &call.Function.Arguments)
	return call, err
}
