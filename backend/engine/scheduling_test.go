package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

var otherModel = ollamatest.Model{Name: "other:latest", Tools: true}

// untilShown waits until count runs of the chat have a label that starts so.
func (r *rig) untilShown(count int, label string) {
	r.Helper()
	r.until(func(u *view.ChatUpdate) bool {
		return count == len(slices.DeleteFunc(slices.Clone(u.Runs), func(run view.Run) bool {
			return run.Live == nil || !strings.HasPrefix(run.Live.Label, label)
		}))
	})
}

func (r *rig) startInBackground(text string) {
	_, err := r.StartJob(r.chat, engine.UserMessage{Text: text})
	require.NoError(r, err)
}

func held(text string) ollamatest.Reply {
	return ollamatest.Reply{Content: text, Gate: ollamatest.NewGate()}
}

func TestSixTasksThatAlternateBetweenTwoModelsLoadEachOnce(t *testing.T) {
	r := newRigWith(t, ollamatest.Options{Models: []ollamatest.Model{ollamatest.DefaultModel, otherModel}, RoomForOne: true})
	r.settings("model:\n  name: scripted\n")
	r.agent("even", "model: scripted\ntools: []\ncontext_window: 4096")
	r.agent("odd", "model: other\ntools: []")
	var message []string
	for i := range 6 {
		message = append(message, fmt.Sprintf("Ask %s to say %d.", []string{"even", "odd"}[i%2], i))
	}
	first := held("Said.")
	r.ollama.Queue(first)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Said.") })

	sent := r.start(strings.Join(message, " "))
	r.untilShown(3, "Queued behind") // two more wait for a place among the four
	first.Gate.Release()

	assert.Equal(t, "completed", r.end(sent).Status)
	assert.Len(t, r.ollama.Requests(), 6)
	counts := r.ollama.Counts()
	assert.Equal(t, []int{2, 0, 1}, []int{counts.Loads, counts.Reloads, counts.PeakChats})
}

func TestAChatGoesBeforeJobsThatWereThereFirst(t *testing.T) {
	r := newRig(t)
	r.settings("background:\n  auto_resume: false\n")
	first := held("Done.")
	r.ollama.Queue(first, saying("Hello."), saying("Done."))
	r.startInBackground("@summarizer the first")
	<-first.Gate.Reached()
	r.startInBackground("@summarizer the second")
	r.untilShown(1, "Queued behind summarizer")
	sent := r.start("Good morning")
	r.untilShown(2, "Queued behind summarizer")

	first.Gate.Release()

	assert.Equal(t, "Hello.", r.end(sent).Answer)
	assert.True(t, r.request(1).Mentions("Good morning"))
}

func TestAHostsSlotsAreUsedTogether(t *testing.T) {
	r := newRig(t)
	r.settings("hosts:\n  ollama:\n    slots: 2\n")
	one, two := held("One."), held("Two.")
	r.ollama.Queue(one, two, saying("Three."))

	sent := r.start("Ask summarizer to say a. Ask explorer to say b. Ask code-reviewer to say c.")
	<-one.Gate.Reached()
	<-two.Gate.Reached()
	r.untilShown(1, "Queued behind")
	assert.Equal(t, 2, r.ollama.Counts().PeakChats)

	require.NoError(t, r.Stop(r.chat, r.chat))
	r.end(sent)
}

func TestATurnOutlastsAServerThatDiesInMidReplyAndAllWhoWaitAreTold(t *testing.T) {
	r := newRig(t)
	r.agent("talker", "tools: []")
	dying := ollamatest.Reply{Content: "Half a", Calls: raisingLimit.Calls, FinishGate: ollamatest.NewGate(), Fault: ollamatest.DroppedConnection}
	r.ollama.Queue(dying, saying("Whole."), saying("Whole."))
	sent := r.start("Ask talker to say a. Ask talker to say b.")
	<-dying.FinishGate.Reached()
	r.untilShown(1, "Queued behind")

	r.ollama.SetDown(true)
	dying.FinishGate.Release()
	r.untilShown(2, "Waiting for Ollama to answer again")
	r.ollama.SetDown(false)

	end := r.end(sent)
	assert.Equal(t, "completed", end.Status)
	assert.NotContains(t, end.Answer, "Half")
	assert.Equal(t, r.request(0).Body, r.request(1).Body)
}

func TestAJobWaitsForAServerThatANewMessageIsToldIsDown(t *testing.T) {
	r := newRig(t)
	r.settings("background:\n  auto_resume: false\n")
	r.ollama.Queue(saying("Done."))
	r.ollama.SetDown(true)

	r.startInBackground("@summarizer say something")
	r.untilShown(1, "Waiting for Ollama")
	assert.Equal(t, "host_down", r.ask("hello").Problem.Code)
	r.ollama.SetDown(false)

	r.until(func(u *view.ChatUpdate) bool { return u.Runs[1].Status == "completed" })
}

func TestAWaitForTheServerCanBeStopped(t *testing.T) {
	r := newRig(t)
	last := calling("read", `{"path":"shop/tax.py"}`)
	last.Gate = ollamatest.NewGate()
	r.ollama.Queue(last, saying("Back."))
	sent := r.start("go")
	<-last.Gate.Reached()
	r.ollama.SetDown(true)
	last.Gate.Release()
	r.untilShown(1, "Waiting for Ollama")

	require.NoError(t, r.Stop(r.chat, r.chat))

	assert.Equal(t, "stopped", r.end(sent).Status)
	r.ollama.SetDown(false)
	assert.Equal(t, "Back.", r.ask("again").Answer)
}

func TestASlotThatAnOldServerNeverFreesIsCleared(t *testing.T) {
	r := newRigWith(t, ollamatest.Options{Version: ollamatest.Legacy})
	r.ollama.Queue(ollamatest.Reply{Fault: ollamatest.StuckSlot}, saying(`{"name":"ls","arguments":{}}`), saying("Here."))

	assert.Equal(t, "Here.", r.ask("go").Answer)
}

func TestTheTimelineShowsWorkUnderWayAndIsTheSameAfterARestart(t *testing.T) {
	r := newRig(t)
	r.agent("talker", "tools: []")
	first := held("One.")
	r.ollama.Queue(first, saying("Two."))
	sent := r.start("Ask talker to say a. Ask talker to say b.")
	<-first.Gate.Reached()
	r.untilShown(1, "Queued behind")

	during, err := r.Timeline(r.chat, 0)
	require.NoError(t, err)
	require.Len(t, during.Tracks, 3)
	assert.True(t, during.Working)
	assert.Equal(t, "Queued behind talker", during.Tracks[1].Waiting+during.Tracks[2].Waiting)

	first.Gate.Release()
	r.end(sent)
	after, err := r.Timeline(r.chat, 1)
	require.NoError(t, err)
	assert.False(t, after.Working)
	r.restart()
	restored, err := r.Timeline(r.chat, 1)
	require.NoError(t, err)
	assert.Equal(t, "delegating", restored.Tracks[0].Spans[0].Kind)
	assert.InDelta(t, after.Seconds, restored.Seconds, 0.001)
	assert.Len(t, restored.Tracks, 3)

	_, err = r.Timeline(r.chat, 2)
	assert.ErrorIs(t, err, engine.ErrNotFound)
}
