package run

import "slices"

// JobPrefix turns the id of a job's run into the job's.
const JobPrefix = "bg-"

// Detached makes a run a job, which goes on whatever the lead does. It is in the lead's log.
type Detached struct {
	Run string `json:"run"`
	// Turn numbers the event that began the turn which the run belongs to, or is 0. Jobs of one turn are a batch.
	Turn int `json:"turn,omitempty"`
	// Attended is set when the user is watching the run, so it waits for no other job and needs no briefing.
	Attended bool `json:"attended,omitempty"`
	// Collected is set when a program waits for the result, so it needs no briefing either.
	Collected bool `json:"collected,omitempty"`
}

// Settled ends a job in the lead's log, and holds its result until a turn carries it.
type Settled struct {
	Result JobResult `json:"result"`
}

// JobResult is all that the lead learns of a job.
type JobResult struct {
	Detached
	// Message is the task that was answered, since a job that is followed up has a result for each.
	Message string `json:"message"`
	Agent   string `json:"agent"`
	Title   string `json:"title"`
	Status  Status `json:"status"`
	// Account is the receipt, with why the job fell short if it did.
	Account string `json:"account"`
	Excerpt string `json:"excerpt,omitempty"`
	// Indexed is set when memory_recall finds the whole report.
	Indexed bool `json:"indexed,omitempty"`
}

// Job is a run that was detached.
type Job struct {
	Detached
	// Open is set until it has settled.
	Open bool
}

// Resumed reopens the latest turn where it was cut short.
type Resumed struct{}

// Job finds the job of a run, or nil.
func (s *State) Job(run string) *Job { return s.jobOf[run] }

// Briefable lists the undelivered results that the user should be told of now: those of batches with no job left.
func (s *State) Briefable() []JobResult {
	unfinished := map[int]bool{}
	for _, job := range s.Jobs {
		unfinished[job.Turn] = unfinished[job.Turn] || job.Open && job.Turn != 0 && !job.Attended
	}
	due := slices.DeleteFunc(slices.Clone(s.Undelivered), func(result JobResult) bool { return unfinished[result.Turn] })
	if !slices.ContainsFunc(due, func(result JobResult) bool { return !result.Attended && !result.Collected && result.Status != Stopped }) {
		return nil
	}
	return due
}

func (b Detached) apply(s *State, _ Event) {
	if s.jobOf[b.Run] == nil {
		s.jobOf[b.Run] = &Job{}
		s.Jobs = append(s.Jobs, s.jobOf[b.Run])
	}
	*s.jobOf[b.Run] = Job{b, true}
}

func (b Settled) apply(s *State, _ Event) {
	s.jobOf[b.Result.Run].Open = false
	// A job that was resumed replaces the result with which it stopped.
	s.Undelivered = slices.DeleteFunc(s.Undelivered, func(r JobResult) bool { return r.Message == b.Result.Message })
	s.Undelivered = append(s.Undelivered, b.Result)
}

func (s *State) deliver(results []JobResult) {
	s.Undelivered = slices.DeleteFunc(s.Undelivered, func(r JobResult) bool { return slices.Contains(results, r) })
}

// Due lists the results that the next turn carries, after a rewind to the event numbered from unless that is 0. Jobs of
// rewound turns have none, and what those turns carried for other jobs is due again.
func (s *State) Due(from int) []JobResult {
	var carried []JobResult
	for i := 0; from > 0 && i < len(s.Turns); i++ {
		if s.Turns[i].Seq >= from {
			carried = append(carried, s.Turns[i].Results...)
		}
	}
	return slices.DeleteFunc(append(carried, s.Undelivered...), func(r JobResult) bool { return from > 0 && r.Turn >= from })
}

func (s *State) abandonJobs(from int) {
	s.Undelivered = s.Due(from)
	s.Jobs = slices.DeleteFunc(s.Jobs, func(job *Job) bool { return job.Turn >= from })
}

func (Resumed) apply(s *State, _ Event) {
	retriesAll := s.Kind != "" || s.Turn().End.Status == Denied // no model would make such a call again
	s.reopen(func(call *CallState) bool {
		report := call.Result.Report
		return call.Result.Outcome == CallInterrupted || report != nil && report.Status.IsResumable() || retriesAll && !call.Succeeded()
	})
}

// reopen takes back the latest turn's end, and the results of the calls that are to go on.
func (s *State) reopen(goesOn func(*CallState) bool) {
	turn := s.Turn()
	var dropped *Step
	if turn.Answered() { // the words with which it broke off
		dropped, turn.Steps = turn.LastStep(), turn.Steps[:len(turn.Steps)-1]
		turn.discarded = append(turn.discarded, dropped.Requests...)
	}
	for turn.JustSlipped() { // it gets all its tries again
		turn.Steps = turn.Steps[:len(turn.Steps)-1]
	}
	turn.Attempts = 0
	turn.discarded, turn.End = append(turn.discarded, turn.End.Requests...), nil
	first := slices.IndexFunc(s.Rows[turn.FirstRow:], func(row Row) bool { return row.IsEnd || dropped != nil && row.Step == dropped })
	s.Rows, s.seen = s.Rows[:turn.FirstRow+first], nil
	for _, call := range turn.LastStep().Calls {
		if goesOn(call) {
			s.touchCall(call.ID).Result = nil
		}
	}
}

// IsResumable reports whether a turn that ended this way can go on from where it was.
func (s Status) IsResumable() bool { return s == Stopped || s == Failed }
