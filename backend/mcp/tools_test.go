//go:build unix

package mcp

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/tool"
)

const intricate = `{"type":"object","additionalProperties":false,"required":["mode"],"properties":{
	"mode":{"oneOf":[{"const":"fast"},{"const":"slow"}]},
	"limit":{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}],"default":10},
	"id":{"type":["integer","null"]}, "extra":true, "labels":{"type":"object"},
	"tree":{"$ref":"#/$defs/node"}},
	"$defs":{"node":{"type":"object","properties":{"children":{"type":"array","items":{"$ref":"#/$defs/node"}}}}}}`

func TestASchemaIsFlattenedForOllamaAndCallsAreCheckedAgainstTheOriginal(t *testing.T) {
	notes := mcptest.Notes()
	mcptest.Add(notes, "plan", "", intricate, nil)
	r := newRig(t, Options{}, entries{"s": mcptest.Serve(t, notes)})

	assert.JSONEq(t, `{"type":"object","required":["mode"],"properties":{
		"mode":{"type":"string","enum":["fast","slow"]},
		"limit":{"type":"integer","description":"(at least 1) (default 10)"},
		"id":{"type":"integer"}, "extra":{"description":"any value"}, "labels":{"type":"object","additionalProperties":true},
		"tree":{"type":"object","properties":{"children":{"type":"array","items":{"type":"object","additionalProperties":true}}}}}}`,
		string(r.tool("s__plan").Spec().Parameters))
	assert.Equal(t, `plan {"id":12345678901,"labels":{"a":1},"limit":5,"mode":"fast"}`,
		r.call("s__plan", `{"Mode":"fast","limit":"5","id":12345678901,"labels":{"a":1}}`))
	assert.Equal(t, `plan {"id":null,"mode":"fast"}`, r.call("s__plan", `{"mode":"fast","id":null}`))
	for args, reason := range map[string]string{
		`{}`: `"mode" is missing`, `{"mode":"fast","limit":0}`: "limit", `{"mode":"other"}`: "mode", `{"mode":"fast","dry_run":true}`: `no parameter "dry_run"`,
	} {
		_, err := r.try("s__plan", args)
		assert.ErrorContains(t, err, reason)
	}
}

func TestTheRealServerEverything(t *testing.T) {
	r := newRig(t, Options{}, entries{"all": mcptest.Node(t, "everything")})
	assert.Contains(t, r.call("all__get-sum", `{"a":"2","b":3}`), "5")
	assert.Contains(t, r.call("all__get-tiny-image", `{}`), "[An image")
	r.env.OutputLimit = 200
	assert.Regexp(t, `^Echo: x+\n\[\d+ more characters not shown`, r.call("all__echo", `{"message":"`+strings.Repeat("x", 500)+`"}`))
	tools, _ := r.tools()
	for _, offered := range tools {
		assert.NoError(t, json.Unmarshal(offered.Spec().Parameters, new(api.ToolFunctionParameters)))
	}
}

func TestTheRealFilesystemServerObeysTheRulesForSecretAndProtectedFiles(t *testing.T) {
	r := newRig(t, Options{}, entries{"fs": mcptest.Node(t, "filesystem", "${workspaceFolder}")})
	assert.Equal(t, "colour: red", r.call("fs__read_text_file", `{"path":"notes.txt"}`))
	result, err := r.try("fs__read_text_file", `{"path":"missing.txt"}`)
	require.NoError(t, err)
	assert.True(t, result.Failed)
	assert.False(t, r.tool("fs__write_file").Reads())

	kinds := func(name, args string) (kinds []policy.Kind) {
		plan, err := r.tool(name).Plan(t.Context(), r.env, []byte(args))
		require.NoError(t, err)
		for _, effect := range plan.Effects {
			kinds = append(kinds, effect.Kind)
		}
		return kinds
	}
	assert.Equal(t, []policy.Kind{policy.OtherMCP}, kinds("fs__read_text_file", `{"path":"notes.txt"}`), "a hint is not a mark")
	require.NoError(t, r.tool("fs__write_file").Mark([]string{"read_multiple_files"}))
	assert.Equal(t, []policy.Kind{policy.ReadingMCP, policy.PrivateRead}, kinds("fs__read_multiple_files", `{"paths":["notes.txt",".env"]}`))
	assert.Equal(t, []policy.Kind{policy.OtherMCP, policy.ProtectedChange}, kinds("fs__write_file", `{"path":".drover/mcp.json","content":""}`))
}

func TestTheRealGitServerIsGivenTheWorkspace(t *testing.T) {
	r := newRig(t, Options{}, entries{"git": mcptest.Git(t)})
	commit := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm 'Choose red'")
	commit.Dir = r.env.Project
	require.NoError(t, commit.Run())

	assert.Contains(t, r.call("git__git_log", `{}`), "Choose red")
	assert.Contains(t, r.call("git__git_log", `{"repo_path":".","max_count":"1"}`), "Choose red")
	assert.NotContains(t, string(r.tool("git__git_log").Spec().Parameters), "required")
	assert.True(t, r.tool("git__git_log").Reads())
	assert.False(t, r.tool("git__git_reset").Reads())
}

func TestChoicesLastAndOnlyMarksAreLostWithAChangeOfTheEntry(t *testing.T) {
	entry := mcptest.Serve(t, mcptest.Notes())
	r := newRig(t, Options{}, entries{"s": entry})
	erase := r.tool("s__erase_notes")
	require.NoError(t, r.Choose(r.found().Server, ServerChoices{Tools: map[string]bool{"erase_notes": false}, Reading: &[]string{}}))
	_, err := erase.Plan(t.Context(), r.env, nil)
	require.ErrorContains(t, err, "turned erase_notes off")
	r.Close()
	r.Manager = New(r.options)
	assert.False(t, r.tool("s__find_notes").Reads())

	entry.Timeout = 9
	r.write(".drover/mcp.json", mcptest.File(entries{"s": entry}))
	tools, _ := r.tools()
	require.Len(t, tools, 1)
	_, unmarked := tools[0].Unmarked()
	assert.Equal(t, tool.Mark{Name: "find_notes", Description: "Finds notes about a topic.", Reading: true}, unmarked[1])
}

func TestTheNearestFileWinsAndOnlyAProjectsEntryNeedsConsent(t *testing.T) {
	r := newRig(t, Options{}, entries{"a": {Command: "home"}, "b": {Command: "home"}})
	r.write("project/.drover/mcp.json", "\uFEFF"+mcptest.File(entries{"a": {Command: "project"}})+"\r\n")
	r.write(".ollama-agent/mcp.json", mcptest.File(entries{"b": {Command: "other"}, "c": {Command: "other"}}))
	servers, problems := r.For(r.env, mcpconfig.Access{Allowed: []string{mcpconfig.Everything, mcpconfig.Pattern("browser"), "mcp__d__x"}})
	var got []string
	for _, s := range servers {
		got = append(got, s.Name()+" "+s.(*offer).Command+strings.Repeat("?", len(s.Consent().Effects)))
	}
	assert.Equal(t, []string{"a project?", "b home", "c other", "browser npx?"}, got)
	assert.Equal(t, []string{"There is no MCP server called d. Add it on the Tools page."}, problems)
}

func TestATypedSecretGoesToTheKeychainOrNowhere(t *testing.T) {
	r := newRig(t, Options{}, nil)
	r.write(".drover/mcp.json", "{\n  // mine\n  \"mcpServers\": {}\n}")
	const pasted = `"s": {"url": "https://example.com", "headers": {"Authorization": "Bearer hunter22"}},`
	keyring.MockInitWithError(errors.New("none"))
	_, err := r.Add(pasted, "")
	require.ErrorContains(t, err, "no keychain")
	assert.Empty(t, r.List(r.scope()).Servers)

	keyring.MockInit()
	added, err := r.Add("```json\r\n"+pasted+"\r\n```", "")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)// mine.*"Bearer \$\{MCP_S_AUTHORIZATION_\w+\}"`, r.read(".drover/mcp.json"))
	how, err := prepare(added[0], "", r.env.Environ)
	require.NoError(t, err)
	assert.Equal(t, "Bearer hunter22", how.Headers["Authorization"])
	_, err = r.Add(pasted, "")
	assert.ErrorContains(t, err, "already")
}

func TestASecretThatIsInTheFileIsNeverShownAndSurvivesAnEdit(t *testing.T) {
	r := newRig(t, Options{}, entries{"s": {Command: "x", Env: map[string]string{"TOKEN": "hunter22"}}})
	listed, _ := json.Marshal(r.listed())
	assert.NotContains(t, string(listed), "hunter22")

	_, err := r.Replace(r.found(), mcptest.File(entries{"renamed": r.listed().Entry}))
	require.NoError(t, err)
	assert.Equal(t, "renamed", r.listed().Name)
	assert.Contains(t, r.read(".drover/mcp.json"), "hunter22")
	require.NoError(t, r.Remove(r.found()))
	assert.Empty(t, r.List(r.scope()).Servers)
}

// BenchmarkCall sets a call through Drover beside the same call through the bare client.
func BenchmarkCall(b *testing.B) {
	r := newRig(b, Options{}, entries{"s": misbehaving("plain")})
	find := r.tool("s__find_notes")
	b.Run("drover", func(b *testing.B) {
		for b.Loop() {
			plan, err := find.Plan(b.Context(), r.env, []byte(`{"topic":"tax"}`))
			require.NoError(b, err)
			_, err = plan.Run(b.Context(), func(string) {})
			require.NoError(b, err)
		}
	})
	b.Run("bare", func(b *testing.B) {
		client := r.instances[0].latest().client
		for b.Loop() {
			_, err := client.CallTool(b.Context(), protocol.CallToolRequest{Params: protocol.CallToolParams{Name: "find_notes", Arguments: map[string]any{"topic": "tax"}}})
			require.NoError(b, err)
		}
	})
}
