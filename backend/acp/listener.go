package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"drover/backend/external"
	"drover/backend/llm"
)

// listener passes what a program says on to an observer.
type listener struct {
	observer external.Observer
	asking   sync.WaitGroup

	mu        sync.Mutex
	calls     map[sdk.ToolCallId]*toolCall
	dismissed bool
}

// listen takes the updates itself and forwards the rest. The SDK would queue them, and drop the connection when a
// burst fills its queue. This way the program waits.
func (l *listener) listen(messages io.Reader, forward io.Writer) {
	for reader := bufio.NewReader(messages); ; {
		line, err := reader.ReadBytes('\n')
		var message struct {
			Method string
			Params json.RawMessage
		}
		var notification sdk.SessionNotification
		if json.Unmarshal(line, &message) != nil || message.Method != sdk.ClientMethodSessionUpdate {
			_, _ = forward.Write(line) // it fails only once the session is closed
		} else if json.Unmarshal(message.Params, &notification) == nil {
			l.hear(notification.Update)
		}
		if err != nil {
			return
		}
	}
}

func (l *listener) hear(update sdk.SessionUpdate) {
	switch {
	case update.AgentMessageChunk != nil:
		l.observer.Say(llm.Delta{Content: textOf(update.AgentMessageChunk.Content)})
	case update.AgentThoughtChunk != nil:
		l.observer.Say(llm.Delta{Thinking: textOf(update.AgentThoughtChunk.Content)})
	case update.Notice != nil:
		l.observer.Notice(update.Notice.Title)
	case update.ToolCall != nil:
		c := update.ToolCall
		l.observer.Report(l.merge(c.ToolCallId, toolCall{c.Kind, c.Status, c.Title, c.Locations, c.Content, c.RawInput, c.RawOutput}))
	case update.ToolCallUpdate != nil:
		c := update.ToolCallUpdate
		l.observer.Report(l.merge(c.ToolCallId, newsOf(sdk.ToolCallUpdate{
			Kind: c.Kind, Status: c.Status, Title: c.Title, Locations: c.Locations, Content: c.Content, RawInput: c.RawInput, RawOutput: c.RawOutput,
		})))
	}
}

func (l *listener) merge(id sdk.ToolCallId, news toolCall) external.Call {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls[id] == nil {
		l.calls[id] = &toolCall{}
	}
	l.calls[id].take(news)
	return l.calls[id].describe(id)
}

// answer never picks an option that says always: Drover keeps the standing approvals, where they can be revoked.
func (l *listener) answer(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var asked sdk.RequestPermissionRequest
	if err := json.Unmarshal(params, &asked); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	outcome := sdk.NewRequestPermissionOutcomeCancelled()
	if !l.admit() {
		return sdk.RequestPermissionResponse{Outcome: outcome}, nil
	}
	defer l.asking.Done()
	find := func(kind sdk.PermissionOptionKind) int {
		return slices.IndexFunc(asked.Options, func(option sdk.PermissionOption) bool { return option.Kind == kind })
	}
	chosen, allowing := find(sdk.PermissionOptionKindRejectOnce), find(sdk.PermissionOptionKindAllowOnce)
	call := l.merge(asked.ToolCall.ToolCallId, newsOf(asked.ToolCall))
	if allowing < 0 {
		l.observer.Notice("It asked for a permission that could not be given just once, so it was refused: " + call.Title)
	} else if l.observer.Permit(ctx, call) {
		chosen = allowing
	}
	if chosen >= 0 {
		outcome = sdk.NewRequestPermissionOutcomeSelected(asked.Options[chosen].OptionId)
	}
	return sdk.RequestPermissionResponse{Outcome: outcome}, nil
}

func (l *listener) admit() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.dismissed {
		l.asking.Add(1)
	}
	return !l.dismissed
}

// dismiss waits for the open questions, which the end of the connection withdraws, and takes no more.
func (l *listener) dismiss() {
	l.mu.Lock()
	l.dismissed = true
	l.mu.Unlock()
	l.asking.Wait()
}
