package agent

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

// parsed is a definition with its first flaw.
type parsed struct {
	Definition
	err error
}

func parse(text string) parsed {
	d, flaws := Registry{settings: config.Defaults()}.Parse("file.md", text)
	return parsed{d, (&entry{flaws: flaws}).err()}
}

// withKeys reads a definition whose third line is its description and whose fourth starts the given keys.
func withKeys(keys string) parsed {
	return parse("---\nname: probe\ndescription: Probes.\n" + keys + "\n---\nProbe it.\n")
}

func TestKeysAreReadInSnakeKebabOrCamelCase(t *testing.T) {
	e := withKeys("context-window: 8k\nmaxTurns: '5'\nthinking_level: low\nTemperature: 0.1\ncolor: Cyan\nmodel: ollama/qwen3:8b\ntools: []")
	require.NoError(t, e.err)
	assert.Equal(t, Keys{
		Name: "probe", Description: "Probes.", Instructions: "Probe it.", Tools: &[]string{}, Model: []string{"ollama/qwen3:8b"},
		ContextWindow: 8192, MaxTurns: 5, Temperature: new(0.1), ThinkingLevel: "low", Color: "teal",
	}, e.Written)
	assert.Equal(t, []any{"qwen3:8b", config.Window(8192), 5, new(0.1), llm.EffortLow, "teal"},
		[]any{e.Models.First().Name, e.ContextWindow, e.MaxTurns, e.Temperature, e.Effort, e.Color})
}

func TestToolListsAreBoundaries(t *testing.T) {
	const all = "read ls glob grep edit write bash lsp current_time skill"
	for keys, tools := range map[string]string{
		"":                                      all,
		"tools: *":                              all,
		"tools:":                                "",
		"tools: ''":                             "",
		"tools: {}":                             "",
		"tools:\n  bash:false":                  "",
		"tools: {read: false, bash: false}":     "",
		"tools: none":                           "",
		"tools: WebSearch, TodoWrite":           "web_search",
		"tools: Grep, Read, MultiEdit":          "read grep edit",
		"tools: Read Grep":                      "read grep",
		"tools:Read":                            "read",
		"tools:\n\t- read_file\n\t- execute":    "read bash",
		"allowed-tools: Read, Bash(git diff:*)": "read",
		"tools: {read: true, bash: false}":      "read",
		"tools: {write: false, edit: no, bash: false}":  "read ls glob grep lsp current_time skill",
		"tools: {'*': false}":                           "",
		"disallowedTools: Write, Edit, Bash(rm:*)":      "read ls glob grep lsp current_time skill",
		"disallowedTools: Bash\ntools: read, bash":      "read",
		"permissionMode: plan":                          "read ls glob grep lsp current_time skill",
		"readonly: true\ntools: read, edit":             "read",
		"permission:\n  edit: deny\n  bash: {'*': ask}": "read ls glob grep bash lsp current_time skill",
	} {
		e := withKeys(keys)
		if assert.NoError(t, e.err, keys) {
			assert.Equal(t, tools, strings.Join(e.Tools, " "), keys)
		}
	}
}

func TestWhatCannotBeUnderstoodGrantsNothing(t *testing.T) {
	for keys, line := range map[string]int{
		"tool: read":                          4,
		"  disallowedTools: bash\ntools: '*'": 4,
		"tols: read":                          4,
		"  tools: read":                       4,
		"tools = read":                        4,
		"tools read":                          4,
		"tools: [read, grep":                  4,
		"tools: all except bash":              4,
		"tools: ['*', '!bash']":               4,
		"tools: *, -bash":                     4,
		"tools\n  - read":                     4,
		"tools:\n  bash: maybe":               5,
		"tools:\n  - bash: false":             5,
		"tools: read\ntools: bash":            5,
		"tools: read\nallowedTools: bash":     5,
		"disallowed_tools: wrte":              4,
		"permissions:\n  deny: [Bash]":        5,
		"metadata:\n  tools: read":            5,
		"---\ntools: read":                    5,
		"max_turns: lots":                     4,
		"context_window: big\ntools: read":    4,
	} {
		e := withKeys(keys)
		var flaw document.Flaw
		if assert.ErrorAs(t, e.err, &flaw, keys) {
			assert.InDelta(t, line, flaw.Line, 1, keys)
			assert.Equal(t, "probe", e.Name, keys)
		}
	}
}

func TestInvalidYAMLThatIsPlainToAPersonKeepsItsLimits(t *testing.T) {
	e := parse("---\nname: API Checker\ndescription: Checks these: A, B\nuser: \"check it\"\nuser: again\n<example>\nmodel: @review\ntools: Read, Grep\n---\nOne.\n\n---\n\nTwo.")
	require.NoError(t, e.err)
	assert.Equal(t, "api-checker", e.Name)
	assert.Equal(t, `Checks these: A, B user: "check it" user: again <example>`, e.Description)
	assert.Equal(t, []string{"read", "grep"}, e.Tools)
	assert.Equal(t, "One.\n\n---\n\nTwo.", e.Instructions)
	assert.Contains(t, e.Notes[0], "not valid YAML at line 3")
}

func TestWhatDoesNotApplyIsNoted(t *testing.T) {
	for keys, note := range map[string]string{
		"tools: Read, TodoWrite, grpe": "TodoWrite, grpe (did you mean grep?)",
		"model: sonnet":                "sonnet is not one of Ollama's",
		"model: Claude Sonnet 4.5":     "is not one of Ollama's",
		"model: '@review'":             "The role @review has no model. So this agent uses the lead's",
		"max_trns: 3":                  "did you mean max_turns?",
	} {
		e := withKeys(keys)
		require.NoError(t, e.err, keys)
		assert.Empty(t, e.Models.Models, keys)
		assert.Contains(t, strings.Join(e.Notes, "\n"), note)
	}
}

func TestLocalModelsAreNotTakenForCloudOnes(t *testing.T) {
	for written, model := range map[string]string{
		"gpt-oss": "gpt-oss", "gemma3": "gemma3", "claude-mine:latest": "claude-mine:latest", "mine:high": "mine:high",
		"[opus, 'qwen3:8b:high']": "qwen3:8b", "hf.co/google/x-GGUF:Q4_K_M": "hf.co/google/x-GGUF:Q4_K_M",
	} {
		assert.Equal(t, model, withKeys("model: "+written).Models.First().Name)
	}
}

func TestAMarkdownBodyIsATemplateOnlyWhenItSaysSo(t *testing.T) {
	const rest = "description: d\n---\nI am {{ subagent.name }}."
	assert.Equal(t, "I am {{ subagent.name }}.", parse("---\n"+rest).Instructions)
	assert.Equal(t, "I am file.", parse("---\ntemplate: true\n"+rest).Instructions)
	assert.Equal(t, 6, document.In("", parse("---\ntemplate: true\n"+rest+"\n{{ nope }}").err).Line)
}

func FuzzAToolListSurvivesAnyDescription(f *testing.F) {
	for _, seed := range []string{"Checks: this", "\"open", "|\n  block", "a\nuser: b", "[x", "a\n---", "&a {<<: *a}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, description string) {
		e := parse("---\nname: probe\ndescription: " + description + "\ntools: read\n---\nProbe it.")
		if e.err == nil && !strings.Contains(strings.ToLower(description), "tool") {
			assert.Subset(t, []string{"read"}, e.Tools)
		}
	})
}
