//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/doctor"
	"drover/backend/llm/ollamatest"
)

// examine returns each check as its status, summary and findings in one text.
func (u *user) examine() (checks map[string]string, code int) {
	u.t.Helper()
	result := u.run("doctor", "--json")
	checks = map[string]string{}
	for _, check := range decode[doctor.Report](u.t, result.stdout).Checks {
		checks[check.Name] = string(check.Status) + ": " + check.Summary
		for _, finding := range check.Findings {
			checks[check.Name] += " | " + finding.Message
		}
	}
	return checks, result.code
}

func TestDoctorPassesASoundMachineAndLoadsNoModel(t *testing.T) {
	u := newUser(t)
	checks, code := u.examine()
	assert.Zero(t, code, checks)
	for _, name := range []string{"engine", "ollama", "models", "settings", "agents", "skills", "workflows", "mcp", "git"} {
		assert.Regexp(t, `^ok: [^|]+$`, checks[name], name)
	}
	assert.Contains(t, checks["ollama"], ollamatest.Current)
	assert.Regexp(t, `^warning: .*drover serve`, checks["display"])
	assert.Contains(t, u.run("doctor").stdout, "✓ models     1 installed; new chats use "+ollamatest.DefaultModel.Name)
	assert.Empty(t, u.ollama.Requests())
}

func TestDoctorNamesEveryFaultWhenTheEngineCannotStart(t *testing.T) {
	u := newUserOf(t, ollamatest.Options{Version: "0.9.0", Models: []ollamatest.Model{}})
	u.setenv("PATH", t.TempDir())
	require.NoError(t, os.MkdirAll(filepath.Join(u.home, "chats.db"), 0o700))
	u.write(".drover/mcp.json", `{"mcpServers": {"gone": {"command": "no-such-program"}}}`)
	u.write("project/.drover/mcp.json", `{"mcpServers": {`)
	u.write("project/.drover/agents/broken.md", "---\nname: [\n---\nHello\n")
	u.write("project/.drover/workflows/broken.yaml", "steps: 3\n")
	u.write("project/.drover/skills/broken/SKILL.md", "---\nname: [\n---\n")

	checks, code := u.examine()
	assert.Equal(t, 1, code)
	for name, want := range map[string]string{
		"engine": `^problem: .*chats\.db`, "store": `^problem: .*DROVER_HOME`,
		"ollama": `^warning: version 0\.9\.0.*Update`, "models": `^problem: .*drover models add \S+$`, "git": `^warning: .*Install git`,
		"agents": `^problem: .*broken\.md`, "workflows": `^problem: .*broken\.yaml`, "skills": `^problem: .*SKILL\.md`,
		"mcp": `^problem: .*project/\.drover/mcp\.json.*no-such-program was not found`,
	} {
		assert.Regexp(t, "(?s)"+want, checks[name], name)
	}
}

func TestDoctorTellsWhatIsWrongWithOllamaAndItsModels(t *testing.T) {
	spilling := ollamatest.DefaultModel
	spilling.Size, spilling.OnCPU = 1000, 250
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{spilling}})
	u.ollama.Queue(ollamatest.Saying("Hello."))
	require.Zero(t, u.run("run", "Hello").code)
	checks, code := u.examine()
	assert.Zero(t, code)
	assert.Regexp(t, `^warning: .*25% of .* runs on the CPU.*context window`, checks["memory"])

	u.write(".drover/settings.yaml", "model:\n  name: absent:1b\nhosts:\n  spare:\n    provider: ollama\n    base_url: "+u.brokenOllama()+"\n")
	checks, code = u.examine()
	assert.Equal(t, 1, code)
	assert.Regexp(t, `^problem: .*drover models add absent:1b$`, checks["models"])
	assert.Regexp(t, `^warning: .*not answering`, checks["host spare"])

	u.write(".drover/settings.yaml", "model:\n  base_url: "+u.brokenOllama()+"\n")
	checks, _ = u.examine()
	assert.Regexp(t, `^problem: not answering`, checks["ollama"])

	u.write(".drover/settings.yaml", "model: [\n")
	checks, _ = u.examine()
	assert.Regexp(t, `^problem: .*settings\.yaml, line`, checks["settings"])
	assert.NotContains(t, checks["agents"], "settings.yaml")
}

// complete returns the words that a Tab after the line would offer.
func (u *user) complete(line string) (words []string) {
	u.t.Helper()
	result := u.run(append([]string{"__complete"}, strings.Split(line, " ")...)...)
	require.Zero(u.t, result.code, result.stderr)
	for offer := range strings.Lines(result.stdout) {
		if word, _, _ := strings.Cut(strings.TrimSpace(offer), "\t"); !strings.HasPrefix(word, ":") {
			words = append(words, word)
		}
	}
	return words
}

func TestCompletionOffersRealNames(t *testing.T) {
	u := newUser(t)
	u.write("project/.drover/agents/sql.md", "---\nname: sql-reviewer\ndescription: Reviews SQL\n---\nReview.\n")
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Done.") })
	job := u.job(strings.TrimSpace(u.run("run", "--background", "--agent", "explorer", "Look").stdout))
	require.Zero(t, u.run("agents", "disable", "verifier").code)

	for line, want := range map[string][]string{
		"doc":                                {"doctor"},
		"run --agent sq":                     {"sql-reviewer"},
		"run --dir .. --agent sq":            nil,
		"run --agent verif":                  nil,
		"agents enable ":                     {"verifier"},
		"agents show sq":                     {"sql-reviewer"},
		"agents show explorer ":              nil,
		"run --model ":                       {ollamatest.DefaultModel.Name},
		"models remove ":                     {ollamatest.DefaultModel.Name},
		"run --mode ":                        {"read-only", "ask", "auto"},
		"run --allow ed":                     {"edit"},
		"run --chat ":                        {job.Chat},
		"audit ":                             {job.Chat},
		"chats delete ":                      {job.Chat},
		"chats delete " + job.Chat + " ":     nil,
		"jobs wait ":                         {job.ID},
		"workflows run deep":                 {"deep-research"},
		"jobs approve " + job.ID + " --for ": {"once", "chat", "project"},
	} {
		assert.Equal(t, want, u.complete(line), line)
	}
}

func TestCompletionIsSilentWhenNothingAnswers(t *testing.T) {
	u := newUser(t)
	u.setenv("OLLAMA_HOST", u.brokenOllama())
	assert.Empty(t, u.complete("run --model "))
	u.run("quit")
	u.setenv("DROVER_IDLE_EXIT", "never")
	assert.Empty(t, u.complete("chats show "))
}

func TestDoctorPrintsNoPartOfAnAddressThatSignsIn(t *testing.T) {
	for _, signIn := range []string{"me:hunter2", "me:hun/ter2", "hunter2"} {
		u := newUser(t)
		u.write(".drover/settings.yaml", "model:\n  base_url: "+strings.Replace(u.ollama.URL, "//", "//"+signIn+"@", 1)+"\n")
		report := u.run("doctor", "--json").stdout
		assert.Contains(t, report, `"checks"`)
		assert.NotContains(t, report, "ter2", signIn)
	}
}
