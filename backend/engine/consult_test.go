package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm"
	"drover/backend/llm/ollamatest"
)

var aside = llm.Request{MaxTokens: 20, Messages: []llm.Message{{Role: llm.User, Content: "Are you there?"}}}

func TestAConsultationLoadsAModelAsAChatWould(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 6000\n")
	r.ollama.Queue(saying("Yes."), saying("Hello."))
	consultant, err := r.Consult(t.Context(), engine.Consultation{})
	require.NoError(t, err)
	var waits []string
	reply, err := consultant.Ask(t.Context(), aside, func(label string) { waits = append(waits, label) })
	consultant.Close()
	require.NoError(t, err)
	assert.Equal(t, "Yes.", reply.Content)
	assert.Equal(t, []string{"Loading scripted:latest"}, waits)

	assert.Equal(t, "completed", r.ask("Hi").Status)
	assert.Equal(t, 6000, r.request(0).Window())
	assert.Zero(t, r.ollama.Counts().Reloads)
}

func TestAConsultationWaitsForAChatsRequest(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "Hello.", Gate: gate}, saying("Yes."))
	r.start("Hi")
	<-gate.Reached()

	consultant, err := r.Consult(t.Context(), engine.Consultation{})
	require.NoError(t, err)
	defer consultant.Close()
	var waits []string
	_, err = consultant.Ask(t.Context(), aside, func(label string) {
		waits = append(waits, label)
		gate.Release()
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"Queued behind a chat", ""}, waits)
	assert.Equal(t, 1, r.ollama.Counts().PeakChats)
}

func TestAMissingModelCannotBeConsulted(t *testing.T) {
	_, err := newRig(t).Consult(t.Context(), engine.Consultation{Model: "typo"})
	assert.ErrorIs(t, err, engine.ErrInvalid)
	assert.ErrorContains(t, err, "typo is not installed")
}
