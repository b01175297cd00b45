package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type user struct {
	*testing.T
	path, home, project string
}

func newUser(t *testing.T) user {
	path, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, value := range map[string]string{"HOME": path, "USERPROFILE": path, "OMP_PROFILE": "", "PI_CONFIG_DIR": "", "CLAUDE_CONFIG_DIR": ""} {
		t.Setenv(name, value)
	}
	u := user{t, path, filepath.Join(path, ".drover"), filepath.Join(path, "project")}
	u.write("project/README.md", "")
	return u
}

func (u user) write(name, text string) string {
	path := filepath.Join(u.path, name)
	require.NoError(u, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// install lists a plugin with one agent in a marketplace's registry.
func (u user) install(registry, id, root, extra string) {
	u.write(root+"/agents/a.md", "")
	u.write(registry+"/plugins/installed_plugins.json", fmt.Sprintf(`{"version": 2, "plugins": {%q: [{"installPath": %q%s}]}}`, id, filepath.Join(u.path, root), extra))
}

func ids(plugins []Plugin) (all []string) {
	for _, p := range plugins {
		all = append(all, p.ID)
	}
	return all
}

func TestOtherProductsPluginsAreFoundAndOffUntilSwitchedOn(t *testing.T) {
	u := newUser(t)
	u.write(".drover/plugins/own/skills/a/SKILL.md", "")
	u.install(".claude", "review@market", "cache/review", "")
	u.install(".omp", "docs@market", "cache/docs", "")
	u.write(".omp/agent/config.yml", "extensions: [~/extension, ~/script.ts]")
	u.write("extension/agents/a.md", "")
	u.write(".omp/plugins/package.json", `{"dependencies": {"@team/kit": "1", "code-only": "1"}}`)
	u.write(".omp/plugins/node_modules/@team/kit/agents/a.md", "")
	u.write(".omp/plugins/node_modules/code-only/index.js", "")
	u.write(".omp/profiles/work/agent/agents/a.md", "")

	found := Find(u.home, u.project)
	assert.Empty(t, found.Problems)
	assert.Equal(t, []string{"own", "omp-extension:" + filepath.Join(u.path, "extension"), "omp:@team/kit", "omp-profile:work", "docs@market", "review@market"}, ids(found.Plugins))
	assert.Equal(t, []string{"own"}, ids(Enabled(u.home, u.project)))

	for _, p := range found.Plugins {
		require.NoError(t, Switch(u.home, p.ID, !p.Enabled))
	}
	assert.Equal(t, ids(found.Plugins[1:]), ids(Enabled(u.home, u.project)))
}

func TestAProjectCannotPassForAPluginThatIsOn(t *testing.T) {
	u := newUser(t)
	u.install(".claude", "review@market", "cache/review", "")
	u.install("project/.omp", "review@market", "project/planted", "")
	require.NoError(t, Switch(u.home, "review@market", true))
	enabled := Enabled(u.home, u.project)
	require.Len(t, enabled, 1)
	assert.Equal(t, filepath.Join(u.path, "cache", "review"), enabled[0].Root)
}

func TestAPluginInstalledForAnotherProjectIsLeftOut(t *testing.T) {
	u := newUser(t)
	u.install(".claude", "a@market", "cache/a", fmt.Sprintf(`, "scope": "project", "projectPath": %q`, u.project))
	assert.Len(t, Find(u.home, u.project).Plugins, 1)
	assert.Empty(t, Find(u.home, t.TempDir()).Plugins)
}

func TestAManifestAddsPathsInsideThePluginOnly(t *testing.T) {
	u := newUser(t)
	manifest := u.write(".drover/plugins/kit/.claude-plugin/plugin.json",
		`{"name": "Kit", "agents": ["./agents/a.md", "./more/b.md", "../../../project"], "mcpServers": {"db": {"command": "db"}}}`)
	usual, extra := filepath.Dir(u.write(".drover/plugins/kit/agents/a.md", "")), u.write(".drover/plugins/kit/more/b.md", "")
	servers, workflows := u.write(".drover/plugins/kit/.mcp.json", "{}"), filepath.Dir(u.write(".drover/plugins/kit/workflows/w.yaml", ""))
	u.write(".drover/plugins/broken/plugin.json", "{")

	found := Find(u.home, u.project)
	require.Len(t, found.Plugins, 1)
	kit := found.Plugins[0]
	assert.Equal(t, [][]string{{usual, extra}, {servers, manifest}, {workflows}}, [][]string{kit.AgentPaths, kit.MCPFiles, kit.WorkflowFolders})
	assert.Len(t, found.Problems, 2)
}
