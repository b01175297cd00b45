//go:build unix

package tests

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/models/modelstest"
	"drover/backend/view"
)

// runJSON spells out the public shape of "drover run --json".
type runJSON struct {
	Status, Answer, Chat string
	Runs                 []struct {
		Agent, Model, Status string
		Receipt              view.Receipt
	}
	Usage   view.Usage
	Problem view.Problem
	Needs   []string
}

func chatOf(t *testing.T, result outcome) string {
	t.Helper()
	match := regexp.MustCompile(`chat: (\S+)`).FindStringSubmatch(result.stderr)
	require.NotNil(t, match, result.stderr)
	return match[1]
}

// advice is the arguments of the last command that drover suggested.
func advice(t *testing.T, result outcome) []string {
	t.Helper()
	commands := regexp.MustCompile(`(?m)^  drover (.*)$`).FindAllStringSubmatch(result.stderr, -1)
	require.NotEmpty(t, commands, result.stderr)
	return strings.Fields(commands[len(commands)-1][1])
}

func (u *user) lastRequest() ollamatest.Request {
	u.t.Helper()
	requests := u.ollama.Requests()
	require.NotEmpty(u.t, requests)
	return requests[len(requests)-1]
}

func TestRunPrintsTheAnswerAloneOnStdout(t *testing.T) {
	u := newUser(t)
	u.ollama.Queue(ollamatest.Saying("Hello \x1b]0;title\a\x1b[31mthere\x1b[0m."))
	result := u.run("run", "Say", "hello")
	assert.Equal(t, 0, result.code, result.stderr)
	assert.Equal(t, "Hello there.\n", result.stdout)
	assert.NotContains(t, result.stderr, "\x1b")
	assert.True(t, u.lastRequest().Mentions("Say hello"))
}

func TestRunAttributesEachActivityLine(t *testing.T) {
	u := newUser(t)
	u.scriptDelegation(ollamatest.Saying("It is verify."))
	result := u.run("run", "What guards us?")
	assert.Equal(t, 0, result.code, result.stderr)
	assert.Regexp(t, `(?s)⚙ \[lead\] task: .*⚙ \[explorer\] read: auth/jwt.py\n✓ \[explorer\] read 4 lines\n`+
		`■ \[explorer\] completed · Read 1 file.*■ \[lead\] completed`, result.stderr)
	assert.Contains(t, result.stdout, "It is verify.")
}

func TestRunJSONDescribesEveryRunOfTheTurnOnly(t *testing.T) {
	u := newUser(t)
	u.scriptDelegation(ollamatest.Saying("It is verify."))
	first := decode[runJSON](t, u.run("run", "--json", "What guards us?").stdout)
	assert.Equal(t, "completed", first.Status)
	assert.Contains(t, first.Answer, "It is verify.")
	require.Len(t, first.Runs, 2)
	assert.Equal(t, []string{"lead", "explorer"}, []string{first.Runs[0].Agent, first.Runs[1].Agent})
	assert.Equal(t, ollamatest.DefaultModel.Name, first.Runs[1].Model)
	assert.Equal(t, []string{"auth/jwt.py"}, first.Runs[1].Receipt.Read)
	assert.Len(t, u.ollama.Requests(), first.Usage.Requests)

	result := u.run("run", "--json", "--chat", first.Chat, "And then?")
	second := decode[runJSON](t, result.stdout)
	assert.Equal(t, first.Chat, second.Chat)
	assert.Len(t, second.Runs, 1)
	assert.Equal(t, 1, second.Usage.Requests)
	assert.NotContains(t, result.stderr, "explorer")
	assert.True(t, u.lastRequest().Mentions("What guards us?"))
}

func TestBadUsageExitsWithTwoAndLeavesNoChat(t *testing.T) {
	u := newUser(t)
	for cause, args := range map[string][]string{
		"no prompt":              {"run", " "},
		"unknown flag":           {"run", "--fast", "Hello"},
		"read-only, ask or":      {"run", "--mode", "yolo", "Hello"},
		"is not a folder":        {"run", "--dir", "nowhere", "Hello"},
		"no-such-chat":           {"run", "--chat", "no-such-chat", "Hello"},
		"Did you mean explorer?": {"run", "--agent", "explorr", "Hello"},
		"no tool called":         {"run", "--allow", "Edit", "Hello"},
		"--chat CHAT":            {"run", "--retry"},
		"Did you mean":           {"chat"},
		`has no command "x"`:     {"chats", "x"},
	} {
		result := u.run(args...)
		assert.Equal(t, 2, result.code, args)
		assert.Contains(t, result.stderr, cause)
		assert.Empty(t, result.stdout)
	}
	assert.Equal(t, "[]\n", u.run("chats", "list", "--json").stdout)
}

func TestRunGetsAnAnswerFromARealOllama(t *testing.T) {
	u := newUser(t)
	address, model := modelstest.RealOllama(t)
	u.write(".drover/settings.yaml", "model:\n  base_url: "+address+"\n  temperature: 0\n")
	u.write(".drover/agents/oracle.md", "---\ndescription: Knows facts.\ntools: []\n---\nAnswer in one sentence.\n")
	result := u.run("run", "--json", "--model", model, "@oracle What is the capital of France?")
	require.Zero(t, result.code, result.stderr)
	turn := decode[runJSON](t, result.stdout)
	assert.Contains(t, turn.Answer, "Paris")
	assert.Positive(t, turn.Usage.OutputTokens)
}

func TestARealModelIsGroundedAndGuidedThroughAQuestionAndAnEdit(t *testing.T) {
	u := newUser(t)
	address, model := modelstest.RealOllama(t)
	u.write(".drover/settings.yaml", "model:\n  base_url: "+address+"\n")
	u.write("project/ferry.py", "DECK_COLOUR = \"green\"\nSEATS = 412\n")

	asked := u.run("run", "--model", model, "What is the value of SEATS?")
	assert.Contains(t, asked.stderr, "✓ [explorer] read 2 lines")
	assert.NotEmpty(t, asked.stdout)

	// What so small a model writes is anyone's guess, but it must be offered that one line and no other.
	u.run("run", "--model", model, "--allow", "edit", "Make DECK_COLOUR red")
	assert.True(t, strings.HasSuffix(u.read("project/ferry.py"), "\nSEATS = 412\n"))
	assert.NotContains(t, u.read("project/ferry.py"), "DECK_COLOUR = \"green\"\n")
}

func TestRunNeverDefaultsToTheHomeFolderOrTheRoot(t *testing.T) {
	u := newUser(t)
	for _, folder := range []string{u.folder, "/"} {
		run := u.command("run", "Hello")
		run.Dir = folder
		result := run.start().wait()
		assert.Equal(t, 2, result.code)
		assert.Contains(t, result.stderr, "--dir")
	}
}

func TestWithNoTerminalAnEditIsDeniedAndTheAdviceAllowsIt(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	denied := u.run("run", editRequest)
	assert.Equal(t, 3, denied.code, denied.stderr)
	assert.Contains(t, denied.stderr, "--allow edit")
	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))

	u.scriptEdit()
	allowed := u.run(advice(t, denied)...)
	assert.Equal(t, 0, allowed.code, allowed.stderr)
	assert.Equal(t, "colour: blue\n", u.read("project/notes.txt"))
}

func TestAllowDoesNotOverrideReadOnly(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	result := u.run("run", "--mode", "read-only", "--allow", "edit", editRequest)
	assert.Contains(t, result.stderr, "✗ [lead] edit")
	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
}

func TestPipedInputReachesTheModelHoweverItWasSaved(t *testing.T) {
	u := newUser(t)
	for _, input := range []string{"café", "\xef\xbb\xbfcafé\r\n", "\xff\xfec\x00a\x00f\x00\xe9\x00"} {
		u.ollama.Queue(ollamatest.Saying("Seen."))
		run := u.command("run", "Summarize this")
		run.Stdin = strings.NewReader(input)
		assert.Equal(t, "Seen.\n", run.start().wait().stdout)
		assert.True(t, u.lastRequest().Mentions("café"), "%q", input)
		assert.False(t, u.lastRequest().Mentions("\ufeff"))
	}
}

func TestPipedInputThatIsHugeOrBinaryIsRefused(t *testing.T) {
	u := newUser(t)
	for cause, input := range map[string]string{"4 MiB": strings.Repeat("x", 4<<20+1), "not text": "\x89PNG\x00\x00"} {
		run := u.command("run", "Summarize this")
		run.Stdin = strings.NewReader(input)
		result := run.start().wait()
		assert.Equal(t, 2, result.code)
		assert.Contains(t, result.stderr, cause)
	}
}

func TestRunWaitsForASlowPipeButNotForASilentSocket(t *testing.T) {
	u := newUser(t)
	u.ollama.Queue(ollamatest.Saying("One."), ollamatest.Saying("Two."))
	slow := u.command("run", "Summarize this")
	pipe, err := slow.StdinPipe()
	require.NoError(t, err)
	slow.start().await(&slow.stderr, "Waiting for piped input")
	_, err = pipe.Write([]byte("late input"))
	require.NoError(t, err)
	pipe.Close()
	assert.Equal(t, "One.\n", slow.wait().stdout)
	assert.True(t, u.lastRequest().Mentions("late input"))

	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	require.NoError(t, err)
	defer syscall.Close(ends[0])
	socket := os.NewFile(uintptr(ends[1]), "stdin")
	defer socket.Close()
	silent := u.command("run", "Hello")
	silent.Stdin = socket
	assert.Equal(t, "Two.\n", silent.start().wait().stdout)
}

func TestWithOllamaDownThePromptIsKeptForARetry(t *testing.T) {
	u := newUser(t)
	u.setenv("OLLAMA_HOST", u.brokenOllama())
	run := u.command("run", "--agent", "summarizer", "A prompt to keep")
	run.Stdin = strings.NewReader("input to keep")
	failed := run.start().wait()
	assert.Equal(t, 1, failed.code)
	assert.Contains(t, failed.stderr, "Ollama")
	assert.Empty(t, failed.stdout)

	u.setenv("OLLAMA_HOST", u.ollama.URL)
	u.ollama.Queue(ollamatest.Saying("Back."))
	retried := u.run(advice(t, failed)...)
	assert.Equal(t, "Back.\n", retried.stdout, retried.stderr)
	assert.Contains(t, retried.stderr, "[summarizer]")
	assert.True(t, u.lastRequest().Mentions("input to keep"))
	assert.Equal(t, 1, strings.Count(u.run("chats", "show", chatOf(t, failed)).stdout, "> "), "the retry takes the first try's place")
}

const pickyAgent = "---\nname: picky\ndescription: Has a model of its own.\nmodel: absent:1b\n---\nAnswer briefly.\n"

func TestASubagentWithAMissingModelCanUseTheLeads(t *testing.T) {
	u := newUser(t)
	u.write(".drover/agents/picky.md", pickyAgent)
	failed := u.run("run", "--json", "@picky Hello")
	assert.Equal(t, 1, failed.code)
	assert.Equal(t, "model_missing", decode[runJSON](t, failed.stdout).Problem.Code)
	assert.Contains(t, failed.stderr, "drover models add absent:1b")

	u.ollama.Queue(ollamatest.Saying("Borrowed."))
	assert.Equal(t, "Borrowed.\n", u.run(advice(t, failed)...).stdout)
	assert.Equal(t, ollamatest.DefaultModel.Name, u.lastRequest().Model)
}

func TestBrokenSettingsAreNamedAndThePromptIsKept(t *testing.T) {
	u := newUser(t)
	u.write(".drover/settings.yaml", "model:\n  name: [unclosed\n")
	failed := u.run("run", "A prompt to keep")
	assert.Equal(t, 1, failed.code)
	assert.Contains(t, failed.stderr, "settings.yaml")

	u.write(".drover/settings.yaml", "")
	u.ollama.Queue(ollamatest.Saying("Mended."))
	assert.Equal(t, "Mended.\n", u.run(advice(t, failed)...).stdout)
	assert.True(t, u.lastRequest().Mentions("A prompt to keep"))
}

func TestInterruptingARunStopsItInTheEngine(t *testing.T) {
	u := newUser(t)
	gate := u.held("Never said.")
	run := u.command("run", "--json", "Hello").start()
	await(t, gate)
	require.NoError(t, run.Process.Signal(os.Interrupt))
	result := run.wait()
	assert.Equal(t, 130, result.code)
	assert.Equal(t, "stopped", decode[runJSON](t, result.stdout).Status)
	assert.Equal(t, "idle", decode[[]view.Chat](t, u.run("chats", "list", "--json").stdout)[0].State)
}

func TestTwoClientsOfOneChatEachGetTheirOwnAnswer(t *testing.T) {
	u := newUser(t)
	gate := u.held("First.")
	u.ollama.Queue(ollamatest.Saying("Second."))
	first := u.command("run", "One").start()
	await(t, gate)
	first.await(&first.stderr, "chat: ")
	chat := chatOf(t, outcome{stderr: first.stderr.String()})

	impatient := u.command("run", "--chat", chat, "Never mind").start()
	impatient.await(&impatient.stderr, "chat: ")
	second := u.command("run", "--chat", chat, "Two").start()
	second.await(&second.stderr, "chat: ")
	require.NoError(t, impatient.Process.Signal(os.Interrupt))
	assert.Equal(t, 130, impatient.wait().code)

	gate.Release()
	assert.Equal(t, "First.\n", first.wait().stdout)
	assert.Equal(t, "Second.\n", second.wait().stdout)
	assert.False(t, u.lastRequest().Mentions("Never mind"))
}

func TestChatsAreListedShownAndDeleted(t *testing.T) {
	u := newUser(t)
	u.scriptDelegation(ollamatest.Saying("It is verify."))
	chat := chatOf(t, u.run("run", "What guards us?"))
	assert.Regexp(t, chat+`.*idle.*What guards us\?`, u.run("chats", "list").stdout)
	assert.Regexp(t, `(?s)^> What guards us\?.*\[explorer\] read: auth/jwt.py.*It is verify\.`, u.run("chats", "show", chat).stdout)

	assert.Zero(t, u.run("chats", "delete", chat).code)
	assert.Equal(t, "[]\n", u.run("chats", "list", "--json").stdout)
	assert.Equal(t, 2, u.run("chats", "show", chat).code)
}

func TestAReportThatItsLogDoesNotBearOutIsFlaggedOnStderr(t *testing.T) {
	u := newUser(t)
	u.scriptDelegation(ollamatest.Saying("The guard is in auth/guard.py:7."))
	assert.Contains(t, u.run("run", "Where is the guard?").stderr, "! [explorer] Warning: It cites auth/guard.py")
}
