package engine_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

// follower keeps a copy of a stretch of the chat from updates alone, as a client does.
type follower struct {
	*rig
	stretch engine.Stretch
	cursor  string
	ids     []string
	items   map[string][]view.Item
}

func (r *rig) follow(stretch engine.Stretch) *follower {
	f := &follower{rig: r, stretch: stretch, items: map[string][]view.Item{}}
	f.catchUp()
	return f
}

// catchUp also checks the copy against a snapshot.
func (f *follower) catchUp() {
	f.Helper()
	position := f.feed.After(f.cursor)
	update, err := f.Follow(f.chat, position.Since, f.stretch)
	require.NoError(f, err)
	f.cursor, f.stretch, f.ids = position.Cursor, engine.Stretch{From: update.From}, update.RunIDs
	for _, changed := range update.Runs {
		held := append(f.items[changed.ID], make([]view.Item, changed.ItemCount)...)[:changed.ItemCount]
		for _, item := range changed.Items {
			held[item.Index] = item
		}
		f.items[changed.ID] = held
	}
	for _, whole := range f.snapshot().Runs {
		if from := map[bool]int{true: update.From}[whole.ID == f.chat]; slices.Contains(f.ids, whole.ID) {
			assert.Equal(f, whole.Items[from:], f.items[whole.ID][from:])
		}
	}
}

func TestAClientCanFollowOnlyTheEndOfAChat(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Hello.") })
	first := r.ask("@summarizer say hello").Message
	second := r.ask("Hello").Message
	r.ask("@summarizer say it again")
	all := r.snapshot().RunIDs

	f := r.follow(engine.Stretch{From: -1})
	assert.Equal(t, []string{all[0], all[2]}, f.ids)
	assert.Equal(t, "@summarizer say it again", f.items[r.chat][f.stretch.From].Message.Text)
	assert.Zero(t, f.items[r.chat][f.stretch.From-1])
	assert.Equal(t, all, r.follow(engine.Stretch{From: -1, Message: first}).ids)

	require.NoError(t, r.Steer(r.chat, all[1], "And once more"))
	r.until(func(u *view.ChatUpdate) bool { return u.Chat.Jobs == 0 })
	f.catchUp()
	assert.Contains(t, f.ids, all[1], "its result is due")
	r.ask("Thanks")
	f.catchUp()

	r.end(r.send(engine.UserMessage{Text: "Goodbye", Replaces: second}))
	f.catchUp()
	assert.Equal(t, "Goodbye", f.items[r.chat][f.stretch.From].Message.Text)
}

func TestAListingCanBeKeptToTheLatestChatsOfEachWorkspace(t *testing.T) {
	r, gate := newRig(t), ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Gate: gate})
	r.start("Hello")
	working := r.chat
	r.newChat(engine.NewChat{})
	r.newChat(engine.NewChat{})
	elsewhere, err := r.CreateChat(engine.NewChat{Workspace: t.TempDir()})
	require.NoError(t, err)
	chats, err := r.LatestChats(1)
	require.NoError(t, err)
	require.Len(t, chats, 3)
	assert.Equal(t, []string{elsewhere.ID, r.chat, working}, []string{chats[0].ID, chats[1].ID, chats[2].ID})
}

func TestOnlyAChatThatTheStoreCanGiveBackLeavesMemory(t *testing.T) {
	r, gate := newRig(t), ollamatest.NewGate()
	r.settings("background: {auto_resume: false}")
	r.ollama.Queue(saying("Hello."), ollamatest.Reply{Gate: gate, Content: "Late."}, saying("Again."))
	job, err := r.StartJob(r.chat, engine.UserMessage{Text: "@summarizer say hello"})
	require.NoError(t, err)
	before := r.until(func(u *view.ChatUpdate) bool { return u.Chat.Jobs == 0 })
	idle := r.chat
	r.newChat(engine.NewChat{Incognito: true})
	r.newChat(engine.NewChat{})
	message := r.start("Hello")
	<-gate.Reached()

	assert.Equal(t, 2, r.DropIdleChats())
	runtime.GC()
	gate.Release()
	assert.Equal(t, "Late.", r.end(message).Answer)
	cursor := r.feed.After("").Cursor
	found, err := r.Job(job)
	require.NoError(t, err)
	assert.Equal(t, "Hello.", found.Report)
	assert.Empty(t, r.feed.After(cursor).Topics, "opening a chat changes no listing")
	r.chat = idle
	assert.JSONEq(t, jsonOf(t, before), jsonOf(t, r.snapshot()))
	assert.Equal(t, "Again.", r.ask("Hello").Answer)
}

func TestAToolOptionThatAMessageAskedForStaysUntilThatMessageIsReplaced(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Hello.") })
	isOffered := func() bool { return strings.Contains(jsonOf(t, r.lastRequest().Tools), "project_path") }
	r.ask("Hello")
	cue := r.ask("Hello from another folder").Message
	r.ask("Hello")
	assert.True(t, isOffered())
	r.end(r.send(engine.UserMessage{Text: "Hello", Replaces: cue}))
	assert.False(t, isOffered())
}
