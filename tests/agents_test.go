//go:build unix

package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/api"
)

func TestAnAgentIsImportedShownDisabledAndExported(t *testing.T) {
	u := newUser(t)
	u.write("project/.claude/agents/a.md", "---\nname: Auditor\ndescription: Audits: twice\ntools: Read, TodoWrite\n---\nAudit.")
	assert.Contains(t, u.run("agents").stderr, "drover agents import --project")

	imported := u.run("agents", "import", "--project", ".claude/agents")
	require.Zero(t, imported.code, imported.stderr)
	assert.Contains(t, imported.stdout, "tools: read\n")
	assert.Contains(t, imported.stdout, "does not have these tools: TodoWrite")
	assert.Equal(t, u.read("project/.drover/agents/auditor.md"), u.run("agents", "export", "auditor").stdout)
	assert.Contains(t, u.run("agents", "import", "--project", ".claude/agents").stdout, "skipped")

	require.Zero(t, u.run("agents", "disable", "Auditor").code)
	assert.False(t, decode[api.Agent](t, u.run("agents", "show", "auditor", "--json").stdout).Enabled)
	assert.Contains(t, u.run("run", "--agent", "auditor", "look").stderr, "auditor is disabled")
	require.Zero(t, u.run("agents", "enable", "auditor").code)
	assert.Contains(t, u.run("agents", "show", "auditor").stdout, "Name         auditor\n")

	require.Zero(t, u.run("agents", "unpack").code)
	assert.Zero(t, u.run("agents", "check").code)
	u.write(".drover/agents/explorer.md", "---\ndescription: Looks.\ntools: [read\n---\nLook.")
	checked := u.run("agents", "check")
	assert.Equal(t, 1, checked.code)
	assert.Contains(t, checked.stderr, "explorer.md, line 3")
}

func TestAnInstalledPluginBringsItsAgentsAndSkillsOnceSwitchedOn(t *testing.T) {
	u := newUser(t)
	u.write("cache/kit/agents/a.md", "---\nname: packer\ndescription: Packs.\n---\nPack.")
	u.write("cache/kit/skills/folding/SKILL.md", "---\ndescription: Folds.\n---\nFold.")
	u.write(".claude/plugins/installed_plugins.json", `{"plugins": {"kit@market": [{"installPath": "`+u.folder+`/cache/kit"}]}}`)
	assert.Contains(t, u.run("agents", "plugins").stdout, "kit@market")
	assert.NotContains(t, u.run("agents").stdout, "packer")

	require.Zero(t, u.run("agents", "plugins", "enable", "kit@market").code)
	assert.Contains(t, u.run("agents").stdout, "packer")
	assert.Contains(t, u.run("agents", "skills").stdout, "folding")
}
