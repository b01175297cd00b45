// Package files holds the tools that look at files and change them: read, ls, glob, grep, edit and write.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// noteRoom is kept free at the end of a result, for the line that says what was left out.
const noteRoom = 120

// Locate resolves a path that must exist. One that does not is a slip, even outside the workspace, so it gets a
// hint and never an approval.
func Locate(ctx context.Context, ws *workspace.Workspace, name string) (workspace.Path, error) {
	if name == "/" {
		name = "." // Models mean the top of the project, not of the disk.
	}
	path, err := ws.Resolve(cmp.Or(name, "."))
	if err != nil {
		return path, err
	}
	if path.Withheld {
		return path, fmt.Errorf("The project's settings withhold %s from agents. Go on without it.", name)
	}
	if _, err := os.Lstat(path.Abs); errors.Is(err, fs.ErrNotExist) {
		return path, missing(ctx, ws, name)
	}
	return path, nil
}

func missing(ctx context.Context, ws *workspace.Workspace, name string) error {
	advice := "No file in the project has a name like it."
	if likely := likelyPaths(ctx, ws, name); len(likely) > 0 {
		advice = "Did you mean " + strings.Join(likely, " or ") + "?"
	}
	return fmt.Errorf("%s %w. %s", name, workspace.ErrMissing, advice)
}

// likelyPaths first tries the name without an invented prefix, which also finds folders and ignored files.
func likelyPaths(ctx context.Context, ws *workspace.Workspace, name string) []string {
	for _, rest, more := strings.Cut(filepath.ToSlash(name), "/"); more && rest != ""; _, rest, more = strings.Cut(rest, "/") {
		if path, err := ws.Resolve(rest); err == nil && path.Inside && !path.Withheld && path.Exists() {
			return []string{path.Name}
		}
	}
	files, _ := ws.Files(ctx)
	return workspace.Likely(files, name)
}

// Looking plans a call that only looks at path.
func Looking(path workspace.Path, run func(ctx context.Context) (tool.Result, error)) tool.Plan {
	plan := tool.Plan{
		Effects: []policy.Effect{{Kind: policy.Read, Target: path.Name}},
		Run: func(ctx context.Context, _ func(string)) (tool.Result, error) {
			if now, err := filepath.EvalSymlinks(path.Abs); err == nil && now != path.Abs {
				return tool.Result{}, fmt.Errorf("%s has become a link to somewhere else. Repeat the call.", path.Name)
			}
			return run(ctx)
		},
	}
	switch {
	case path.Secret:
		plan.Effects[0].Kind, plan.Reason = policy.PrivateRead, path.Name+" may hold secrets, which the model would see."
	case !path.Inside:
		plan.Effects[0].Kind, plan.Reason = policy.PrivateRead, path.Name+" is outside the workspace."
	}
	return plan
}

// Listing shows as many names as fit, one to a line, and says how many more there are.
func Listing(names []string, limit int, advice string) string {
	shown := fitting(names, limit)
	text := strings.Join(names[:shown], "\n")
	if shown < len(names) {
		text += fmt.Sprintf("\n[%d more not shown. %s]", len(names)-shown, advice)
	}
	return text
}

// fitting counts the lines that fit in limit bytes: all of them, or as many as leave room for a note.
func fitting(lines []string, limit int) int {
	size, withRoomForNote := -1, 0
	for i, line := range lines {
		size += len(strings.ToValidUTF8(line, "\uFFFD")) + 1
		if size > limit {
			return withRoomForNote
		}
		if size <= limit-noteRoom {
			withRoomForNote = i + 1
		}
	}
	return len(lines)
}

// splitLines gives a final newline no line of its own.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
