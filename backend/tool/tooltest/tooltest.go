// Package tooltest calls tools in a scratch workspace, as the engine would.
package tooltest

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// Files maps slash-separated paths to content.
type Files map[string]string

// Args are a call's arguments.
type Args map[string]any

// Bench is one run in one workspace.
type Bench struct {
	t   *testing.T
	Env tool.Env
}

// New makes a workspace of the files, in ask mode. Nothing else is in its parent folder.
func New(t *testing.T, files Files) *Bench {
	root := filepath.Join(t.TempDir(), "project")
	require.NoError(t, os.Mkdir(root, 0o755))
	ws, err := workspace.Open(root)
	require.NoError(t, err)
	b := &Bench{t, tool.Env{Workspace: ws, Mode: policy.Ask, Environ: os.Environ(), Seen: map[string]string{}, OutputLimit: 4000}}
	b.Write(files)
	return b
}

// Path makes a name absolute.
func (b *Bench) Path(name string) string { return filepath.Join(b.Env.Workspace.Root(), name) }

// Write saves files behind the run's back.
func (b *Bench) Write(files Files) {
	for name, content := range files {
		require.NoError(b.t, os.MkdirAll(filepath.Dir(b.Path(name)), 0o755))
		require.NoError(b.t, os.WriteFile(b.Path(name), []byte(content), 0o644))
	}
}

// Content returns what a file holds now.
func (b *Bench) Content(name string) string {
	b.t.Helper()
	raw, err := os.ReadFile(b.Path(name))
	require.NoError(b.t, err)
	return string(raw)
}

// Git runs git in the workspace, without the user's settings.
func (b *Bench) Git(args ...string) string {
	b.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = b.Path("."), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "XDG_CONFIG_HOME="+b.Path("none"))
	output, err := cmd.CombinedOutput()
	require.NoError(b.t, err, "%s", output)
	return string(output)
}

// Commit makes the workspace a repository, if it is none, and commits everything.
func (b *Bench) Commit() {
	b.Git("init", "-q")
	b.Git("add", "-A")
	b.Git("commit", "-qm", "Start")
}

// TryPlan plans a call that may be refused.
func (b *Bench) TryPlan(called tool.Tool, args Args) (tool.Plan, error) {
	raw, err := json.Marshal(args)
	require.NoError(b.t, err)
	return called.Plan(b.t.Context(), b.Env, raw)
}

// Plan plans a valid call.
func (b *Bench) Plan(called tool.Tool, args Args) tool.Plan {
	b.t.Helper()
	plan, err := b.TryPlan(called, args)
	require.NoError(b.t, err)
	return plan
}

// Run runs a plan as if it were approved, and remembers what the run has seen.
func (b *Bench) Run(plan tool.Plan) tool.Result {
	b.t.Helper()
	result, err := plan.Run(b.t.Context(), nil)
	require.NoError(b.t, err)
	maps.Copy(b.Env.Seen, result.Seen)
	return result
}

// Call plans and runs a valid call.
func (b *Bench) Call(called tool.Tool, args Args) tool.Result {
	b.t.Helper()
	return b.Run(b.Plan(called, args))
}

// Refusal returns the error of a call that must fail, in planning or in running.
func (b *Bench) Refusal(called tool.Tool, args Args) string {
	b.t.Helper()
	plan, err := b.TryPlan(called, args)
	if err == nil {
		_, err = plan.Run(b.t.Context(), nil)
	}
	require.Error(b.t, err)
	return err.Error()
}

// Verdict is the answer to a plan in the bench's mode, with nothing granted.
func (b *Bench) Verdict(plan tool.Plan) policy.Verdict {
	return policy.Decide(policy.Rights{Mode: b.Env.Mode}, plan.Effects).Verdict
}

// Kinds lists the kinds of a plan's effects.
func Kinds(plan tool.Plan) (kinds []policy.Kind) {
	for _, effect := range plan.Effects {
		kinds = append(kinds, effect.Kind)
	}
	return kinds
}
