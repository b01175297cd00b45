package daemon_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/client"
	"drover/app/daemon"
	"drover/backend/engine"
	"drover/backend/store"
	"drover/backend/view"
)

var (
	soakFor  = flag.Duration("soak", 12*time.Second, "how long things keep failing")
	soakSeed = flag.Uint64("seed", 1, "decides what is asked and what fails")
)

const patience, tick = 2 * time.Minute, 50 * time.Millisecond

// person is a client, with the messages and jobs that the engine accepted from it.
type person struct {
	*client.Client
	name   string
	random *rand.Rand
	sent   map[string]string // message → chat
	jobs   []string
}

// act does one thing to a chat. A refusal is in order, since the disk may be full.
func (p *person) act(ctx context.Context, w *world, chat string, turn int) {
	kind := chores[p.random.IntN(len(chores))]
	message := engine.UserMessage{Text: fmt.Sprintf("chore %s %s%d", kind, p.name, turn), Allow: []string{"bash", "mcp__near__find_notes", "mcp__far__find_notes"}}
	if kind != "batch" && kind != "chat" {
		message.Agent = "worker"
	}
	update, err := p.Chat(ctx, chat)
	switch roll := p.random.IntN(20); {
	case !assert.NoError(w, err), p.answer(ctx, update), roll > 1 && len(update.Queued)+update.Chat.Jobs > 3:
	case roll == 0:
		_ = p.Stop(ctx, chat)
	case roll == 1:
		if short, err := p.CreateChat(ctx, engine.NewChat{Workspace: w.project, Mode: "auto", Incognito: turn%2 == 0}); err == nil {
			_, _ = p.Send(ctx, short.ID, message)
			time.Sleep(time.Duration(p.random.IntN(50)) * time.Millisecond)
			_ = p.DeleteChat(ctx, short.ID)
		}
	case roll < 7 && message.Agent != "":
		if job, err := p.StartJob(ctx, chat, message); err == nil {
			p.jobs = append(p.jobs, job.ID)
		}
	default:
		if id, err := p.Send(ctx, chat, message); err == nil {
			p.sent[id] = chat
		}
	}
}

// answer denies what is asked, which can only be whether to repeat a call. The other client may be first.
func (p *person) answer(ctx context.Context, update view.ChatUpdate) (asked bool) {
	for _, approval := range update.Approvals {
		_ = p.Decide(ctx, update.Chat.ID, approval.ID, engine.Answer{Decision: "deny"})
	}
	return len(update.Approvals) > 0
}

// transcript is what a chat shows of each message, call and end, by run and place.
type transcript map[string]string

func (t transcript) take(update view.ChatUpdate) transcript {
	for _, run := range update.Runs {
		for _, item := range run.Items {
			switch place := fmt.Sprint(run.ID, " ", item.Index); {
			case item.Message != nil:
				t[place] = "message " + item.Message.ID
			case item.Call != nil:
				t[place] = fmt.Sprint("call ", item.Call.Status, " ", item.Call.Tool, " ", item.Call.Subject)
			case item.End != nil:
				t[place] = fmt.Sprint("end ", item.End.Message, " ", item.End.Status)
			default:
				delete(t, place)
			}
		}
	}
	return t
}

func (t transcript) with(prefix string) (lines []string) {
	return slices.DeleteFunc(slices.Collect(maps.Values(t)), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

// follow builds a chat from the feed alone, as a window does, until it is told to stop and has caught up.
func follow(ctx context.Context, w *world, chat string) transcript {
	window, seen, cursor := client.New(w.home), transcript{}, ""
	for last := false; !last; time.Sleep(tick) {
		last = ctx.Err() != nil
		changes, err := client.Get[struct {
			Cursor string
			Update view.ChatUpdate
		}](w.Context(), window, "/api/feed?wait=0&chat="+chat+"&cursor="+cursor)
		if !assert.NoError(w, err) {
			break
		}
		cursor = changes.Cursor
		seen.take(changes.Update)
	}
	return seen
}

func TestNothingIsLostOrLeftOverWhileEverythingAroundTheEngineFails(t *testing.T) {
	w, ctx := newWorld(t, *soakSeed), t.Context()
	var people []*person
	var chats []string
	for i, name := range []string{"ann", "bob"} {
		p := &person{Client: client.New(w.home), name: name, random: rand.New(rand.NewPCG(*soakSeed, uint64(i+1))), sent: map[string]string{}}
		for range 2 {
			chat, err := p.CreateChat(ctx, engine.NewChat{Workspace: w.project, Mode: "auto"})
			require.NoError(t, err)
			chats = append(chats, chat.ID)
		}
		people = append(people, p)
	}
	goroutines, files := len(w.goroutines()), len(w.openFiles())
	following, stopFollowing := context.WithCancel(ctx)
	followed := make(chan transcript, 1)
	go func() { followed <- follow(following, w, chats[0]) }()

	w.suffer(people, chats)
	w.settle(people[0])

	stopFollowing()
	shown := w.transcripts(people[0].Client, chats)
	assert.Equal(t, shown[chats[0]], <-followed, "the feed and a snapshot differ")
	w.assertAllAnswered(people, shown)
	w.assertAtRest(goroutines, files)
	w.assertLeavesNothing(people[0])
	assert.Equal(t, shown, w.transcripts(client.New(w.home), chats), "the chats are not the same after a restart")
	require.NoError(t, people[0].Call(ctx, http.MethodPost, "/api/store/check", nil, nil))
	assert.Empty(t, store.Damages(w.home))
}

// suffer has the people work while one thing after another fails and comes back. It ends on a full disk.
func (w *world) suffer(people []*person, chats []string) {
	var working sync.WaitGroup
	deadline := time.Now().Add(*soakFor)
	for _, p := range people {
		working.Go(func() {
			for turn := 0; time.Now().Before(deadline); turn++ {
				p.act(w.Context(), w, chats[p.random.IntN(len(chats))], turn)
				time.Sleep(time.Duration(p.random.IntN(60)) * time.Millisecond)
			}
		})
	}
	w.cuts.Store(true)
	random, troubles := rand.New(rand.NewPCG(*soakSeed, 3)), w.troubles()
	for round := 0; time.Now().Before(deadline) || round%len(troubles) != 0; round++ {
		time.Sleep(time.Duration(random.IntN(900)) * time.Millisecond)
		troubles[round%len(troubles)](true)
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
		troubles[round%len(troubles)](false)
	}
	w.cuts.Store(false)
	working.Wait()
	require.Equal(w, w.pid, w.enginePID(), "the engine died:\n%s", w.log())
}

func (w *world) log() string {
	text, _ := os.ReadFile(daemon.Endpoint{Home: w.home}.Log())
	return string(text)
}

func (w *world) settle(p *person) {
	require.EventuallyWithT(w, func(t *assert.CollectT) {
		chats, err := client.Get[[]view.Chat](w.Context(), p.Client, "/api/chats")
		require.NoError(t, err)
		for _, chat := range chats {
			if chat.State != "idle" || chat.Jobs > 0 {
				update, _ := p.Chat(w.Context(), chat.ID)
				p.answer(w.Context(), update)
				for _, run := range update.Runs {
					assert.Nil(t, run.Live, "%s is still at work", run.Agent)
				}
				t.Errorf("the chat is %s, with %d jobs", chat.State, chat.Jobs)
			}
		}
	}, patience, tick)
}

func (w *world) transcripts(reader *client.Client, chats []string) map[string]transcript {
	shown := map[string]transcript{}
	for _, chat := range chats {
		update, err := reader.Chat(w.Context(), chat)
		require.NoError(w, err)
		shown[chat] = transcript{}.take(update)
	}
	return shown
}

// assertAllAnswered holds what was accepted against what is shown, and that against the project's files.
func (w *world) assertAllAnswered(people []*person, shown map[string]transcript) {
	for _, p := range people {
		for message, chat := range p.sent {
			assert.Len(w, shown[chat].with("end "+message), 1, "the ends of message %s", message)
		}
		for _, id := range p.jobs {
			job, err := p.Job(w.Context(), id, "running", 0)
			require.NoError(w, err)
			assert.NotNil(w, job.EndedAt, "%+v", job)
		}
	}
	tally, _ := os.ReadFile(filepath.Join(w.project, "tally"))
	marks, succeeded := strings.Fields(string(tally)), 0
	for _, mark := range marks {
		calls := 0
		for _, t := range shown {
			calls += strings.Count(strings.Join(t.with("call "), "\n"), "bash echo "+mark+" ")
		}
		assert.LessOrEqual(w, strings.Count(string(tally), mark+"\n"), max(calls, 1), "the command for %s ran again", mark)
	}
	for _, t := range shown {
		assert.Empty(w, slices.Concat(t.with("call pending"), t.with("call running"), t.with("call waiting")))
		for _, call := range t.with("call ok write ") {
			assert.FileExists(w, filepath.Join(w.project, strings.Fields(call)[3]))
		}
		for _, call := range t.with("call ok bash ") {
			assert.Contains(w, marks, strings.Fields(call)[4])
		}
		succeeded += len(t.with("call ok"))
	}
	w.Logf("%d messages, %d jobs, %d model requests, %d calls that succeeded",
		len(people[0].sent)+len(people[1].sent), len(people[0].jobs)+len(people[1].jobs), len(w.ollama.Requests()), succeeded)
	assert.Positive(w, succeeded)
}

// assertAtRest allows for what two connected MCP servers and a few idle connections hold, however long the soak was.
func (w *world) assertAtRest(goroutines, files int) {
	const held = 16
	assert.EventuallyWithT(w, func(t *assert.CollectT) {
		stacks := w.goroutines()
		require.NotEmpty(t, stacks)
		assert.NotContains(t, strings.Join(stacks, "\n\n"), "engine.(*runner)")
		assert.LessOrEqual(t, len(stacks), goroutines+held, strings.Join(stacks, "\n\n"))
		assert.LessOrEqual(t, len(w.openFiles()), files+held, w.openFiles())
	}, patience/4, tick)
	w.Logf("goroutines: %d, then %d; open files: %d, then %d", goroutines, len(w.goroutines()), files, len(w.openFiles()))
}

func (w *world) assertLeavesNothing(p *person) {
	_, err := p.Quit(w.Context())
	require.NoError(w, err)
	assert.EventuallyWithT(w, func(t *assert.CollectT) { assert.Empty(t, w.processes()) }, patience/4, tick)
	for _, pattern := range []string{w.temporary + "/[^.]*", w.home + "/chats.db.*", w.home + "/.drover-*", w.home + "/*/.drover-*", w.project + "/*/.drover-*"} {
		left, _ := filepath.Glob(pattern)
		assert.Empty(w, left)
	}
	assert.NotRegexp(w, "DATA RACE|panic", w.log())
}
