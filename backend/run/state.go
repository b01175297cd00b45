package run

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"drover/backend/policy"
)

// State is a run's log, folded.
type State struct {
	Head
	Seq   int
	Turns []*Turn
	Queue []Asked
	// Abandoned holds the rewound turns whose edits the user has not yet undone or kept.
	Abandoned []*Turn
	// Rows is the transcript.
	Rows []Row
	// Jobs lists a lead's, oldest first, and Undelivered the results that no turn has carried yet.
	Jobs        []*Job
	Undelivered []JobResult
	Journal     Journal

	jobOf map[string]*Job
	// seen is nil until it is asked for, and again once rows are taken back.
	seen map[string]string
}

// Turn is one message and all that was done about it.
type Turn struct {
	Seq int
	Asked
	Prepared
	// Keep is the first event that requests still include.
	Keep    int
	Summary string
	// Plan is set in a workflow's run.
	Plan      *Planned
	Steps     []*Step
	End       *Ended
	StartedAt time.Time
	EndedAt   time.Time
	// Attempts counts the times that work on the turn began since it last made progress.
	Attempts int
	// FirstRow is where it starts in the transcript.
	FirstRow int
	// Delegated is set once a call of it has started a run.
	Delegated bool

	// discarded holds the requests of what resuming took back.
	discarded []Request
}

// Step is a reply with the state of its calls, or else a note.
type Step struct {
	Seq int
	Replied
	Calls []*CallState
	Note  *Noted
}

// CallState is a call and what became of it.
type CallState struct {
	Call
	Origin  Origin
	Started bool
	Run     string
	// Effects are those with which it was last started.
	Effects              []policy.Effect
	StartedAt, DecidedAt time.Time
	// Objection is the reason that the user gave for denying it.
	Objection string
	Result    *CallFinished
	EndedAt   time.Time

	row int
}

// Row is a line of the transcript: a call if it has one, else a step, else the start or the end of its turn.
type Row struct {
	Turn  *Turn
	Step  *Step
	Call  *CallState
	IsEnd bool
	// Touched is the last event that changed it.
	Touched int
}

// Fold replays a log.
func Fold(id string, log []Event) *State {
	state := &State{Head: Head{ID: id}, jobOf: map[string]*Job{}}
	for _, event := range log {
		state.Apply(event)
	}
	return state
}

// Apply advances the state by the log's next event.
func (s *State) Apply(event Event) {
	s.Seq, s.Head = event.Seq, s.After(event)
	event.Body.apply(s, event)
}

// Turn is the latest turn, or nil.
func (s *State) Turn() *Turn {
	if len(s.Turns) == 0 {
		return nil
	}
	return s.Turns[len(s.Turns)-1]
}

// Working reports whether a turn is under way.
func (s *State) Working() bool { return s.Turn() != nil && s.Turn().End == nil }

// Seen maps each file that the run has read or written to the version that it last saw.
func (s *State) Seen() map[string]string {
	if s.seen == nil {
		s.seen = map[string]string{}
		for _, row := range s.Rows {
			if row.Call != nil && row.Call.Result != nil {
				maps.Copy(s.seen, row.Call.Result.Seen)
			}
		}
	}
	return maps.Clone(s.seen)
}

// Fork is a state that goes on from this one's turns, and that neither changes it nor is changed by it.
func (s *State) Fork() *State {
	fork := Fold(s.ID, nil)
	fork.Head, fork.Seq, fork.Turns = s.Head, s.Seq, slices.Clone(s.Turns)
	if s.Turn() == nil {
		return fork
	}
	latest := *s.Turn() // no other can be reopened
	latest.Steps = slices.Clone(latest.Steps)
	for i, step := range latest.Steps {
		latest.Steps[i] = new(*step)
		latest.Steps[i].Calls = nil
		for _, call := range step.Calls {
			latest.Steps[i].Calls = append(latest.Steps[i].Calls, new(*call))
		}
	}
	fork.Turns[len(fork.Turns)-1] = &latest
	return fork
}

func (s *State) addRow(row Row) {
	row.Turn, row.Touched = s.Turn(), s.Seq
	s.Rows = append(s.Rows, row)
}

func (s *State) addStep(step *Step) {
	step.Seq = s.Seq
	if step.Note == nil || step.Note.Kind != Notice { // a notice changes nothing for the run
		s.Turn().Steps = append(s.Turn().Steps, step)
	}
	if step.Note != nil || step.Text != "" || step.Thinking != "" {
		s.addRow(Row{Step: step})
	}
}

// touchCall finds a call of the latest turn. It is in the latest step, unless an external agent made it.
func (s *State) touchCall(id string) *CallState {
	for _, step := range slices.Backward(s.Turn().Steps) {
		if at := slices.IndexFunc(step.Calls, func(c *CallState) bool { return c.ID == id }); at >= 0 {
			s.Rows[step.Calls[at].row].Touched = s.Seq
			return step.Calls[at]
		}
	}
	panic("run: the log has no call " + id)
}

func (Opened) apply(*State, Event) {}

func (Configured) apply(*State, Event) {}

func (b Queued) apply(s *State, _ Event) { s.Queue = append(s.Queue, b.Message) }

func (b Withdrawn) apply(s *State, _ Event) {
	s.Queue = slices.DeleteFunc(s.Queue, func(message Asked) bool { return message.ID == b.ID })
}

func (b Asked) apply(s *State, e Event) {
	Withdrawn{b.ID}.apply(s, e)
	s.deliver(b.Results)
	turn := &Turn{Seq: e.Seq, Asked: b, StartedAt: e.At, FirstRow: len(s.Rows)}
	if previous := s.Turn(); previous != nil {
		turn.Prepared, turn.Keep, turn.Summary = previous.Prepared, previous.Keep, previous.Summary
	}
	s.Turns = append(s.Turns, turn)
	s.addRow(Row{})
}

func (b Prepared) apply(s *State, _ Event) {
	s.Turn().Prepared = b
	s.Turn().Attempts++
}

func (b Replied) apply(s *State, _ Event) {
	s.Turn().Attempts, b.Cost = 0, b.withoutBodies()
	step := &Step{Replied: b}
	s.addStep(step)
	for _, call := range b.Calls {
		state := &CallState{Call: call, Origin: b.Origin, row: len(s.Rows)}
		step.Calls = append(step.Calls, state)
		s.addRow(Row{Step: step, Call: state})
	}
}

func (b Decided) apply(s *State, e Event) {
	if b.Call != "" { // a question about the run itself has none
		call := s.touchCall(b.Call)
		call.Objection, call.DecidedAt = b.Reason, e.At
	}
}

func (b CallStarted) apply(s *State, e Event) {
	call := s.touchCall(b.Call)
	call.Started, call.StartedAt, call.Run, call.Effects = true, e.At, b.Run, b.Effects
	s.Turn().Delegated = s.Turn().Delegated || b.Run != ""
}

func (b CallFinished) apply(s *State, e Event) {
	call := s.touchCall(b.Call)
	call.Result, call.EndedAt = &b, e.At
	if s.seen != nil {
		maps.Copy(s.seen, b.Seen)
	}
	if b.Report != nil { // it needs no notification
		s.Undelivered = slices.DeleteFunc(s.Undelivered, func(result JobResult) bool { return result.Run == call.Run })
	}
	s.Turn().Branch = cmp.Or(b.Branch, s.Turn().Branch)
}

func (b Noted) apply(s *State, _ Event) { s.addStep(&Step{Note: &b}) }

func (b Compacted) apply(s *State, _ Event) {
	s.Turn().Keep, s.Turn().Summary = b.Keep, cmp.Or(b.Summary, s.Turn().Summary)
}

func (b Ended) apply(s *State, e Event) {
	b.Cost = b.withoutBodies()
	s.Turn().End, s.Turn().EndedAt = &b, e.At
	s.addRow(Row{IsEnd: true})
}

func (b Rewound) apply(s *State, _ Event) {
	first := slices.IndexFunc(s.Turns, func(t *Turn) bool { return t.Seq == b.To })
	s.abandonJobs(b.To)
	s.Abandoned = append(s.Abandoned, s.Turns[first:]...)
	s.Rows, s.seen = s.Rows[:s.Turns[first].FirstRow], nil
	s.Turns = s.Turns[:first]
}

func (UndoSettled) apply(s *State, _ Event) { s.Abandoned = nil }
