//go:build unix

package tests

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"drover/backend/agent"
	"drover/backend/llm/ollamatest"
)

// notRun lists the commands and blocks that no test here can carry out, by their page and their first words.
var notRun = []struct{ page, start, reason string }{
	{"README.md", "make run", "It installs programs and opens the window. setup_test.go covers the set-up."},
	{"README.md", "make test", "It runs this test."},
	{"docs/install.md", "make install", "It installs programs and builds a release. install_test.go covers the installer."},
	{"docs/install.md", "make uninstall", "install_test.go covers the installer."},
	{"docs/generate.md", "make bench", "It takes a real model minutes."},
}

func isListed(page, text string) bool {
	return slices.ContainsFunc(notRun, func(listed struct{ page, start, reason string }) bool {
		return listed.page == page && strings.HasPrefix(text, listed.start)
	})
}

func TestTheExamplesWork(t *testing.T) {
	for _, page := range readManual(t) {
		for _, example := range page.examples {
			t.Run(fmt.Sprint(filepath.Base(page.name), ":", example.line), func(t *testing.T) {
				t.Parallel()
				switch {
				case example.language == "sh", example.language == "console":
					runCommands(t, page.name, example)
				case isListed(page.name, example.text):
				case example.language == "http":
					sendRequests(t, example.text)
				case slices.Contains([]string{"yaml", "json", "markdown"}, example.language):
					loadDefinition(t, example)
				default:
					t.Errorf("Nothing checks a block of %q. Give it a language that is checked, or list it in notRun.", example.language)
				}
			})
		}
	}
}

func TestWhatIsListedAsNotRunIsStillInTheManual(t *testing.T) {
	manual := readManual(t)
	for _, listed := range notRun {
		require.Contains(t, manual, listed.page)
		assert.True(t, slices.ContainsFunc(manual[listed.page].examples, func(e example) bool { return strings.Contains(e.text, listed.start) }), listed)
	}
}

// newReader is a user who follows the manual, with a repository, drover on the PATH, and no way off the machine.
func newReader(t *testing.T) *user {
	u := newUserOf(t, ollamatest.Options{
		Models: []ollamatest.Model{{Name: "qwen3:8b", Tools: true}}, Library: []ollamatest.Model{{Name: "qwen3.5:9b", Tools: true}},
	})
	u.ollama.Respond(obliging)
	u.write("project/README.md", "# Shop\n\nThe totl is in cents.\n")
	u.write("project/.gitignore", "build/\n")
	u.write(".curlrc", "fail\n")
	programs := filepath.Join(u.project, "build", "bin")
	require.NoError(t, os.MkdirAll(programs, 0o755))
	require.NoError(t, os.Symlink(u.program, filepath.Join(programs, "drover")))
	u.setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	u.setenv("HTTPS_PROXY", u.brokenOllama())
	u.setenv("HTTP_PROXY", u.brokenOllama())
	u.setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(u.folder, "no-keychain"))
	require.Zero(t, u.shell("git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Start && echo 'size: 2' >> notes.txt").code)
	return u
}

// obliging drafts an agent, makes one edit where it is asked for a change, and otherwise just answers.
func obliging(request ollamatest.Request) ollamatest.Reply {
	hasEdited := slices.ContainsFunc(request.Messages, func(m api.Message) bool {
		return slices.ContainsFunc(m.ToolCalls, func(call api.ToolCall) bool { return call.Function.Name == "edit" })
	})
	wantsChange := slices.ContainsFunc(request.Messages, func(m api.Message) bool {
		return m.Role == "user" && (strings.Contains(m.Content, "Fix the typo") || strings.Contains(m.Content, "rename total"))
	})
	switch form := string(request.Format); {
	case strings.Contains(form, `"parts"`):
		return ollamatest.Saying(`{"parts":[{"part":"review SQL","takes":"read"}]}`)
	case strings.Contains(form, `"instructions"`):
		return ollamatest.Saying(`{"name":"sql-reviewer","description":"Review SQL.","instructions":"Review it.","requests":["Check it"]}`)
	case slices.Contains(request.ToolNames(), "edit") && !hasEdited && wantsChange:
		return ollamatest.Calling("edit", `{"path":"README.md","old":"totl","new":"total"}`)
	default:
		return ollamatest.Saying("It compares the token with the secret.")
	}
}

func (u *user) shell(line string) outcome {
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	defer cancel()
	p := &process{Cmd: exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", line), t: u.t}
	p.Dir, p.Env, p.Stdout, p.Stderr, p.SysProcAttr = u.project, u.environ, &p.stdout, &p.stderr, u.command().SysProcAttr
	return p.start().wait()
}

var (
	statedExit  = regexp.MustCompile(`# .*exits with (\d+)`)
	placeholder = regexp.MustCompile(`\b(CHAT|JOB|MEMORY)\b`)
	listings    = map[string]string{"CHAT": "chats", "JOB": "jobs", "MEMORY": "memory"}
)

// runCommands runs each line of a block, which must exit with 0 unless its comment says otherwise. CHAT, JOB and MEMORY
// stand for the newest of each. In a console block the commands follow "$ ", and must print the lines below them.
func runCommands(t *testing.T, page string, block example) {
	u := newReader(t)
	text := strings.ReplaceAll(block.text, "\\\n", "")
	if strings.Contains(text, "curl ") {
		server := browse(u.command("serve", "--port", "0"))
		require.Equal(t, http.StatusOK, server.get("/api/chats").status)
		u.setenv("TOKEN", server.token)
		text = strings.ReplaceAll(text, "http://127.0.0.1:7433", server.origin)
	}
	var last outcome
	for line := range strings.SplitSeq(text, "\n") {
		command, isPrompted := strings.CutPrefix(line, "$ ")
		switch {
		case line == "" || isListed(page, command):
			continue
		case block.language == "console" && !isPrompted:
			assert.Contains(t, strings.Split(last.stderr+last.stdout, "\n"), line)
			continue
		}
		require.Regexp(t, `^(#|curl .*(\$TOKEN|--unix-socket)|(git [^|]*\| )?(build/bin/)?drover )`, command, "This is not run unasked. List it in notRun.")
		last = u.shell(placeholder.ReplaceAllStringFunc(command, func(word string) string {
			newest := decode[[]struct{ ID string }](t, u.run(listings[word], "--json").stdout)
			require.NotEmpty(t, newest, "no earlier line has made a %s", word)
			return newest[0].ID
		}))
		wanted := 0
		if stated := statedExit.FindStringSubmatch(command); stated != nil {
			wanted, _ = strconv.Atoi(stated[1]) // the pattern admits only digits
		}
		require.Equal(t, wanted, last.code, "%s\n%s", command, last.stderr)
	}
}

// sendRequests sends each paragraph of a block, which is a method and a path with any body below. {chat} and {cursor}
// come from the earlier answers.
func sendRequests(t *testing.T, text string) {
	u := newReader(t)
	server := browse(u.command("serve", "--port", "0"))
	var chat, cursor string
	for request := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		request = strings.NewReplacer("{chat}", chat, "{cursor}", cursor, "/path/to/project", u.project).Replace(request)
		line, body, _ := strings.Cut(request, "\n")
		method, path, _ := strings.Cut(line, " ")
		answer := server.fetch(method, path, body)
		require.Equal(t, http.StatusOK, answer.status, "%s\n%s", request, answer.body)
		given := decode[struct{ ID, Cursor string }](t, answer.body)
		if cursor = given.Cursor; path == "/api/chats" {
			chat = given.ID
		}
	}
}

// loadDefinition saves a block where a user would, and has Drover read it with no error, warning or note.
func loadDefinition(t *testing.T, block example) {
	u := newReader(t)
	before := u.run("agents", "check")
	path, text := placeOf(t, block)
	u.write(path, text)

	checked := u.run("agents", "check")

	assert.Equal(t, outcome{stdout: checked.stdout}, checked)
	if filepath.Base(path) != "settings.yaml" {
		assert.NotEqual(t, before.stdout, checked.stdout, "it was not counted")
	}
}

func placeOf(t *testing.T, block example) (path, text string) {
	switch {
	case block.language == "json":
		return ".drover/mcp.json", block.text
	case block.language == "markdown" && strings.Contains(block.introduction, "SKILL.md"):
		return "project/.skills/example/SKILL.md", block.text
	case block.language == "markdown":
		return "project/.drover/agents/example.md", block.text
	}
	var keys map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(block.text), &keys))
	if keys["steps"] != nil {
		return "project/.drover/workflows/example.yaml", block.text
	}
	for key, value := range keys {
		if _, isBlock := value.(map[string]any); agent.CanonicalKey(key) == "" || isBlock && key == "model" {
			return ".drover/settings.yaml", block.text
		}
	}
	return "project/.drover/agents/example.md", "---\ndescription: An example.\n" + block.text + "---\nWork.\n"
}
