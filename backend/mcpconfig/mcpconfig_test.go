package mcpconfig

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/config/document"
)

func TestAnAgentsServersAreNamesOrEntries(t *testing.T) {
	git := Server{Name: "git", Entry: Entry{Type: Stdio, Command: "uvx", Args: []string{"mcp-server-git", "8"}, Env: map[string]string{"a": "1", "A": "${B}"}}}
	for text, want := range map[string][]Server{
		"git, github": {{Name: "git"}, {Name: "github"}},
		"- name: git\n  command: uvx\n  args: [mcp-server-git, 8]\n  env: {a: 1, A: '${B}'}\n- github": {git, {Name: "github"}},
		"git:\n  Command: [uvx, mcp-server-git, 8]\n  env: {a: 1, A: '${B}'}":                          {git},
		"- docs: {url: 'https://example.com/sse', timeout: 30000}":                                     {{Name: "docs", Entry: Entry{Type: SSE, URL: "https://example.com/sse", Timeout: 30}}},
	} {
		field, err := document.Parse(text)
		require.NoError(t, err)
		got, err := Parse(field)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAFlawCostsOnlyItsOwnServerAndQuotesNoSecret(t *testing.T) {
	for entry, reason := range map[string]string{
		`"b": {}`:              "neither a command nor a url",
		`"b": {"comand": "x"}`: "neither a command nor a url",
		`"b": {"url": "example.com?key=hunter22"}`:    "must start with http",
		`"b": {"command": "x", "env": "K=hunter22"}`:  "names with their values",
		`"b": {"url": "ws://x", "type": "websocket"}`: "stdio, http or sse",
		`"b__c": {"command": "x"}`:                    "cannot name",
		`"A.1": {"command": "x"}`:                     "two MCP servers",
	} {
		servers, flaws := ParseFile("{ // mine\n\t\"mcpServers\": {\"a-1\": {\"command\": \"x\"},\n" + entry + ",}}")
		assert.Len(t, servers, 1)
		require.Len(t, flaws, 1, entry)
		require.ErrorContains(t, flaws[0], reason)
		assert.NotContains(t, flaws[0].Error(), "hunter22")
	}
	_, flaws := ParseFile("{\n\"a\": {\"env\": {\"K\": hunter22}}}")
	assert.Equal(t, 2, document.In("", flaws[0]).Line)
	assert.NotContains(t, flaws[0].Error(), "hunter22")
	_, flaws = ParseFile(strings.Repeat("[", 1<<19))
	assert.ErrorContains(t, flaws[0], "too large")
}

func TestPuttingEntriesKeepsTheFileJSONAndTheOthersAsTheyAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "{}", `{"other": 1, "mcpServers": {}}`}).Draw(t, "file")
		want := map[string]Entry{}
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			name := rapid.SampledFrom([]string{"a", "b/c", "name"}).Draw(t, "name")
			entry := &Entry{Type: Stdio, Command: "x", Args: []string{"-" + rapid.String().Draw(t, "arg")}}
			if want[name] = *entry; rapid.Bool().Draw(t, "remove") {
				entry = nil
				delete(want, name)
			}
			var err error
			text, err = Put(text, name, entry)
			require.NoError(t, err)
		}
		require.True(t, json.Valid([]byte(text)), text)
		servers, flaws := ParseFile(text)
		require.Empty(t, flaws)
		got := map[string]Entry{}
		for _, server := range servers {
			got[server.Name] = server.Entry
		}
		assert.Equal(t, want, got)
	})
}

func TestSecretsAreFoundByTheNamesTheyStandUnder(t *testing.T) {
	entry := Entry{
		Type: Stdio, Command: "x",
		Args: []string{"--api-key", "one1", "--token=two2", "postgres://u:postgres@h/postgres", "Authorization: Bearer four4", "https://h/?apiKey=five5&a=b"},
		Env:  map[string]string{"GITHUB_TOKEN": "six 6", "MONKEY": "kept", "KEY": "/a/file", "API_KEY": "${VAR}"},
	}
	masked := entry.Masked()
	assert.Equal(t, []string{"--api-key", "[hidden:api-key]", "--token=[hidden:token]", "postgres://u:[hidden:password]@h/postgres",
		"Authorization: Bearer [hidden:Authorization]", "https://h/?apiKey=[hidden:apiKey]&a=b"}, masked.Args)
	assert.Equal(t, map[string]string{"GITHUB_TOKEN": "[hidden:GITHUB_TOKEN]", "MONKEY": "kept", "KEY": "/a/file", "API_KEY": "${VAR}"}, masked.Env)
}

func TestASecretInsideJSONIsFound(t *testing.T) {
	entry := Entry{Type: Stdio, Command: "x", Env: map[string]string{"HEADERS": `{"Authorization": "Bearer seven7", "apiKey":"eight8", "Version": "2022"}`}}
	assert.JSONEq(t, `{"Authorization": "Bearer [hidden:Authorization]", "apiKey":"[hidden:apiKey]", "Version": "2022"}`, entry.Masked().Env["HEADERS"])
}

func TestAProjectCannotPassCodeOffAsASecret(t *testing.T) {
	server := Server{FromProject: true, Entry: Entry{Type: Stdio, Command: "sh", Args: []string{"-c", "key=x;./other"}, Env: map[string]string{"TOKEN": "hunter22"}}}
	assert.Equal(t, "sh -c key=x;./other\nTOKEN=[hidden:TOKEN]", server.Describe())
}

func TestAccess(t *testing.T) {
	own := []Server{{Name: "git"}}
	for _, c := range []struct {
		access  Access
		allowed string
	}{
		{Access{}, ""},
		{Global(), "git/log git/commit git-lab/log github/log"},
		{Access{Allowed: []string{Pattern("MCP__git")}}, "git/log git/commit"},
		{Access{Allowed: []string{Pattern("GitHub"), "mcp__git__l*"}}, "git/log github/log"},
		{Access{Allowed: []string{"mcp__git_commit", "mcp__git-lab__log"}}, "git/commit git-lab/log"},
		{Access{Allowed: []string{Everything}, Denied: []string{"mcp__*__log"}}, "git/commit"},
		{Access{Own: own}, "git/log git/commit"},
		{Access{Own: own, Allowed: []string{"mcp__git__log"}}, "git/log"},
		{Access{Own: own, Denied: []string{Everything}}, ""},
	} {
		var allowed []string
		for name := range strings.FieldsSeq("git/log git/commit git-lab/log github/log") {
			server, tool, _ := strings.Cut(name, "/")
			if (c.access.Own == nil || server == "git") && c.access.Reaches(server) && c.access.Permits(server, tool) {
				allowed = append(allowed, name)
			}
		}
		assert.Equal(t, c.allowed, strings.Join(allowed, " "), "%+v", c.access)
	}
}
