package engine_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/view"
)

func TestAChatIsTheSameAfterARestart(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("implementer", "raise it"), raisingLimit, saying("Raised."), saying("Done."))
	r.ask("Please   raise the limit\nto thirty")
	before := r.snapshot()

	r.restart()

	assert.JSONEq(t, jsonOf(t, before), jsonOf(t, r.snapshot()))
	assert.Equal(t, "Please raise the limit", before.Chat.Title)
}

func TestAnUpdateHoldsOnlyWhatChanged(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Report."), saying("Hello."))
	r.ask("@explorer look")
	since := r.feed.After(r.feed.After("").Cursor).Since
	unchanged, err := r.Update(r.chat, since)
	require.NoError(t, err)
	assert.Nil(t, unchanged)

	r.ask("hello")

	update, err := r.Update(r.chat, since)
	require.NoError(t, err)
	require.Len(t, update.Runs, 1)
	assert.Len(t, update.RunIDs, 2)
	assert.Equal(t, 6, update.Runs[0].ItemCount)
	require.Len(t, update.Runs[0].Items, 3)
	assert.Equal(t, 3, update.Runs[0].Items[0].Index)
}

func TestMessagesSentMeanwhileRunInOrderUnlessWithdrawn(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "One.", Gate: gate}, saying("Three."))
	r.start("one")
	two, three := r.start("two"), r.start("three")
	assert.Len(t, r.snapshot().Queued, 2)

	require.NoError(t, r.Unqueue(r.chat, two))
	gate.Release()

	assert.Equal(t, "Three.", r.end(three).Answer)
	assert.False(t, r.lastRequest().Mentions("two"))
}

func TestResendingCancelsTheAbandonedTurnAndOffersToUndoItsEdits(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(saying("Hi."), raisingLimit, raisingTax, ollamatest.Reply{Content: "Late report.", Gate: gate}, saying("Fresh."))
	r.ask("hello")
	abandoned := r.start("@implementer raise things")
	<-gate.Reached()

	resent := r.send(engine.UserMessage{Text: "never mind", Replaces: abandoned})
	gate.Release()

	r.until(func(u *view.ChatUpdate) bool { return u.Runs[0].Live != nil && u.Runs[0].Live.Phase == "needs_you" })
	assert.Empty(t, r.agents())
	assert.Equal(t, &view.UndoOffer{Files: []string{"shop/cart.py", "shop/tax.py"}}, r.snapshot().Undo)

	r.write("shop/tax.py", "VAT_RATE = 0.3\n")
	kept, err := r.SettleUndo(r.chat, true)
	require.NoError(t, err)
	assert.Equal(t, []string{"shop/tax.py"}, kept)
	assert.Contains(t, r.read("shop/cart.py"), "= 20")
	assert.Equal(t, "VAT_RATE = 0.3\n", r.read("shop/tax.py"))
	assert.Nil(t, r.snapshot().Undo)
	assert.Equal(t, "Fresh.", r.end(resent).Answer)
	assert.True(t, r.lastRequest().Mentions("hello"))
	assert.False(t, r.lastRequest().Mentions("raise things"))
}

func (r *rig) homeHolds(text string) (found bool) {
	require.NoError(r, filepath.WalkDir(r.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			found = found || bytes.Contains(content, []byte(text))
		}
		return err
	}))
	return found
}

func TestDeletingAChatStopsItAndErasesItsText(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Kept."))
	r.ask("keep me")
	kept := r.chat
	r.newChat(engine.NewChat{})
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "x", Gate: gate})
	r.start("@explorer xyzzy-marker")
	r.start("xyzzy-marker again")
	<-gate.Reached()
	require.True(t, r.homeHolds("xyzzy-marker"))

	require.NoError(t, r.DeleteChat(r.chat))

	assert.False(t, r.homeHolds("xyzzy-marker"))
	_, err := r.Update(r.chat, 0)
	assert.ErrorIs(t, err, engine.ErrNotFound)
	assert.Len(t, r.ollama.Requests(), 2)
	r.restart()
	r.chat = kept
	assert.Equal(t, "keep me", r.snapshot().Chat.Title)
}

func TestAnIncognitoChatAndAClientsEnvironmentNeverReachTheDisk(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("ok"), raisingLimit, saying("xyzzy-marker"))
	r.end(r.send(engine.UserMessage{Text: "hello", Environ: []string{"TOKEN=xyzzy-marker"}}))
	r.newChat(engine.NewChat{Incognito: true})
	message := r.start("@implementer xyzzy-marker")
	r.decide(r.approvals(1)[0], "chat", "")
	r.end(message)

	assert.True(t, r.snapshot().Chat.Incognito)
	assert.False(t, r.homeHolds("xyzzy-marker") || r.homeHolds(r.chat))
	r.restart()
	chats, err := r.Chats()
	require.NoError(t, err)
	assert.Len(t, chats, 1)
}

func TestQuittingInterruptsWorkAndKeepsQueuedMessages(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "x", Gate: gate})
	first, second := r.start("@explorer look"), r.start("then this")
	<-gate.Reached()

	r.restart()

	assert.Equal(t, "interrupted", r.end(first).Problem.Code)
	assert.Equal(t, "interrupted", r.end(second).Problem.Code)
	assert.False(t, r.Busy())
}

// A crash leaves the logs as they stood after some commit. Events of one commit share their time.
func TestAChatCutAfterAnyCommitOpensClosedAndCanGoOn(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("implementer", "raise it"), together(raisingLimit, raisingTax), saying("Raised."), saying("Done."))
	r.ask("go")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Still here.") })
	require.NoError(t, r.Close())
	whole, err := store.Open(filepath.Join(r.home, "chats.db"))
	require.NoError(t, err)
	logs, err := whole.Load(r.chat)
	require.NoError(t, err)
	heads, err := whole.Heads()
	require.NoError(t, err)
	require.NoError(t, whole.Close())
	assert.JSONEq(t, jsonOf(t, run.Fold(r.chat, logs[r.chat]).Head), jsonOf(t, heads[0]), "the index follows from the log")

	for _, log := range logs {
		for _, cut := range log {
			var records []store.Record
			for id, log := range logs {
				for _, event := range log {
					if !event.At.After(cut.At) {
						records = append(records, store.Record{Run: id, Event: event})
					}
				}
			}
			r.home = t.TempDir()
			crashed, err := store.Open(filepath.Join(r.home, "chats.db"))
			require.NoError(t, err)
			require.NoError(t, crashed.Append(heads[0], records))
			require.NoError(t, crashed.Close())

			r.open()
			for n, shown := range r.snapshot().Runs {
				assert.NotEqual(t, "running", shown.Status)
				assert.NotRegexp(t, "pending|running", strings.Join(r.calls(n), "\n"))
			}
			assert.Equal(t, "Still here.", r.ask("hello").Answer)
			require.NoError(t, r.Close())
		}
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	r := newRig(t)
	for cause, message := range map[string]engine.UserMessage{
		"no tool called": {Text: "x", Allow: []string{"Edit"}},
		"no agent named": {Text: "x", Agent: "nobody"},
		"empty":          {Text: " \n"},
		"over 1 MiB":     {Text: strings.Repeat("x", 1<<20+1)},
		"over 4 MiB":     {Text: "x", Attachment: strings.Repeat("x", 4<<20+1)},
		"not in this c":  {Text: "x", Replaces: "nothing"},
	} {
		_, err := r.Send(r.chat, message)
		assert.ErrorContains(t, err, cause)
	}
	_, err := r.CreateChat(engine.NewChat{Workspace: filepath.Join(r.dir, "absent")})
	assert.ErrorIs(t, err, engine.ErrInvalid)
}
