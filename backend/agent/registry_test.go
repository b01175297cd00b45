package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
)

// user is a user's home folder, which holds Drover's home and a project.
type user struct {
	t    testing.TB
	path string
}

func newUser(t testing.TB) user {
	u := user{t, t.TempDir()}
	t.Setenv("HOME", u.path)
	t.Setenv("USERPROFILE", u.path)
	for _, name := range []string{"OMP_PROFILE", "PI_CONFIG_DIR", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	u.write("project/README.md", "")
	return u
}

func (u user) write(name, text string) string {
	path := filepath.Join(u.path, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (u user) load() Registry {
	settings, _ := config.Load(u.home()) // some tests break the file
	return Load(u.home(), u.project(), settings)
}

func (u user) home() string { return filepath.Join(u.path, ".drover") }

func (u user) project() string { return filepath.Join(u.path, "project") }

func (u user) find(name string) Definition {
	d, err := u.load().Lookup(name)
	require.NoError(u.t, err)
	return d
}

const (
	explorerFile = "---\nname: explorer\ndescription: Mine.\ntools: read\n---\nLook."
	explorerList = "subagents:\n  - name: explorer\n    description: Mine.\n    system_prompt: |\n      You are {{ subagent.name }}.\n"
)

func TestTheBuiltInsLoadAndAreShort(t *testing.T) {
	registry := newUser(t).load()
	assert.Empty(t, registry.Broken)
	require.Len(t, registry.Agents, 9)
	for _, d := range registry.Agents {
		assert.True(t, d.BuiltIn)
		assert.Empty(t, d.Notes)
		assert.LessOrEqual(t, len(strings.Fields(d.Description)), 16, d.Name)
		assert.LessOrEqual(t, len(strings.Fields(d.Instructions)), 60, d.Name)
	}
}

func TestTheFirstDefinitionOfANameWins(t *testing.T) {
	u := newUser(t)
	for hidden, place := range []struct {
		source     Source
		name, text string
	}{
		{FromPlugin, ".drover/plugins/kit/agents/explorer.md", explorerFile},
		{FromOllamaAgent, ".ollama-agent/settings.yaml", explorerList},
		{FromOmp, ".omp/agent/agents/explorer.md", explorerFile},
		{FromSettings, ".drover/settings.yaml", explorerList},
		{FromHome, ".drover/agents/mine/Explorer.MD", "\uFEFF\r\n" + strings.ReplaceAll(explorerFile, "\n", "\r\n")},
		{FromProxyAI, "project/.proxyai/settings.json", `{"subagents": [{"id": 1, "title": "Explorer", "objective": "Look.", "tools": []}]}`},
		{FromProjectOmp, "project/.omp/agents/explorer.md", explorerFile},
		{FromProject, "project/.drover/agents/any.md", explorerFile},
	} {
		u.write(place.name, place.text)
		d, err := u.load().Find("@Explorer")
		require.NoError(t, err)
		assert.Equal(t, place.source, d.Source)
		assert.Len(t, d.Hides, hidden+1)
		assert.Equal(t, strings.HasPrefix(place.name, "project/"), d.InProject)
	}
}

func TestAListedAgentHasItsPromptRenderedAndItsServersNamed(t *testing.T) {
	u := newUser(t)
	u.write(".drover/settings.yaml", explorerList+"    context_window: \"max\"\n    mcp_servers:\n      - {name: git, command: uvx, env: {A: b}}\n")
	d, err := u.load().Find("explorer")
	require.NoError(t, err)
	assert.Equal(t, "You are explorer.", d.Instructions)
	assert.Equal(t, config.MaxWindow, d.ContextWindow)
	assert.Equal(t, []string{"git"}, d.ServerNames())
	assert.Equal(t, defaultTools, d.Tools)
}

func TestABrokenDefinitionKeepsItsNameAndAffectsNoOther(t *testing.T) {
	for name, text := range map[string]string{
		"project/.drover/agents/other.md":    strings.Replace(explorerFile, "read", "[read", 1),
		"project/.drover/agents/explorer.md": "No frontmatter.",
		".drover/settings.yaml":              explorerList + "      {{ nope }}\n",
		".ollama-agent/settings.yaml":        strings.ReplaceAll(explorerList, "  ", "\t"),
	} {
		u := newUser(t)
		u.write(name, text)
		registry := u.load()
		_, err := registry.Find("explorer")
		require.ErrorContains(t, err, filepath.Base(name)+", line ")
		assert.Len(t, registry.Agents, 8)
		assert.Len(t, registry.Broken, 1)
	}
}

func TestABrokenDefinitionDoesNotDisplaceOneThatOutranksIt(t *testing.T) {
	u := newUser(t)
	u.write("project/.drover/agents/a.md", explorerFile)
	u.write("project/.drover/agents/b.md", explorerFile)
	u.write(".drover/agents/explorer.md", "")
	registry := u.load()
	d, err := registry.Find("explorer")
	require.NoError(t, err)
	assert.Equal(t, "a.md", filepath.Base(d.Path))
	require.Len(t, registry.Broken, 2)
	assert.Contains(t, registry.Broken[0].Reason, "already defined")
}

func TestAProjectCannotLinkToAFileOutsideIt(t *testing.T) {
	u := newUser(t)
	folder := filepath.Dir(u.write("project/.drover/agents/README.md", "About these agents."))
	require.NoError(t, os.Symlink(u.write("private.md", explorerFile), filepath.Join(folder, "link.md")))
	registry := u.load()
	require.Len(t, registry.Broken, 1)
	assert.Contains(t, registry.Broken[0].Reason, "link")
	assert.True(t, registry.Agents[0].BuiltIn)
}

func TestAnUnknownNameListsTheKnownOnes(t *testing.T) {
	_, err := newUser(t).load().Find("explorr")
	assert.EqualError(t, err, `There is no agent named "explorr". Did you mean explorer? The agents are: `+
		`explorer, code-reviewer, implementer, summarizer, researcher, general-purpose, antagonist, verifier, synthesizer.`)
}
