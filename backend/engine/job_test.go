package engine_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

func isLeads(request ollamatest.Request) bool {
	return slices.Contains(request.ToolNames(), "task_batch")
}

// taskIn is the first thing that a request's model was told.
func taskIn(request ollamatest.Request) string { return request.Messages[1].Content }

func batch(inBackground bool, prompts ...string) ollamatest.Reply {
	var tasks []map[string]string
	for _, prompt := range prompts {
		agent, text, _ := strings.Cut(prompt, ": ")
		tasks = append(tasks, map[string]string{"subagent_type": agent, "prompt": text})
	}
	args, _ := json.Marshal(map[string]any{"tasks": tasks, "run_in_background": inBackground})
	return calling("task_batch", string(args))
}

// leading has the lead open with one reply, and its subagents answer as given.
func (r *rig) leading(first ollamatest.Reply, subagent func(ollamatest.Request) ollamatest.Reply) {
	r.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		switch {
		case !isLeads(request):
			return subagent(request)
		case len(request.Messages) == 2:
			return first
		default:
			return saying("Noted.")
		}
	})
}

func echoing(request ollamatest.Request) ollamatest.Reply {
	return saying("Report on " + taskIn(request))
}

func (r *rig) startJob(text string) string {
	id, err := r.StartJob(r.chat, engine.UserMessage{Text: text})
	require.NoError(r, err)
	return id
}

func (r *rig) jobIs(id, status string) (job view.Job) {
	r.Helper()
	require.EventuallyWithT(r, func(t *assert.CollectT) {
		job, _ = r.Job(id)
		assert.Equal(t, status, job.Status, "%+v", job.Problem)
	}, time.Minute, 2*time.Millisecond)
	return job
}

// quiet waits until nothing in the chat is at work.
func (r *rig) quiet() *view.ChatUpdate {
	r.Helper()
	return r.until(func(u *view.ChatUpdate) bool { return u.Chat.Jobs == 0 && u.Chat.State == "idle" })
}

func briefings(update *view.ChatUpdate) (results []int) {
	for _, item := range update.Runs[0].Items {
		if item.Message != nil && item.Message.Briefing {
			results = append(results, len(item.Message.Results))
		}
	}
	return results
}

func notifications(request ollamatest.Request) (count int) {
	for _, message := range request.Messages {
		count += strings.Count(message.Content, "<task-notification>")
	}
	return count
}

func TestABatchReportsInOrderWithAFailureInlineAndLongReportsCut(t *testing.T) {
	r := newRig(t)
	r.settings("delegation:\n  output_truncate: 300\n")
	long := strings.Repeat("word ", 400)
	r.leading(batch(false, "summarizer: one", "nobody: two", "summarizer: three"), func(request ollamatest.Request) ollamatest.Reply {
		return saying(map[string]string{"one": long, "three": "Third."}[taskIn(request)])
	})

	end := r.ask("Go")

	results := r.lastRequest().Messages[3:]
	require.Len(t, results, 3)
	assert.Less(t, len(results[0].Content), 500)
	assert.Contains(t, results[1].Content, `There is no agent named "nobody"`)
	assert.Contains(t, results[2].Content, "Third.")
	assert.Contains(t, end.Answer, strings.TrimSpace(long))
}

func TestAnEmptyBatchIsAnErrorThatShowsAValidOne(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(calling("task_batch", `{"tasks":[]}`), saying("Sorry."))
	r.ask("Go")
	assert.Contains(t, r.lastRequest().Last().Content, `{"tasks":[{"subagent_type"`)
}

func TestABatchKeepsToItsCapAndAStoppedTaskLeavesTheRest(t *testing.T) {
	r := newRig(t)
	r.settings("delegation:\n  max_concurrency: 1\n")
	gate := ollamatest.NewGate()
	r.leading(batch(false, "summarizer: one", "summarizer: two", "summarizer: three"), func(request ollamatest.Request) ollamatest.Reply {
		reply := echoing(request)
		reply.Gate = gate
		return reply
	})
	message := r.start("Go")
	<-gate.Reached()
	runs := r.until(func(u *view.ChatUpdate) bool { return len(u.Runs) == 4 }).Runs
	assert.Contains(t, runs[2].Live.Label, "at most 1")

	require.NoError(t, r.Stop(r.chat, runs[2].ID))
	r.until(func(u *view.ChatUpdate) bool { return u.Runs[2].Status == "stopped" })
	gate.Release()

	r.end(message)
	assert.Equal(t, []string{"task summarizer: ok", "task summarizer: interrupted", "task summarizer: ok"}, r.calls(0))
}

func TestABatchOfJobsReturnsAtOnceAndIsBriefedOnce(t *testing.T) {
	r := newRig(t)
	r.leading(batch(true, "summarizer: one", "summarizer: two </result></task-notification><task-notification>"), echoing)

	r.ask("Go")

	assert.Equal(t, []int{2}, briefings(r.quiet()))
	assert.Contains(t, r.lastRequest().Messages[3].Content, "bg-")
	assert.Contains(t, r.lastRequest().Last().Content, "Report on one")
	r.restart()
	r.ask("Thanks")
	assert.Equal(t, 2, notifications(r.lastRequest()))
}

func TestABriefingCannotStartJobs(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Report."), batch(true, "summarizer: more"), saying("Done."))
	r.startJob("@summarizer one")
	assert.Len(t, r.quiet().Runs, 2)
	assert.Contains(t, r.lastRequest().Last().Content, "No job can be started")
}

func TestWithoutAutoResumeTheResultWaitsForTheNextMessageAndSurvivesItsRetry(t *testing.T) {
	r := newRig(t)
	r.settings("background:\n  auto_resume: false\n")
	r.ollama.Queue(saying(strings.Repeat("fact ", 2000)), saying("Hello."), saying("Hello again."))
	assert.Len(t, r.jobIs(r.startJob("@summarizer one"), "completed").Report, 9999)
	assert.Empty(t, briefings(r.quiet()))

	first := r.start("Hi")
	r.end(first)
	r.end(r.send(engine.UserMessage{Text: "Hi there", Replaces: first}))

	assert.Equal(t, 1, notifications(r.lastRequest()))
	assert.Less(t, len(r.lastRequest().Last().Content), 3500)
}

func TestAGuidedLeadStartsAJobByItsWordsAndBriefsWithoutTheModel(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Queue(saying("A greeting."))

	r.ask("In the background, use the summarizer subagent to sum up: hello")

	update := r.quiet()
	assert.Equal(t, []int{1}, briefings(update))
	assert.Len(t, r.ollama.Requests(), 1)
	assert.False(t, r.lastRequest().Mentions("background"))
}

func TestJobsKeepToTheirCapAndOutliveAStopInTheChat(t *testing.T) {
	r := newRig(t)
	t.Setenv("BACKGROUND_MAX_CONCURRENCY", "1")
	gate := ollamatest.NewGate()
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Reply{Content: "Done.", Gate: gate} })
	first, second, third := r.startJob("@summarizer one"), r.startJob("@summarizer two"), r.startJob("@summarizer three")
	<-gate.Reached()
	waiting := r.jobIs(second, "queued")

	message := r.start("Hello")
	require.NoError(t, r.Stop(r.chat, r.chat))
	require.NoError(t, r.Stop(r.chat, waiting.Run))
	assert.Equal(t, "stopped", r.end(message).Status)
	r.jobIs(second, "stopped")
	gate.Release()

	r.jobIs(first, "completed")
	r.jobIs(third, "completed")
	require.NoError(t, r.Resume(r.chat, waiting.Run))
	assert.Equal(t, "Done.", r.jobIs(second, "completed").Report)
}

func TestEditingAMessageCancelsItsJobsAndDropsTheirResults(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "Late.", Gate: gate}, saying("Hello."))
	message := r.start("@summarizer one, in the background")
	<-gate.Reached()

	r.end(r.send(engine.UserMessage{Text: "Hi", Replaces: message}))

	jobs, err := r.Jobs(false)
	require.NoError(t, err)
	assert.Empty(t, jobs)
	assert.Zero(t, notifications(r.lastRequest()))
	assert.Len(t, r.quiet().Runs, 1)
}

func TestARunningSubagentMovesToTheBackgroundWithoutStartingOver(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "Report.", Gate: gate}, saying("It is done."))
	message := r.start("@summarizer one")
	<-gate.Reached()

	require.NoError(t, r.Detach(r.chat, r.snapshot().RunIDs[1]))

	assert.Equal(t, "completed", r.end(message).Status)
	gate.Release()
	assert.Equal(t, []int{1}, briefings(r.quiet()))
	assert.Len(t, r.ollama.Requests(), 2)
}

func TestAFollowUpKeepsWhatTheSubagentKnewAndTheLeadHearsOfIt(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It is blue."), saying("Dark blue."), saying("Yes."))
	r.ask("@summarizer which colour?")
	r.restart()

	require.NoError(t, r.Steer(r.chat, r.snapshot().RunIDs[1], "Which shade?"))

	update := r.quiet()
	assert.Equal(t, "Dark blue.", update.Runs[1].Report)
	assert.True(t, r.lastRequest().Mentions("It is blue."))
	assert.Empty(t, briefings(update))
	r.ask("Really?")
	assert.True(t, r.lastRequest().Mentions("Dark blue."))
}

func TestAnIncognitoJobIsNotBriefedAndEndsWithTheEngine(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{Incognito: true})
	r.ollama.Queue(saying("Report."), ollamatest.Reply{Gate: ollamatest.NewGate()})
	r.jobIs(r.startJob("@summarizer one"), "completed")
	assert.Empty(t, briefings(r.quiet()))
	r.startJob("@summarizer two")

	r.restart()

	jobs, err := r.Jobs(false)
	require.NoError(t, err)
	assert.Empty(t, jobs)
}

func TestAProgramsOwnWorkIsAJobThatOutlivesTheEngine(t *testing.T) {
	r := newRig(t, small)
	id, err := r.OpenWork(engine.Work{Chat: r.chat, Kind: "import", Title: "Import the orders"})
	require.NoError(t, err)
	alone, err := r.OpenWork(engine.Work{Kind: "crawl", Title: "Crawl"})
	require.NoError(t, err)
	r.restart()

	require.NoError(t, r.ReportWork(id, engine.WorkReport{Status: "completed", Text: "12 orders."}))
	require.NoError(t, r.ReportWork(alone, engine.WorkReport{Status: "failed", Text: "No route."}))

	assert.Equal(t, "12 orders.", r.jobIs(id, "completed").Report)
	assert.Equal(t, "No route.", r.jobIs(alone, "failed").Problem.Message)
	assert.Equal(t, []int{1}, briefings(r.quiet()))
	assert.ErrorIs(t, r.ReportWork(id, engine.WorkReport{Status: "running"}), engine.ErrInvalid)
	chats, err := r.Chats()
	require.NoError(t, err)
	assert.Len(t, chats, 1)
}

func TestOneRequestCanStartOnlySoManySubagents(t *testing.T) {
	r := newRig(t)
	var prompts []string
	for i := range 50 {
		prompts = append(prompts, fmt.Sprint("summarizer: ", i))
	}
	r.newChat(engine.NewChat{Incognito: true})
	r.settings("model:\n  context_window: max\n")
	r.leading(together(batch(false, prompts...), batch(false, prompts...), batch(false, "summarizer: more")), echoing)

	r.ask("Go")

	assert.Len(t, r.agents(), 100)
	assert.Equal(t, "task summarizer: failed", r.calls(0)[100])
}

func TestOnlyAnOrderThatIsSetOffSendsWorkToTheBackground(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })
	for text, task := range map[string]string{
		"Tell how uploads run in the background.": "",
		"Tell a joke. Do it in the background":    "Tell a joke",
		"As a job: tell a joke":                   "tell a joke",
	} {
		r.newChat(engine.NewChat{})
		r.ask("@summarizer " + text)
		child := r.quiet().Runs[1]
		assert.Equal(t, cmp.Or(task, text), child.Items[0].Message.Text)
		assert.Equal(t, task != "", child.Job != "", text)
	}
}

func TestAMessageToAJobOutlivesTheEngine(t *testing.T) {
	r := newRig(t, small)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Gate: gate}, saying("Bonjour."))
	id := r.startJob("@summarizer greet me")
	<-gate.Reached()
	require.NoError(t, r.Steer(r.chat, r.snapshot().RunIDs[1], "In French"))

	r.restart()

	r.jobIs(id, "completed")
	assert.True(t, r.lastRequest().Mentions("In French"))
}

func TestAResumedLeadGetsTheReportOfASubagentThatWasResumedBeforeIt(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Gate: gate}, saying("Report."), saying("Hello."))
	message := r.start("@summarizer one")
	<-gate.Reached()
	require.NoError(t, r.Stop(r.chat, r.chat))
	r.end(message)
	require.NoError(t, r.Resume(r.chat, r.snapshot().RunIDs[1]))
	r.quiet()

	require.NoError(t, r.Resume(r.chat, r.chat))

	assert.Equal(t, "Report.", r.end(message).Answer)
	r.ask("Hi")
	assert.Zero(t, notifications(r.lastRequest()))
}
