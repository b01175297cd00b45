package view_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"drover/backend/run"
	"drover/backend/view"
)

func TestATrackFollowsTheLogAndThenThePhasesThatItLacks(t *testing.T) {
	origin := time.Now()
	at := func(second time.Duration) time.Time { return origin.Add(second * time.Second) }
	request := run.Request{
		At: at(2), Queued: 2 * time.Second, Took: 8 * time.Second, Loaded: true,
		Reading: 2 * time.Second, Writing: time.Second, PromptTokens: 90, OutputTokens: 1,
	}
	state := run.Fold("a", []run.Event{
		{Seq: 1, At: at(0), Body: run.Asked{}},
		{Seq: 2, At: at(0), Body: run.Prepared{Model: "m"}},
		{Seq: 3, At: at(10), Body: run.Replied{Calls: []run.Call{{ID: "c", Tool: "bash", Subject: "make"}}, Cost: run.Cost{Requests: []run.Request{request}}}},
		{Seq: 4, At: at(30), Body: run.Decided{Call: "c"}},
		{Seq: 5, At: at(30), Body: run.CallStarted{Call: "c"}},
		{Seq: 6, At: at(34), Body: run.CallFinished{Call: "c"}},
	})
	phases := []view.Live{{Phase: "writing", Since: at(9)}, {Phase: "tool", Since: at(30)}, {Phase: "queued", Label: "Queued behind b", Since: at(34)}}

	track := view.NewTrack(state.Head, state.Turn(), phases, origin, at(40))

	assert.Equal(t, []view.Span{
		{Kind: "queued", From: 0, To: 2},
		{Kind: "loading", Label: "m", From: 2, To: 7},
		{Kind: "reading", Label: "90 tokens", From: 7, To: 9},
		{Kind: "writing", Label: "1 token", From: 9, To: 10},
		{Kind: "needs_you", Label: "Run make", From: 10, To: 30},
		{Kind: "tool", Label: "Run make", From: 30, To: 34},
		{Kind: "queued", Label: "Queued behind b", From: 34, To: 40},
	}, track.Spans)
	assert.Equal(t, "Queued behind b", track.Waiting)
}
