//go:build unix

package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

var kills = flag.Int("kills", 15, "how often to kill the engine in the test of that")

func (u *user) job(id string) view.Job {
	return decode[view.Job](u.t, u.run("jobs", "show", "--json", id).stdout)
}

func TestAJobWaitsForApprovalAndItsReportIsPrinted(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Noted.") })

	id := strings.TrimSpace(u.run("run", "--background", "--agent", "implementer", editRequest).stdout)

	require.Regexp(t, `^bg-\w{12}$`, id)
	waiting := u.command("jobs", "wait", id).start()
	waiting.await(&waiting.stderr, "+colour: blue")
	assert.Contains(t, u.run("jobs", "list").stdout, "needs you")
	assert.Equal(t, 2, u.run("jobs", "approve", id, "--request", "another").code)
	assert.Zero(t, u.run("jobs", "approve", id).code)
	ended := waiting.wait()
	assert.Zero(t, ended.code)
	assert.Equal(t, "I tried.\n", ended.stdout)
	assert.Equal(t, "colour: blue\n", u.read("project/notes.txt"))
}

func TestAJobIsCancelledResumedAndOutlivesQuit(t *testing.T) {
	u := newUser(t)
	first, second := u.held("Never."), u.held("Never.")
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("At last.") })
	id := strings.TrimSpace(u.run("run", "--background", "@summarizer hello").stdout)
	await(t, first)

	assert.Zero(t, u.run("jobs", "cancel", id).code)
	assert.Equal(t, 1, u.run("jobs", "wait", id).code)
	assert.True(t, u.job(id).Resumable)
	assert.Zero(t, u.run("jobs", "resume", id).code)
	await(t, second)
	assert.Zero(t, u.run("quit").code)

	assert.Equal(t, "At last.\n", u.run("jobs", "wait", id).stdout)
	assert.Contains(t, u.run("jobs", "show", "bg-nothing").stderr, "There is no job")
}

// Each step appends its own line to a file, so a command that ran twice leaves its line twice.
func TestKillingTheEngineLosesNothingShownAndRepeatsNoCommand(t *testing.T) {
	const steps = 5
	u := newUser(t)
	u.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		step := len(request.Messages)/2 - 1
		if slices.Contains(request.ToolNames(), "task") || step >= steps {
			return ollamatest.Saying("Done.")
		}
		return ollamatest.Calling("bash", fmt.Sprintf(`{"command":"echo %s-%d >> steps.txt"}`, request.Messages[1].Content, step))
	})
	chat := decode[view.Job](t, u.run("run", "--background", "--json", "--mode", "auto", "@general-purpose j0").stdout).Chat
	random, started := rand.New(rand.NewPCG(7, 7)), 1
	denyRepeats := func(update view.ChatUpdate) {
		for _, request := range update.Approvals {
			require.Zero(t, u.run("jobs", "deny", "bg-"+request.Run).code)
		}
	}
	snapshot := func() view.ChatUpdate {
		return decode[view.ChatUpdate](t, u.run("chats", "show", "--json", chat).stdout)
	}

	for range *kills {
		pid := u.enginePID()
		denyRepeats(snapshot())
		if snapshot().Chat.Jobs < 2 {
			require.Zero(t, u.run("run", "--background", "--chat", chat, fmt.Sprint("@general-purpose j", started)).code)
			started++
		}
		before := savedIn(snapshot())
		time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond) // picks the moment, and is no wait for anything
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
		u.awaitNoEngine()
		require.Zero(t, u.run("jobs", "list").code)
		require.Subset(t, savedIn(snapshot()), before)
	}

	var last view.ChatUpdate
	for last = snapshot(); last.Chat.Jobs > 0 || last.Chat.State != "idle"; last = snapshot() {
		denyRepeats(last)
		time.Sleep(tick)
	}
	delivered := map[string]int{}
	for _, item := range last.Runs[0].Items {
		if item.Message != nil {
			for _, result := range item.Message.Results {
				delivered[result.Run]++
			}
		}
	}
	require.Len(t, last.Runs, started+1)
	for _, job := range last.Runs[1:] {
		assert.Equal(t, "Done.", job.Report)
		assert.Equal(t, 1, delivered[job.ID])
	}
	text, err := os.ReadFile(filepath.Join(u.project, "steps.txt"))
	require.NoError(t, err)
	lines := slices.Sorted(slices.Values(strings.Fields(string(text))))
	assert.Equal(t, slices.Compact(slices.Clone(lines)), lines)
	t.Logf("%d kills, %d jobs, %d commands", *kills, started, len(lines))
}

// savedIn names all that a chat shows as finished.
func savedIn(update view.ChatUpdate) (saved []string) {
	for _, run := range update.Runs {
		for _, item := range run.Items {
			switch {
			case item.Message != nil:
				saved = append(saved, item.Message.ID)
			case item.Call != nil && item.Call.Status == "ok":
				saved = append(saved, item.Call.ID)
			case item.Reply != nil, item.End != nil:
				saved = append(saved, fmt.Sprint(run.ID, item.Index))
			}
		}
	}
	return saved
}
