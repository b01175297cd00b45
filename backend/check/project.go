package check

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/tool"
	"drover/backend/tool/files"
	"drover/backend/workspace"
)

const (
	kilnPath   = "kiln.py"
	kilnSource = "PEAK_HEAT = 1240\nSOAK_MINUTES = 15\n\ndef is_safe(heat):\n    return heat < 90\n"
)

var agents = []agent.Definition{
	{Name: "translator", Description: "Translates text into other languages."},
	{Name: "test-writer", Description: "Writes unit tests for code."},
}

// project is a folder of one file, so that a model's edit is judged by the real tool. No call is ever run in it.
type project struct{ env tool.Env }

func newProject() (project, error) {
	root, err := os.MkdirTemp("", "drover-check-")
	if err != nil {
		return project{}, err
	}
	var folder *workspace.Workspace
	if err = os.WriteFile(filepath.Join(root, kilnPath), []byte(kilnSource), 0o600); err == nil {
		folder, err = workspace.Open(root)
	}
	if err != nil {
		os.RemoveAll(root)
		return project{}, err
	}
	return project{tool.Env{Workspace: folder, Seen: map[string]string{kilnPath: workspace.Version([]byte(kilnSource))}}}, nil
}

func (p project) remove() { os.RemoveAll(p.env.Workspace.Root()) }

func (p project) subjects(ctx context.Context) []subject {
	return []subject{
		{"call tools", nativeLookups(), guidedLookups()},
		{"delegate", nativeDelegations(), guidedDelegations()},
		{"edit", p.nativeEdits(ctx), guidedEdits()},
	}
}

// wouldChange reports whether an edit's arguments would replace one given line by another, and do nothing else.
func (p project) wouldChange(ctx context.Context, args json.RawMessage, from, to string) bool {
	edit := files.Edit()
	if !samePath(edit.Subject(args), kilnPath) {
		return false
	}
	plan, err := edit.Plan(ctx, p.env, args)
	_, hunks, _ := strings.Cut(plan.Diff, "\n@@")
	changed := slices.DeleteFunc(strings.Split(hunks, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "+")
	})
	return err == nil && slices.Equal(changed, []string{"-" + from, "+" + to})
}

func samePath(given, wanted string) bool { return filepath.ToSlash(filepath.Clean(given)) == wanted }
