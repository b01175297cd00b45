package builtin

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/shellenv"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// BenchmarkCommand times all that Drover does for a command that does nothing, in a repository of 1,000 files.
func BenchmarkCommand(b *testing.B) {
	root, yesterday := b.TempDir(), time.Now().AddDate(0, 0, -1)
	for i := range 1000 {
		path := filepath.Join(root, fmt.Sprintf("part%d/file%d.go", i%100, i))
		require.NoError(b, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644), os.Chtimes(path, yesterday, yesterday)))
	}
	commit := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a")
	commit.Dir = root
	require.NoError(b, commit.Run())
	ws, err := workspace.Open(root)
	require.NoError(b, err)
	tools := Tools(b.TempDir(), policy.Auto)
	bash := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Spec().Name == "bash" })]
	in := func(mode policy.Mode) func(*testing.B) {
		return func(b *testing.B) {
			env := tool.Env{Workspace: ws, Mode: mode, Environ: os.Environ()}
			shellenv.Login()
			for b.Loop() {
				plan, err := bash.Plan(b.Context(), env, []byte(`{"command":":"}`))
				require.NoError(b, err)
				result, err := plan.Run(b.Context(), nil)
				require.NoError(b, err)
				require.False(b, result.Failed, result.Text)
			}
		}
	}
	b.Run("without Drover", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, exec.Command("bash", "-c", ":").Run())
		}
	})
	b.Run("read-only", in(policy.Ask))
	b.Run("writable", in(policy.Auto))
	require.NoError(b, os.WriteFile(filepath.Join(root, ".env"), nil, 0o600))
	b.Run("read-only with a secret", in(policy.Ask))
}
