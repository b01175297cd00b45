package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/buger/jsonparser"
	fastjson "github.com/segmentio/encoding/json"
)

var kinds = map[string]Body{
	"opened":           Opened{},
	"configured":       Configured{},
	"asked":            Asked{},
	"queued":           Queued{},
	"withdrawn":        Withdrawn{},
	"prepared":         Prepared{},
	"replied":          Replied{},
	"decided":          Decided{},
	"call_started":     CallStarted{},
	"call_finished":    CallFinished{},
	"noted":            Noted{},
	"compacted":        Compacted{},
	"ended":            Ended{},
	"detached":         Detached{},
	"settled":          Settled{},
	"planned":          Planned{},
	"retried":          Retried{},
	"resumed":          Resumed{},
	"entered":          Entered{},
	"applied":          Applied{},
	"worktree_removed": WorktreeRemoved{},
	"undone":           Undone{},
	"told":             Told{},
	"rewound":          Rewound{},
	"undo_settled":     UndoSettled{},
}

// ErrNewerKind marks an event that is intact but unknown to this version.
var ErrNewerKind = errors.New("update Drover to open it")

type envelope[B any] struct {
	Seq  int       `json:"seq"`
	At   time.Time `json:"at"`
	Kind string    `json:"kind"`
	Body B         `json:"body"`
}

// MarshalJSON writes the event with the name of its kind.
func (e Event) MarshalJSON() ([]byte, error) {
	for kind, body := range kinds {
		if reflect.TypeOf(body) == reflect.TypeOf(e.Body) {
			return json.Marshal(envelope[Body]{e.Seq, e.At, kind, e.Body})
		}
	}
	return nil, fmt.Errorf("%T is not a kind of event", e.Body)
}

// UnmarshalJSON refuses a kind that it does not know, since skipping one could change what the log means.
func (e *Event) UnmarshalJSON(data []byte) error {
	name, err := jsonparser.GetString(data, "kind")
	if err != nil {
		return fmt.Errorf("it holds an event of no kind: %w", err)
	}
	kind, known := kinds[name]
	if !known {
		return fmt.Errorf("it holds a %q event from a newer Drover; %w", name, ErrNewerKind)
	}
	body := reflect.New(reflect.TypeOf(kind))
	stored := envelope[any]{Body: body.Interface()}
	if err := fastjson.Unmarshal(data, &stored); err != nil {
		return err
	}
	*e = Event{stored.Seq, stored.At, body.Elem().Interface().(Body)}
	return nil
}

// UnmarshalWithoutBodies leaves the Rest of each request empty, and so spares decoding it.
func (e *Event) UnmarshalWithoutBodies(data []byte) error {
	if !bytes.Contains(data, []byte(`requests":[{`)) {
		return e.UnmarshalJSON(data)
	}
	requests, _, end, err := jsonparser.Get(data, "body", "requests")
	if err != nil {
		return e.UnmarshalJSON(data)
	}
	// A quote inside a string is escaped, so neither of these can stand in one.
	opens, closes := []byte(`"rest":"`), []byte(`","prompt_tokens"`)
	kept := data[:end-len(requests)]
	for {
		before, body, hasBody := bytes.Cut(requests, opens)
		length := bytes.Index(body, closes)
		if !hasBody || length < 0 {
			return e.UnmarshalJSON(slices.Concat(kept, requests, data[end:]))
		}
		kept, requests = slices.Concat(kept, before, opens), body[length:]
	}
}

// NewRequest stores a body as its difference from the previous one.
func NewRequest(previous, body string) Request {
	shared := 0
	for shared < min(len(previous), len(body)) && previous[shared] == body[shared] {
		shared++
	}
	for shared < len(body) && !utf8.RuneStart(body[shared]) {
		shared--
	}
	return Request{Shared: shared, Rest: body[shared:]}
}

// Bodies rebuilds the requests behind the event numbered seq.
func Bodies(log []Event, seq int) []string {
	var body string
	var bodies []string
	for _, event := range log {
		costly, ok := event.Body.(interface{ requests() []Request })
		if !ok || event.Seq > seq {
			continue
		}
		for _, request := range costly.requests() {
			body = body[:min(request.Shared, len(body))] + request.Rest
			if event.Seq == seq {
				bodies = append(bodies, body)
			}
		}
	}
	return bodies
}

func (c Cost) requests() []Request { return c.Requests }

// withoutBodies is what a state keeps of a cost. The bodies are most of a log, and only Bodies reads them.
func (c Cost) withoutBodies() Cost {
	c.Requests = slices.Clone(c.Requests)
	for i := range c.Requests {
		c.Requests[i].Rest = ""
	}
	return c
}
