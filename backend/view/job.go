package view

import (
	"time"

	"drover/backend/run"
)

// Job is a run that goes on in the background.
type Job struct {
	ID        string     `json:"id"`
	Chat      string     `json:"chat"`
	ChatTitle string     `json:"chat_title,omitempty" doc:"Absent for a job that no listed chat began."`
	Workspace string     `json:"workspace,omitempty"`
	Incognito bool       `json:"incognito,omitempty"`
	Run       string     `json:"run"`
	Agent     string     `json:"agent" doc:"The subagent, or the kind of work that needs none."`
	Color     string     `json:"color,omitempty" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Title     string     `json:"title"`
	Status    string     `json:"status" enum:"queued,running,needs_you,completed,partial,denied,failed,stopped"`
	Label     string     `json:"label,omitempty" doc:"What it is doing or waiting for."`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at,omitempty"`
	Problem   *Problem   `json:"problem,omitempty"`
	Resumable bool       `json:"resumable,omitempty"`
	Approvals []Approval `json:"approvals,omitempty"`

	Task    string   `json:"task,omitempty" doc:"This, the report and the receipt are left out of listings."`
	Report  string   `json:"report,omitempty"`
	Receipt *Receipt `json:"receipt,omitempty"`
}

// JobResult names a job whose result a turn carries.
type JobResult struct {
	Run     string `json:"run"`
	Message string `json:"message" doc:"The id of the task in that run which it answers."`
}

// OfJob projects what a listing shows of a job's log.
func OfJob(state *run.State) Job {
	turn := state.Turn()
	shown := Job{
		ID: run.JobPrefix + state.ID, Chat: state.Parent, Workspace: state.Workspace, Run: state.ID,
		Agent: state.Agent, Color: state.Color, Title: state.Title, Status: "running", StartedAt: turn.StartedAt,
	}
	if turn.End != nil {
		shown.Status, shown.EndedAt, shown.Problem = string(turn.End.Status), new(turn.EndedAt), problemOf(turn.End.Problem)
	}
	return shown
}

// resultsOf leaves out what the user saw happen.
func resultsOf(turn *run.Turn) []JobResult {
	var results []JobResult
	for _, result := range turn.Results {
		if !result.Attended && result.Status != run.Stopped {
			results = append(results, JobResult{result.Run, result.Message})
		}
	}
	return results
}
