package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/view"
)

// commits reads a closed engine's chat as the commits that wrote it.
func (r *rig) commits() (commits [][]store.Record) {
	file, err := store.Open(filepath.Join(r.home, "chats.db"))
	require.NoError(r, err)
	defer file.Close()
	logs, err := file.Load(r.chat)
	require.NoError(r, err)
	var records []store.Record
	for id, log := range logs {
		for _, event := range log {
			records = append(records, store.Record{Run: id, Event: event})
		}
	}
	slices.SortStableFunc(records, func(a, b store.Record) int { return a.Event.At.Compare(b.Event.At) })
	for i, record := range records {
		if i == 0 || !record.Event.At.Equal(records[i-1].Event.At) {
			commits = append(commits, nil)
		}
		commits[len(commits)-1] = append(commits[len(commits)-1], record)
	}
	return commits
}

// rewrite replaces a closed engine's store by one that holds only these records.
func (r *rig) rewrite(records []store.Record) {
	path := filepath.Join(r.home, "chats.db")
	require.NoError(r, os.Remove(path))
	file, err := store.Open(path)
	require.NoError(r, err)
	defer file.Close()
	head := run.Head{ID: r.chat}
	for _, record := range records {
		if record.Run == r.chat {
			head = head.After(record.Event)
		}
	}
	require.NoError(r, file.Append(head, records))
}

func creating(name string) ollamatest.Reply {
	return calling("write", fmt.Sprintf(`{"path":"out/%s","content":"x"}`, name))
}

func TestARunTreeCutAfterAnyCommitFinishesWithNoWriteRepeatedAndEachResultOnce(t *testing.T) {
	r := newRig(t)
	first := together(batch(true, "implementer: a", "implementer: b"), delegating("implementer", "c"))
	r.leading(first, func(request ollamatest.Request) ollamatest.Reply {
		name := taskIn(request)
		switch len(request.Messages) {
		case 2:
			return together(creating(name+"1"), calling("ls", "{}"))
		case 5:
			return creating(name + "2")
		default:
			return saying("Wrote " + name)
		}
	})
	r.ask("Go")
	r.quiet()
	require.NoError(t, r.Close())
	commits := r.commits()
	require.Greater(t, len(commits), 30)

	for cut := 2; cut <= len(commits); cut++ {
		records := slices.Concat(commits[:cut]...)
		r.rewrite(records)
		require.NoError(t, os.RemoveAll(filepath.Join(r.dir, "out")))
		r.open()

		for !r.hasFinished() {
			update := r.until(func(u *view.ChatUpdate) bool {
				return len(u.Approvals) > 0 || u.Chat.Jobs == 0 && u.Chat.State == "idle"
			})
			if len(update.Approvals) > 0 {
				assert.Contains(t, update.Approvals[0].Reason, "may have taken effect")
				r.decide(update.Approvals[0], "deny", "")
			} else if update.Runs[0].Resumable {
				require.NoError(t, r.Resume(r.chat, r.chat))
			}
		}

		written, _ := filepath.Glob(filepath.Join(r.dir, "out", "*"))
		for i := range written {
			written[i] = "out/" + filepath.Base(written[i])
		}
		assert.ElementsMatch(t, []string{"out/a1", "out/a2", "out/b1", "out/b2", "out/c1", "out/c2"},
			append(written, startedWrites(records)...), "cut after commit %d", cut)
		r.ask("Thanks")
		assert.Equal(t, 2, notifications(r.lastRequest()), "cut after commit %d", cut)
		assert.Len(t, r.agents(), 3)
		require.NoError(t, r.Close())
	}
	r.open()
}

// hasFinished reports whether the chat is at rest after its first message was answered.
func (r *rig) hasFinished() bool {
	update := r.snapshot()
	return update.Chat.Jobs == 0 && update.Chat.State == "idle" && !update.Runs[0].Resumable
}

func startedWrites(records []store.Record) (paths []string) {
	subjects := map[string]string{}
	for _, record := range records {
		switch body := record.Event.Body.(type) {
		case run.Replied:
			for _, call := range body.Calls {
				subjects[call.ID] = call.Subject
			}
		case run.CallStarted:
			if strings.HasPrefix(subjects[body.Call], "out/") {
				paths = append(paths, subjects[body.Call])
			}
		}
	}
	return paths
}

func TestAJobGoesOnFromItsLastStepAfterTheEngineQuits(t *testing.T) {
	r := newRig(t, ollamatest.DefaultModel)
	gate := ollamatest.NewGate()
	r.ollama.Queue(raisingLimit, ollamatest.Reply{Gate: gate}, saying("Raised."), saying("Noted."))
	id := r.startJob("@implementer raise MAX_ITEMS in shop/cart.py")
	<-gate.Reached()

	r.restart()

	assert.Equal(t, []string{"shop/cart.py"}, r.jobIs(id, "completed").Receipt.Changed)
	assert.Equal(t, []int{1}, briefings(r.quiet()))
	assert.Len(t, r.ollama.Requests(), 4)
}

func TestAStoppedTurnResumesInsideItsSubagent(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(raisingLimit, ollamatest.Reply{Content: "Half a", FinishGate: gate}, saying("Raised."))
	message := r.start("@implementer raise MAX_ITEMS in shop/cart.py")
	<-gate.Reached()
	require.NoError(t, r.Stop(r.chat, r.chat))
	require.Equal(t, "stopped", r.end(message).Status)

	require.NoError(t, r.Resume(r.chat, r.chat))

	end := r.end(message)
	assert.Equal(t, "completed", end.Status)
	assert.Equal(t, "Raised.", end.Answer)
	assert.Equal(t, []string{"implementer"}, r.agents())
}

func TestAJobAsksBeforeItWritesOnABranchThatHasMoved(t *testing.T) {
	r := newRig(t)
	r.write(".git/HEAD", "ref: refs/heads/main\n")
	r.write(".git/packed-refs", "1111111111 refs/heads/main\n2222222222 refs/heads/other\n")
	gate := ollamatest.NewGate()
	moving := creating("a")
	moving.Gate = gate
	r.ollama.Queue(moving, creating("b"), saying("Wrote."), saying("Noted."))
	id := r.startJob("@implementer go")
	<-gate.Reached()

	r.write(".git/HEAD", "ref: refs/heads/other\n")
	gate.Release()

	request := r.jobIs(id, "needs_you").Approvals[0]
	assert.Contains(t, request.Reason, "from main at 11111111 to other at 22222222")
	assert.NoFileExists(t, filepath.Join(r.dir, "out/a"))
	r.decide(request, "once", "")
	assert.Len(t, r.jobIs(id, "completed").Receipt.Changed, 2)
}
