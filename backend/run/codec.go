package run

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"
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
	var stored envelope[json.RawMessage]
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	kind, known := kinds[stored.Kind]
	if !known {
		return fmt.Errorf("it holds a %q event from a newer Drover; update Drover to open it", stored.Kind)
	}
	body := reflect.New(reflect.TypeOf(kind))
	if err := json.Unmarshal(stored.Body, body.Interface()); err != nil {
		return err
	}
	*e = Event{stored.Seq, stored.At, body.Elem().Interface().(Body)}
	return nil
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
