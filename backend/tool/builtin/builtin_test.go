package builtin

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
)

var working = sandbox.Availability{Works: true}

func names(tools []tool.Tool) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Spec().Name)
	}
	return strings.Join(names, " ")
}

func TestOnlyUsableToolsAreOffered(t *testing.T) {
	assert.Equal(t, "read ls glob grep edit write bash web_search fetch_url current_time", names(assemble("", policy.Ask, sandbox.Availability{})))
	assert.Equal(t, "read ls glob grep bash lsp web_search fetch_url current_time", names(assemble("", policy.ReadOnly, working)))
	assert.Equal(t, "read ls glob grep web_search fetch_url current_time", names(assemble("", policy.ReadOnly, sandbox.Availability{})))
}

func TestAllSpecsFitTheirShareOfThePrompt(t *testing.T) {
	var specs []map[string]any
	for _, offered := range assemble("", policy.Auto, working) {
		spec := offered.Spec()
		specs = append(specs, map[string]any{"type": "function", "function": map[string]any{
			"name": spec.Name, "description": spec.Description, "parameters": spec.Parameters,
		}})
	}
	sent, err := json.Marshal(specs)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(sent), 3000)
}

func TestGuardingHidesNoToolsCondition(t *testing.T) {
	empty := tooltest.New(t, nil)
	tools := slices.DeleteFunc(assemble("", policy.Auto, working), func(offered tool.Tool) bool { return offered.(tool.Conditional).Usable(empty.Env) })
	assert.Equal(t, "lsp", names(tools))
}

func TestDroversHomeIsGuardedInsideAWorkspace(t *testing.T) {
	b := tooltest.New(t, tooltest.Files{"state/settings.yaml": "hush"})
	tools := assemble(b.Path("state"), policy.Auto, working)
	read, grep, write := tools[0], tools[3], tools[5]
	assert.Equal(t, []policy.Kind{policy.PrivateRead}, tooltest.Kinds(b.Plan(read, tooltest.Args{"path": "state/settings.yaml"})))
	assert.Equal(t, "0 matches", b.Call(grep, tooltest.Args{"pattern": "hush"}).Summary)
	assert.Equal(t, []policy.Kind{policy.ProtectedChange}, tooltest.Kinds(b.Plan(write, tooltest.Args{"path": "state/agents/a.md", "content": "x"})))
}
