package engine_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/memory"
	"drover/backend/policy"
	"drover/backend/store"
	"drover/backend/store/storetest"
	"drover/backend/tool"
	"drover/backend/tool/builtin"
	"drover/backend/view"
)

func (r *rig) openWithMemory() *memory.Library {
	r.feed = feed.New()
	library := memory.New(r.feed)
	var err error
	r.Engine, err = engine.Open(engine.Options{
		Home: r.home, Feed: r.feed, Memory: library,
		Host:  func(config.Settings, []string) llm.Host { return ollama.New(r.ollama.URL) },
		Tools: func(mode policy.Mode) []tool.Tool { return builtin.Tools(r.home, mode) },
	})
	require.NoError(r, err)
	return library
}

func (r *rig) enter(title string) *view.ChatUpdate {
	chats, err := r.Chats()
	require.NoError(r, err)
	at := slices.IndexFunc(chats, func(chat view.Chat) bool { return chat.Title == title })
	require.GreaterOrEqual(r, at, 0, title)
	r.chat = chats[at].ID
	return r.snapshot()
}

// outline is a chat in a line for each message, call, reply and end.
func outline(update *view.ChatUpdate) (lines []string) {
	for _, run := range update.Runs {
		for _, item := range run.Items {
			switch {
			case item.Message != nil && !item.Message.Briefing:
				lines = append(lines, fmt.Sprintf("%s < %s", run.Agent, item.Message.Text))
			case item.Call != nil:
				lines = append(lines, fmt.Sprintf("%s: %s %s %s", run.Agent, item.Call.Tool, item.Call.Subject, item.Call.Status))
			case item.Reply != nil:
				lines = append(lines, fmt.Sprintf("%s > %.30s", run.Agent, item.Reply.Text))
			case item.End != nil:
				lines = append(lines, run.Agent+" "+item.End.Status)
			}
		}
	}
	return lines
}

func TestAStoreOfFormat1OpensWholeAndItsChatsGoOn(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	// With a path of the same length, the stored chats can be moved to a folder that exists.
	dir := ("/tmp/" + rand.Text())[:len(storetest.Workspace)]
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	r := &rig{T: t, ollama: ollamatest.Start(t, ollamatest.Options{}), home: t.TempDir(), dir: dir}
	r.write("shop/cart.py", "MAX_ITEMS = 30\n\n\ndef total(items):\n    return sum(item.price for item in items)\n")
	r.writeTo(r.home, "chats.db", string(bytes.ReplaceAll(storetest.Format1(t), []byte(storetest.Workspace), []byte(dir))))

	library := r.openWithMemory()
	defer r.Close()

	for title, want := range map[string][]string{
		"Edits": {
			"lead < Orders are too small", "lead: task implementer ok", "lead > That is done.", "lead completed",
			"lead < Leave the tax", "lead > The tax stays.", "lead completed",
			"implementer < Raise the limit", "implementer: edit shop/cart.py ok", "implementer > The limit is 30.", "implementer completed",
		},
		"Talk": {
			"lead < What is this?", "lead > A black square: 黒.", "lead completed", "lead < Go on", "lead > Gone on.", "lead completed",
			"lead < /compact", "lead completed",
		},
		"Batch and job": {
			"lead < Two fruits", "lead: task summarizer ok", "lead: task summarizer ok", "lead > Noted.", "lead completed",
			"lead < @summarizer plums", "lead: task summarizer ok", "lead completed", "lead > Noted.", "lead completed",
			"summarizer < apples", "summarizer > Report on apples", "summarizer completed",
			"summarizer < pears", "summarizer > Report on pears", "summarizer completed",
			"summarizer < plums", "summarizer > Plums keep badly. They bruise.", "summarizer completed",
		},
		"Worktree": {
			"lead < @implementer write the notes in an isolated worktree", "lead: task implementer ok", "lead completed",
			"implementer < write the notes", "implementer: write NOTES.md ok", "implementer > Noted down.", "implementer completed",
		},
	} {
		assert.Equal(t, want, outline(r.enter(title)), title)
	}
	r.enter("Worktree")
	assert.Equal(t, []string{"implementer applied NOTES.md"}, r.changed())
	assert.Equal(t, "ok ok ok", graph(r.enter("Workflow")))
	assert.Subset(t, outline(r.snapshot()), []string{"lead < /diamond tea", "summarizer < join Tea is fine. + RIGHT TEA", "diamond > Tea is fine."})
	grants, err := r.Grants()
	require.NoError(t, err)
	assert.Len(t, grants, 2)
	jobs, err := r.Jobs(false)
	require.NoError(t, err)
	assert.Len(t, jobs, 2)
	for query, text := range map[string]string{"pence": "Prices are in pence.", "plums": "They bruise."} {
		found, err := library.Search(dir, query, 1)
		require.NoError(t, err)
		assert.Contains(t, jsonOf(t, found), text)
	}

	images, err := r.Images(r.enter("Talk").Chat.ID, r.snapshot().Runs[0].Items[0].Message.ID)
	require.NoError(t, err)
	assert.Contains(t, images[0], "data:image/png;base64,iVBOR")
	r.ollama.Queue(saying("Yes."))
	assert.Equal(t, "Yes.", r.ask("Still there?").Answer)
	assert.True(t, r.lastRequest().Mentions("We spoke of a square."), "the summary stands in for what was compacted")

	r.enter("Edits")
	assert.Equal(t, map[string]string{"shop/cart.py": "done"}, r.undo(engine.Scope{Run: r.snapshot().RunIDs[1]}, engine.Choice{}))
	assert.Contains(t, r.read("shop/cart.py"), "MAX_ITEMS = 20\n")
	require.NoError(t, r.CheckStore())
	assert.Empty(t, store.Damages(r.home))
}

// spoil replaces text in the store by other text of its length, with the engine closed meanwhile.
func (r *rig) spoil(text, with string) {
	require.NoError(r, r.Close())
	path := filepath.Join(r.home, "chats.db")
	content, err := os.ReadFile(path)
	require.NoError(r, err)
	require.Contains(r, string(content), text)
	require.NoError(r, os.WriteFile(path, bytes.ReplaceAll(content, []byte(text), []byte(with)), 0o600))
	r.open()
}

func TestAChatThatIsFoundDamagedCostsNoOtherAndKeepsItsWorktree(t *testing.T) {
	for name, spoiled := range map[string][2]string{
		"an event that cannot be read": {`"text":"Raised."`, `"text":"Raised.\`},
		"a log that makes no sense":    {`"call_finished","body":{"call":`, `"call_finished","body":{"calm":`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepositoryRig(t)
			r.ollama.Queue(saying("Hello."), raisingLimit, saying("Raised."), saying("Still here."))
			sound := r.chat
			r.ask("hello")
			r.newChat(engine.NewChat{Mode: "auto"})
			r.ask(isolatedRaise)
			r.spoil(spoiled[0], spoiled[1])

			_, err := r.Update(r.chat, 0)

			require.ErrorIs(t, err, engine.ErrNotFound)
			damages := store.Damages(r.home)
			require.Len(t, damages, 1)
			assert.Contains(t, damages[0].Message, `rescued 1 of the 2 chats that it found, but not "raise the limit`)
			r.restart()
			kept, _ := filepath.Glob(filepath.Join(damages[0].Folder, "*", "*", "tree", "*", "shop", "cart.py"))
			require.Len(t, kept, 1)
			r.chat = sound
			assert.Equal(t, "Still here.", r.ask("again").Answer)
			assert.True(t, r.lastRequest().Mentions("Hello."))
		})
	}
}
