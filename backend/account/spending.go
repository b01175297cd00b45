package account

import (
	"cmp"
	"slices"
	"time"

	"drover/backend/config"
	"drover/backend/run"
)

// Spending is what some model requests cost.
type Spending struct {
	Name         string  `json:"name" doc:"The agent, or the host and the model."`
	Requests     int     `json:"requests"`
	PromptTokens int     `json:"prompt_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds" doc:"Spent in the model, without waits for it."`
	Cost         float64 `json:"cost,omitempty" doc:"At the hosts' present prices."`
}

// RunSpending is what a run spent on one turn, or on the part of one after it was resumed, without its subagents.
type RunSpending struct {
	Spending
	Chat      string     `json:"chat"`
	Run       string     `json:"run"`
	Title     string     `json:"title"`
	Models    []string   `json:"models"`
	Status    run.Status `json:"status,omitempty" enum:"completed,partial,denied,failed,stopped" doc:"Absent while it runs."`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   time.Time  `json:"ended_at,omitzero" required:"false"`
}

// Statement sums spending up. Agents and models come with the most time first.
type Statement struct {
	Total  Spending      `json:"total"`
	Agents []Spending    `json:"agents"`
	Models []Spending    `json:"models"`
	Runs   []RunSpending `json:"runs" doc:"The latest 200 that asked a model, newest first."`
}

func modelOf(request run.Request) string { return request.Host + " · " + request.Model }

func (s *Spending) add(request run.Request, settings config.Settings) {
	host, _ := settings.FindHost(request.Host) // one that is gone has no price
	s.Requests++
	s.PromptTokens += request.PromptTokens
	s.OutputTokens += request.OutputTokens
	s.Seconds += request.Took.Seconds()
	s.Cost += (float64(request.PromptTokens)*host.InputPrice + float64(request.OutputTokens)*host.OutputPrice) / 1e6
}

// Spending is the stint's own.
func (s *Stint) Spending(settings config.Settings) RunSpending {
	spent := RunSpending{
		Spending: Spending{Name: s.Agent}, Chat: s.Chat, Run: s.Run, Title: s.Title, Models: []string{},
		Status: s.Status, StartedAt: s.Start, EndedAt: s.End,
	}
	for _, request := range s.Requests {
		spent.add(request, settings)
		if !slices.Contains(spent.Models, modelOf(request)) {
			spent.Models = append(spent.Models, modelOf(request))
		}
	}
	return spent
}

// Sum makes the statement of some stints.
func Sum(stints []*Stint, settings config.Settings) Statement {
	const listedRuns = 200
	statement := Statement{Agents: []Spending{}, Models: []Spending{}, Runs: []RunSpending{}}
	book := func(rows *[]Spending, name string, request run.Request) {
		at := slices.IndexFunc(*rows, func(row Spending) bool { return row.Name == name })
		if at < 0 {
			at, *rows = len(*rows), append(*rows, Spending{Name: name})
		}
		(*rows)[at].add(request, settings)
	}
	for _, stint := range stints {
		for _, request := range stint.Requests {
			statement.Total.add(request, settings)
			book(&statement.Agents, stint.Agent, request)
			book(&statement.Models, modelOf(request), request)
		}
		if len(stint.Requests) > 0 {
			statement.Runs = append(statement.Runs, stint.Spending(settings))
		}
	}
	byTime := func(a, b Spending) int { return cmp.Compare(b.Seconds, a.Seconds) }
	slices.SortStableFunc(statement.Agents, byTime)
	slices.SortStableFunc(statement.Models, byTime)
	slices.SortStableFunc(statement.Runs, func(a, b RunSpending) int { return b.StartedAt.Compare(a.StartedAt) })
	statement.Runs = statement.Runs[:min(len(statement.Runs), listedRuns)]
	return statement
}
