package run

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/tool"
	"drover/backend/workspace"
)

type made struct {
	tool, subject string
	result        CallFinished
}

// turnOf makes one call in each step, and then answers.
func turnOf(calls ...made) *Turn {
	state := Fold("run", nil)
	add := func(body Body) { state.Apply(Event{Seq: state.Seq + 1, Body: body}) }
	add(Asked{})
	for i, call := range calls {
		call.result.Call = fmt.Sprint(i)
		add(Replied{Origin: ByModel, Calls: []Call{{ID: call.result.Call, Tool: call.tool, Subject: call.subject}}})
		add(call.result)
	}
	add(Replied{Origin: ByModel, Text: "I did everything."})
	return state.Turn()
}

var (
	read    = made{"read", "a.go", CallFinished{Outcome: CallOK, Page: &tool.Page{}}}
	misread = made{"read", "b.go", CallFinished{Outcome: CallFailed}}
	edited  = made{"edit", "a.go", CallFinished{Outcome: CallOK, Changes: []workspace.Change{{Path: "a.go"}}}}
	refused = made{"edit", "a.go", CallFinished{Outcome: CallDenied}}
	tested  = made{"bash", "go test", CallFinished{Outcome: CallFailed, Ran: true}}
	crashed = made{TaskTool, "explorer", CallFinished{Outcome: CallFailed, Report: &Ended{Status: Failed}}}
)

func TestAReceiptCountsOnlyWhatHappened(t *testing.T) {
	for want, turn := range map[string]*Turn{
		"Read nothing · changed nothing":  turnOf(misread),
		"Read 1 file · changed a.go":      turnOf(read, read, edited, edited),
		"Ran 1 command · no edits":        turnOf(tested),
		"1 call denied · changed nothing": turnOf(refused),
	} {
		assert.Equal(t, want, turn.Receipt().String())
	}
}

func TestATurnIsJudgedByItsLogNotItsWords(t *testing.T) {
	assert.Equal(t, Denied, turnOf(refused, read).Conclude().Status)
	assert.Equal(t, Completed, turnOf(refused, edited).Conclude().Status)
	elsewhere := made{"edit", "b.go", edited.result}
	botched := made{"edit", "a.go", CallFinished{Outcome: CallFailed}}
	assert.Equal(t, Denied, turnOf(refused, elsewhere).Conclude().Status)
	assert.Equal(t, Partial, turnOf(botched, read).Conclude().Status)
	assert.Equal(t, Completed, turnOf(botched, edited).Conclude().Status)
	assert.Equal(t, Partial, turnOf(crashed).Conclude().Status)
}
