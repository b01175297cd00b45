package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

func agentFile(name, keys string) string {
	return "---\nname: " + name + "\ndescription: Helps.\n" + keys + "\n---\nHelp."
}

func TestProxyAIsRuntimeIsReadInEverySpelling(t *testing.T) {
	local := Choice{Models: []Model{{Name: "qwen3:8b"}}}
	for keys, want := range map[string]Definition{
		`"provider": "OLLAMA", "model": "qwen3:8b"`:                                              {Models: local},
		`"legacyProvider": "ollama", "legacyModel": "qwen3:8b"`:                                  {Models: local},
		`"model": "old", "target": {"native": {"provider": "OLLAMA", "model": "qwen3:8b"}}`:      {Models: local},
		`"provider": "OPENAI", "model": "gpt-5-mini"`:                                            {Models: Choice{Models: []Model{{Host: "openai", Name: "gpt-5-mini"}}}},
		`"provider": null, "target": null, "external_agent_id": "codex"`:                         {External: &External{ID: "codex"}},
		`"target": {"native": null, "external": {"agent_id": "pi", "options": {"mode": "ask"}}}`: {External: &External{"pi", map[string]string{"mode": "ask"}}},
	} {
		u := newUser(t)
		u.write("project/.proxyai/settings.json", "\uFEFF{\r\n\t\"subagents\": [{\"id\": 7, \"title\": \"Licence Checker\", \"objective\": \"Check \\ud83d\\udcdc {{ x }}.\", "+
			`"tools": ["read", "IntelliJSearch", "websearch", "MCP", "todowrite", "exit"], `+keys+"}]}")
		d := u.find("Licence Checker")
		assert.Equal(t, []any{want.Models, want.External}, []any{d.Models, d.External}, keys)
		assert.Equal(t, []string{"licence-checker", "Check 📜 {{ x }}.", "Check 📜 {{ x }}."}, []string{d.Name, d.Description, d.Instructions})
		assert.Equal(t, []string{"read", "ls", "glob", "grep", "web_search"}, d.Tools)
		assert.Equal(t, []string{"todowrite"}, d.Unmapped)
		assert.True(t, d.MCP.Permits("git", "log"))
	}
}

func TestABrokenProxyAIEntryAffectsNoOther(t *testing.T) {
	u := newUser(t)
	u.write("project/.proxyai/settings.json", `{"subagents": [
		{"title": "One", "objective": "Do.", "provider": "OPENAI"},
		{"title": "Two", "objective": "Do.", "tool": ["read"]},
		{"title": "Three", "objective": "Do.", "tools": []}, // a comment
	]}`)
	registry := u.load()
	require.Len(t, registry.Broken, 2)
	assert.Equal(t, []int{2, 3}, []int{registry.Broken[0].Line, registry.Broken[1].Line})
	assert.Empty(t, u.find("three").Tools)
}

func TestProxyAIsLimitsAreReadOrRefused(t *testing.T) {
	u := newUser(t)
	u.write("project/.proxyai/settings.json", `{"ignore": ["*.pem", "api/keys/"], "permissions": {"allow": ["Bash"],
		"deny": ["Bash(curl *)", "Read(./api/.env)", "Edit(web/**)", "WebFetch(domain:a.example)", "MCP"]}}`)
	limits, err := LimitsOf(u.project())
	require.NoError(t, err)
	assert.Equal(t, Limits{
		Hidden: []string{"*.pem", "api/keys/", "/api/.env"}, Frozen: []string{"web/**"}, Commands: []string{"curl *"}, Tools: []string{"fetch_url", "mcp__*"},
	}, limits)
	assert.True(t, limits.Denies("mcp__git__log"))

	limits, err = LimitsOf(filepath.Dir(u.write("project/api/main.go", "")))
	require.NoError(t, err)
	assert.Equal(t, []string{"*.pem", "/keys/", "/.env"}, limits.Hidden)
	assert.Empty(t, limits.Frozen)

	for text, isRefused := range map[string]bool{
		`{"ignore": [".env"]`: true, `{"ignore": [{"path": ".env"}]}`: true, `{"permissions": {"deny": ["Bash(rm"]}}`: true,
		`{"permissions": ["Bash"]}`: true, `{"subagents": [`: false,
	} {
		u.write("project/.proxyai/settings.json", text)
		_, err := LimitsOf(u.project())
		assert.Equal(t, isRefused, err != nil, text)
	}
}

func TestProtoAgentsMapOverridesAgentsAndSetsLimits(t *testing.T) {
	u := newUser(t)
	u.write(".drover/settings.yaml", `subagents:
  max_concurrency: 2
  output_truncate: 900
  researcher: {enabled: true, tools: [fetch_url, current_time], max_turns: 15, model: "qwen3:8b"}
  summarizer: {enabled: false}
  verifier: {tools: [], max_turns: 0}
  explorer: {tool: [read]}
  implementr: {enabled: false}
  poet: {description: Rhymes., system_prompt: Rhyme.}
delegation: {output_truncate: 500}
`)
	settings, err := config.Load(u.home())
	require.NoError(t, err)
	assert.Equal(t, config.Delegation{Enabled: true, MaxConcurrency: 2, OutputTruncate: 500}, settings.Delegation)
	researcher := u.find("researcher")
	assert.Equal(t, []any{[]string{"current_time", "fetch_url"}, 15, "qwen3:8b"}, []any{researcher.Tools, researcher.MaxTurns, researcher.Models.First().Name})
	assert.Empty(t, u.find("verifier").Tools)
	assert.Equal(t, 30, u.find("verifier").MaxTurns)
	assert.Equal(t, "Rhyme.", u.find("poet").Instructions)
	registry := u.load()
	_, err = registry.Find("summarizer")
	require.ErrorContains(t, err, "summarizer is disabled")
	_, err = registry.Find("explorer")
	require.ErrorContains(t, err, "settings.yaml, line 7: tool (did you mean tools?)")
	assert.Contains(t, registry.Warnings[0].Reason, "Did you mean implementer?")
}

func TestRolesResolveToModelsWithFallbacks(t *testing.T) {
	u := newUser(t)
	u.write(".drover/settings.yaml", "model_roles:\n  review: [opus, 'qwen3:32b:high', '@smol']\n  loop: '@loop'\nhosts:\n  lab: {provider: ollama, base_url: 'http://lab.example'}\n")
	u.write(".omp/agent/config.yml", "modelRoles:\n  review: ollama/other\n  smol: lab/qwen3:1.7b\n  slow: openai/gpt-5.4:high\n")
	u.write("project/.omp/config.yml", "modelRoles: {plan: 'big:cloud'}\n")
	small := Model{Host: "lab", Name: "qwen3:1.7b"}
	for written, want := range map[string][]Model{
		"@review":             {{Name: "qwen3:32b", Effort: llm.EffortHigh}, small},
		"pi/smol:low":         {{"lab", "qwen3:1.7b", llm.EffortLow}},
		"['@slow', '@smol']":  {small},
		"[@slow, @smol]":      {small},
		"'@loop'":             nil,
		"sonnet, a:1, '*'":    {{Name: "a:1"}, {}},
		"mine:high":           {{Name: "mine:high"}},
		"hf.co/lab/model:max": {{Name: "hf.co/lab/model:max"}},
	} {
		u.write(".drover/agents/a.md", agentFile("a", "model: "+written))
		assert.Equal(t, want, u.find("a").Models.Models, written)
		assert.False(t, u.find("a").InProject)
	}
	u.write(".drover/agents/a.md", agentFile("a", "model: '@plan'\nprewalk: true\nadvisor: true"))
	d := u.find("a")
	assert.True(t, d.InProject, "a model that the project chose needs the user's trust")
	assert.Equal(t, small, d.Prewalk.First())
	assert.Nil(t, d.Advisor)
	assert.Equal(t, []string{"plan", "smol", "advisor"}, d.RolesUsed())
}

func TestOverridesAreKeptOutsideTheFile(t *testing.T) {
	u := newUser(t)
	u.write(".omp/agent/agents/a.md", agentFile("a", "model: one:1"))
	u.write(".omp/agent/config.yml", "task:\n  disabledAgents: [a, explorer]\n  agentModelOverrides: {a: 'two:2'}\n")
	assert.True(t, u.find("a").Disabled)
	assert.Equal(t, "two:2", u.find("a").Models.First().Name)
	assert.False(t, u.find("explorer").Disabled, "omp's settings are for its own agents")

	require.NoError(t, SaveOverride(u.home(), "a", map[string]any{"enabled": true, "model": "three:3", "advisor": "four:4"}))
	d := u.find("a")
	assert.Equal(t, []any{false, "three:3", "four:4", []string{"one:1"}}, []any{d.Disabled, d.Models.First().Name, d.Advisor.First().Name, d.Written.Model})
	require.NoError(t, SaveOverride(u.home(), "a", map[string]any{"model": ""}))
	assert.Equal(t, "two:2", u.find("a").Models.First().Name)
}

func TestOmpsActiveProfileReplacesItsUserFolder(t *testing.T) {
	u := newUser(t)
	u.write(".omp/agent/agents/usual.md", agentFile("usual", ""))
	u.write(".omp/profiles/work/agent/agents/work.md", "---\nname: work\ndescription: Works.\n---")
	u.write(".omp/profiles/work/agent/agents/below/deep.md", agentFile("deep", ""))
	t.Setenv("OMP_PROFILE", "work")
	assert.Equal(t, []string{"work", "explorer"}, u.load().names()[:2])
	assert.Equal(t, "Works.", u.find("work").Instructions)
}

func TestNestingMustBeGranted(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                   "",
		"tools: '*'":                         "",
		"tools: read, task":                  "*",
		"spawns: '*'":                        "*",
		"spawns: Explorer, Code Reviewer":    "explorer code-reviewer",
		"tools: task\nspawns: []":            "",
		"tools: task\nspawns:":               "",
		"tools: Read, Task(explorer, other)": "explorer other",
		"agents: [explorer]":                 "",
		"tools: agent\nagents: [explorer]":   "explorer",
		"spawns: '*'\ndisallowedTools: Task": "",
		"spawns: '*'\nreadonly: true":        "",
	} {
		e := withKeys(keys)
		require.NoError(t, e.err, keys)
		assert.Equal(t, want, strings.Join(e.Spawns, " "), keys)
	}
	registry := newUser(t).load()
	assert.Equal(t, []string{"explorer"}, registry.SpawnedBy(Definition{Name: "implementer", Spawns: []string{"explorer", "implementer"}}).names())
	assert.NotContains(t, registry.SpawnedBy(Definition{Name: "explorer", Spawns: []string{"*"}}).names(), "explorer")
}

func TestAListIsABoundaryForMCPToolsToo(t *testing.T) {
	for keys, want := range map[string]bool{
		"": true, "tools: read": false, "tools: []": false, "tools: mcp__git": true, "tools: ['git/*']": true, "tools: mcp__git__diff": false,
		"disallowed_tools: mcp__git__log": false, "tools: {'git_*': false}": false, "readonly: true": false, "permission: {'*': deny}": false,
	} {
		e := withKeys(keys)
		require.NoError(t, e.err, keys)
		assert.Equal(t, want, e.MCP.Permits("git", "log"), keys)
	}
}

func TestADraftReportsEveryFlawByLineAndKey(t *testing.T) {
	d, flaws := Registry{}.Parse("", "\uFEFF---\r\nname: a\r\nmaxTurns: many\r\ntemperature: 9\r\ntools: bash\r\n---\r\nGo.")
	var places []string
	for _, flaw := range flaws {
		places = append(places, fmt.Sprint(flaw.Key, " ", flaw.Line))
	}
	assert.Equal(t, []string{"max_turns 3", "temperature 4", "description 2"}, places)
	assert.Empty(t, d.Tools)
	assert.Equal(t, &[]string{"bash"}, d.Written.Tools)
}

const everyKey = `tools: [Read, WebFetch, "mcp__git__*"]
disallowedTools: mcp__git__push
spawns: explorer
model: ["@review", "qwen3:8b"]
thinking-level: high
thinking: low
context_window: max
max_turns: 7
temperature: 0
prewalk: true
advisor: "@slow"
blocking: true
autoload-skills: notes, style
template: true
color: red
enabled: false
external_agent: {id: codex, options: {mode: "1"}}
mcp_servers: [db, {name: git, command: uvx, args: [mcp-server-git, "8"], env: {A: "${A}"}, tools: []}]
output: {properties: {ok: {type: boolean}}}
examples: ["Check: this", "true"]`

func TestAnExportReadsBackToTheSameKeys(t *testing.T) {
	for _, keys := range []string{"", "tools: []", "tools: {write: false}", everyKey} {
		e := withKeys(keys)
		require.NoError(t, e.err, keys)
		again := parse(e.Written.Markdown())
		require.NoError(t, again.err, e.Written.Markdown())
		assert.Equal(t, e.Written, again.Written)
	}
	assert.Equal(t, "high", withKeys(everyKey).Written.ThinkingLevel)
}

func TestImportingKeepsLimitsAndReplacesNothing(t *testing.T) {
	u := newUser(t)
	u.write("project/.claude/agents/a.md", agentFile("Auditor", "tools: Read, Bash(git:*), TodoWrite\nmodel: sonnet"))
	u.write("project/.claude/agents/b.md", agentFile("builder", "tools: {read: true, edit: true}\npermission: {edit: deny}"))
	u.write("project/.claude/agents/c.md", agentFile("broken", "tools: [read"))
	u.write("project/.claude/agents/d.md", agentFile("mine", ""))
	mine := u.write("project/.drover/agents/other-name.md", agentFile("mine", "tools: []"))
	offer := u.load().OfferIn(u.project())
	require.Equal(t, []string{"auditor", "builder"}, offer.Names)

	reports, err := u.load().Import(offer.Folder, filepath.Dir(mine))
	require.NoError(t, err)
	assert.Equal(t, []string{"Bash(git:*)", "TodoWrite"}, reports[0].Unmapped)
	assert.Contains(t, reports[2].Problem, "c.md, line ")
	assert.True(t, reports[3].Exists)
	assert.Equal(t, [][]string{{"read"}, {"read"}, {}}, [][]string{u.find("auditor").Tools, u.find("builder").Tools, u.find("mine").Tools})
	assert.Nil(t, u.load().OfferIn(u.project()))
}

func TestUnpackedBuiltInsAreTheSameAgents(t *testing.T) {
	u := newUser(t)
	before := u.load()
	before.Unpack(HomeFolder(u.home()))
	for _, d := range before.Agents {
		assert.Equal(t, FromHome, u.find(d.Name).Source)
		assert.Equal(t, d.Written, u.find(d.Name).Written)
	}
}

// settle makes a file old enough to be cached.
func settle(t testing.TB, path string, age time.Duration) {
	then := time.Now().Add(-age)
	require.NoError(t, os.Chtimes(path, then, then))
}

func TestAnEditIsSeenByTheNextLoad(t *testing.T) {
	u := newUser(t)
	for i, tool := range []string{"read", "grep", "edit", "bash"} {
		path := u.write(".drover/agents/a.md", agentFile("a", "tools: "+tool))
		if i < 2 {
			settle(t, path, time.Duration(i+1)*time.Hour)
		}
		assert.Equal(t, []string{tool}, u.find("a").Tools)
	}
	settle(t, u.write(".drover/agents/a.md", "---\ndescription: d\ntemplate: true\n---\n{{ model_settings.name }}"), time.Hour)
	for _, model := range []string{"one", "two"} {
		u.write(".drover/settings.yaml", "model: {name: "+model+"}")
		assert.Equal(t, model, u.find("a").Instructions)
	}
}

func TestAFolderThatIsMissingIsWatchedFromAbove(t *testing.T) {
	u := newUser(t)
	deep := filepath.Dir(u.write(".drover/agents/team/a.md", agentFile("a", "")))
	assert.Subset(t, Watched(u.home(), u.project()), []string{deep, u.home(), u.project(), u.path})
}

// FuzzFrontmatter checks that no text crashes the reader, that a flawed one grants nothing, and that a sound one keeps
// its rights through an export.
func FuzzFrontmatter(f *testing.F) {
	for _, keys := range []string{"", everyKey, "tools: {read: true}\npermission:\n  edit: deny", "model: @a\nuser: x\ntools:\n\t- Read", "a: &a {<<: *a}"} {
		f.Add(agentFile("a", keys))
	}
	f.Add("\uFEFF<!-- c -->\r\n---\r\ndescription: Checks: this\r\nsystem_prompt: '{{ subagent.name }}'\r\n---")
	f.Fuzz(func(t *testing.T, text string) {
		d, flaws := Registry{}.Parse("a.md", text)
		if len(flaws) > 0 {
			assert.Empty(t, slices.Concat(d.Tools, d.Spawns, d.MCP.Allowed))
			assert.LessOrEqual(t, flaws[0].Line, strings.Count(document.Plain(text), "\n")+strings.Count(text, "\u0085")+strings.Count(text, "\u2028")+strings.Count(text, "\u2029")+2)
			return
		}
		again, flaws := Registry{}.Parse("a.md", d.Written.Markdown())
		if len(flaws) == 0 {
			assert.Equal(t, []any{d.Name, d.Tools, d.Spawns, d.MCP}, []any{again.Name, again.Tools, again.Spawns, again.MCP})
		}
	})
}
