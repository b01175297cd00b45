package files

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

func TestWhatAProjectWithholdsIsOutOfEveryToolsReach(t *testing.T) {
	b := tooltest.New(t, tooltest.Files{"Payroll/june.txt": "word", "a.dump": "word", "keep.dump": "word", "gen/api.txt": "word"})
	require.NoError(t, os.Symlink("a.dump", b.Path("alias")))
	b.Env.Workspace = b.Env.Workspace.Withholding([]string{"payroll/", "*.dump", "!keep.dump"}, []string{"/gen"}).Guarding(b.Path("state"))

	for _, name := range []string{"Payroll/june.txt", "a.dump", "alias", "missing.dump"} {
		assert.Contains(t, b.Refusal(Read(), tooltest.Args{"path": name}), "withhold")
	}
	for _, name := range []string{"Payroll/new.txt", "gen/api.txt", "gen/new.txt"} {
		assert.Contains(t, b.Refusal(Write(), tooltest.Args{"path": name, "content": "x"}), "do not let agents change")
	}
	assert.Contains(t, b.Refusal(Edit(), tooltest.Args{"path": "gen/api.txt", "old": "word", "new": "x"}), "do not let agents change")
	assert.Equal(t, "gen/\nalias\nkeep.dump", b.Call(Ls(), nil).Text)
	assert.Equal(t, "keep.dump", b.Call(Glob(), tooltest.Args{"pattern": "*.dump"}).Text)
	assert.Equal(t, "gen/api.txt:1: word\nkeep.dump:1: word", b.Call(Grep(), tooltest.Args{"pattern": "word"}).Text)
	guarded, err := b.Env.Workspace.Guarded(t.Context())
	require.NoError(t, err)
	assert.Equal(t, workspace.Guarded{Secret: []string{b.Path("Payroll"), b.Path("a.dump")}, Protected: []string{b.Path("gen")}}, guarded)
}
