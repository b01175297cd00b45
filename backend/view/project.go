package view

import (
	"cmp"
	"slices"

	"drover/backend/run"
)

// OfRun projects a run without its items.
func OfRun(state *run.State) Run {
	shown := Run{ID: state.ID, Agent: state.Agent, Color: state.Color, Status: "idle", StartedAt: state.UpdatedAt, ItemCount: len(state.Rows)}
	turn := state.Turn()
	if turn == nil {
		return shown
	}
	shown.Runtime = Runtime{Host: turn.Host, Model: turn.Model, Window: turn.Window, Remote: turn.Remote, Guided: turn.Guided}
	shown.Status, shown.StartedAt = "running", turn.StartedAt
	shown.Step, shown.MaxSteps = min(turn.Count(run.ByModel), turn.MaxSteps), turn.MaxSteps
	shown.ContextUsed, shown.Graph = contextUsed(state), graphOf(turn)
	shown.Receipt, shown.Usage = receiptOf(turn), usageOf(turn)
	if turn.End != nil {
		shown.Status, shown.EndedAt, shown.Problem = string(turn.End.Status), new(turn.EndedAt), problemOf(turn.End.Problem)
	}
	if state.Parent != "" {
		shown.Title, shown.Parent, shown.NoModel = state.Title, state.Parent, state.Kind != ""
		if turn.End != nil {
			shown.Report = turn.End.Answer
		}
	}
	return shown
}

// OfRow projects one row of a transcript.
func OfRow(state *run.State, index int) Item {
	row, item := state.Rows[index], Item{Index: index}
	switch {
	case row.IsEnd:
		item.End = endOf(row.Turn)
	case row.Step == nil:
		item.Message = &Message{ID: row.Turn.ID, Text: row.Turn.Text, Attachment: row.Turn.Attachment, Images: len(row.Turn.Images)}
		item.Message.Results, item.Message.Briefing = resultsOf(row.Turn), row.Turn.Briefing
	case row.Call != nil:
		item.Call = callOf(row.Call)
	case row.Step.Note != nil && row.Step.Note.Kind == run.Steering:
		item.Message = &Message{Text: row.Step.Note.ForUser}
	case row.Step.Note != nil:
		item.Notice = &Notice{Text: row.Step.Note.ForUser}
	default:
		item.Reply = &Reply{Text: row.Step.Text, Thinking: row.Step.Thinking}
	}
	if row.Step != nil && len(row.Step.Requests) > 0 && state.Rows[index-1].Step != row.Step {
		item.Request = row.Step.Seq
	}
	return item
}

func endOf(turn *run.Turn) *End {
	return &End{
		Message: turn.ID,
		Status:  string(turn.End.Status),
		Answer:  turn.End.Answer,
		Problem: problemOf(turn.End.Problem),
		Model:   turn.Model,
		Receipt: receiptOf(turn),
		Usage:   usageOf(turn),
		Needs:   turn.Needs(),
	}
}

func problemOf(problem *run.Problem) *Problem {
	if problem == nil {
		return nil
	}
	return &Problem{Code: string(problem.Code), Message: problem.Message, Model: problem.Model, Agent: problem.Agent}
}

func receiptOf(turn *run.Turn) Receipt {
	receipt := turn.Receipt()
	shown := Receipt{
		Summary:  receipt.String(),
		Read:     receipt.Read,
		Searches: receipt.Searches,
		Commands: receipt.Commands,
		Changed:  receipt.Changed,
		Fetched:  receipt.Fetched,
		Isolated: receipt.Isolated,
		Denied:   receipt.Denied,
	}
	if turn.End != nil {
		shown.Ended, shown.Flags = turn.End.Reason(), turn.End.Flags
	}
	return shown
}

func usageOf(turn *run.Turn) Usage {
	var usage Usage
	for _, request := range turn.Requests() {
		usage.Requests++
		if request.Loaded {
			usage.Loads++
		}
		usage.PromptTokens += request.PromptTokens
		usage.OutputTokens += request.OutputTokens
		usage.ModelSeconds += (request.Loading + request.Reading + request.Writing).Seconds()
	}
	return usage
}

// contextUsed prefers the server's latest count, and falls back on the estimate of a turn that made no request.
func contextUsed(state *run.State) int {
	for _, turn := range slices.Backward(state.Turns) {
		counted, estimated := 0, 0
		for _, request := range turn.Requests() {
			counted = cmp.Or(request.PromptTokens+request.OutputTokens, counted)
		}
		if turn.End != nil {
			estimated = turn.End.Context
		}
		if used := cmp.Or(counted, estimated); used > 0 {
			return used
		}
	}
	return 0
}
