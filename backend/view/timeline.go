package view

import (
	"slices"
	"strings"
	"time"

	"drover/backend/run"
	"drover/backend/tool"
)

// Timeline is where the time of one message went.
type Timeline struct {
	Turn    int     `json:"turn" doc:"The message's number, from 1. It is 0 in a chat that has none."`
	Turns   int     `json:"turns"`
	Message string  `json:"message" doc:"Its first words."`
	Seconds float64 `json:"seconds" doc:"From the message to the end of the last run, or to now."`
	Working bool    `json:"working"`
	Tracks  []Track `json:"tracks" doc:"The lead's, and then each run after the one that started it."`
}

// Track is one run's part of a timeline.
type Track struct {
	Run     string `json:"run"`
	Agent   string `json:"agent"`
	Color   string `json:"color,omitempty"`
	Title   string `json:"title,omitempty"`
	Model   string `json:"model"`
	Waiting string `json:"waiting,omitempty" doc:"Why it is queued, if it is now."`
	Spans   []Span `json:"spans"`
}

// Span is a stretch of time that went to one thing. Its ends are in seconds after the message.
type Span struct {
	Kind  string  `json:"kind" enum:"queued,loading,reading,writing,tool,needs_you,delegating"`
	Label string  `json:"label,omitempty"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// NewTrack lays out a turn of a run. phases are those that the run has gone through lately, ending with the present one.
// They stand for the time that the log does not cover yet.
func NewTrack(head run.Head, turn *run.Turn, phases []Live, origin, now time.Time) Track {
	t := tracing{origin: origin, reached: turn.StartedAt, spans: []Span{}}
	for _, step := range turn.Steps {
		t.addRequests(step.Requests, turn.Model)
		for _, call := range step.Calls {
			t.addCall(call)
		}
	}
	track := Track{Run: head.ID, Agent: head.Agent, Color: head.Color, Model: turn.Model}
	if head.Parent != "" {
		track.Title = head.Title
	}
	if turn.End != nil {
		t.addRequests(turn.End.Requests, turn.Model)
		phases = nil
	}
	for i, phase := range phases {
		end := now
		if i+1 < len(phases) {
			end = phases[i+1].Since
		} else if phase.Phase == "queued" {
			track.Waiting = phase.Label
		}
		if kind := strings.Replace(phase.Phase, "thinking", "writing", 1); slices.Contains(spanKinds, kind) {
			t.add(kind, phase.Label, phase.Since, end)
		}
	}
	track.Spans = t.spans
	return track
}

var spanKinds = []string{"queued", "loading", "reading", "writing", "tool", "needs_you", "delegating"}

// tracing keeps a track's spans in order and apart.
type tracing struct {
	origin, reached time.Time
	spans           []Span
}

func (t *tracing) add(kind, label string, from, to time.Time) {
	if from.Before(t.reached) {
		from = t.reached
	}
	if to.Sub(from) >= time.Millisecond {
		t.spans = append(t.spans, Span{kind, label, from.Sub(t.origin).Seconds(), to.Sub(t.origin).Seconds()})
		t.reached = to
	}
}

// addRequests counts back from a request's end by the server's own times. What they leave over went to a load if there
// was one. A request that broke off has no such times, and is drawn as reading.
func (t *tracing) addRequests(requests []run.Request, model string) {
	for _, request := range requests {
		end := request.At.Add(request.Took)
		writing := end.Add(-request.Writing)
		t.add("queued", "", request.At.Add(-request.Queued), request.At)
		if request.Loaded {
			t.add("loading", model, request.At, writing.Add(-request.Reading))
		}
		t.add("reading", tokens(request.PromptTokens), request.At, writing)
		t.add("writing", tokens(request.OutputTokens), writing, end)
	}
}

func (t *tracing) addCall(call *run.CallState) {
	label := strings.TrimSpace(Doing(call.Tool) + " " + call.Subject)
	t.add("needs_you", label, t.reached, call.DecidedAt)
	if call.Run != "" {
		t.add("delegating", label, call.StartedAt, call.EndedAt)
	} else if call.Started {
		t.add("tool", label, call.StartedAt, call.EndedAt)
	}
}

func tokens(count int) string {
	if count == 0 {
		return ""
	}
	return tool.Count(count, "token", "tokens")
}
