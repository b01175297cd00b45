package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/workspace"
)

// prefix is Origin as the start of a path in the repository: empty, or ending in a slash.
func (t *Worktree) prefix() string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(t.Origin, t.Repository))+"/", "/")
}

// inOrigin keeps those paths of the repository that lie in Origin, and makes them relative to it.
func (t *Worktree) inOrigin(names []string) (inside []string) {
	prefix := t.prefix()
	for _, name := range names {
		if name, isInside := strings.CutPrefix(name, prefix); isInside {
			inside = append(inside, name)
		}
	}
	return inside
}

// Settle makes the files, as they are in the worktree now, part of the base. They then no longer count as changed.
func (t *Worktree) Settle(ctx context.Context, names []string) error {
	var input strings.Builder
	for _, name := range slices.Sorted(slices.Values(names)) { // a file goes before the folder that took its place
		input.WriteString(t.prefix() + name + "\x00")
	}
	_, err := t.base().Run(ctx, input.String(), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	return err
}

// Pending lists what has changed in the worktree, each as a step from the base, by paths relative to Origin. Build output
// that git ignores counts only if it is among those named.
func (t *Worktree) Pending(ctx context.Context, named []string) (steps []workspace.Step, err error) {
	folder, err := workspace.Open(t.Counterpart(t.Origin))
	if err != nil {
		return nil, err
	}
	listed, listErr := listFiles(ctx, t.base(), "--modified")
	ignored, ignoredErr := t.base().List(ctx, "--others", "--ignored", "--exclude-standard")
	listed = append(listed, slices.DeleteFunc(ignored, workspace.IsGenerated)...)
	index, err := t.base().Index(ctx)
	if err = cmp.Or(listErr, ignoredErr, err); err != nil {
		return nil, fmt.Errorf("The worktree in %s cannot be read: %w.", folder.Root(), err)
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(t.inOrigin(slices.DeleteFunc(listed, t.isDependency)), named...))))
	var ids []string
	for _, name := range names {
		if entry, inBase := index[t.prefix()+name]; inBase && entry.Size <= workspace.MaxFileSize {
			ids = append(ids, entry.Blob)
		}
	}
	blobs, _ := t.base().Blobs(ctx, ids) // A step whose blob is missing says so itself.
	for _, name := range names {
		entry, inBase := index[t.prefix()+name]
		content, isKept := blobs[entry.Blob]
		step := workspace.Step{Path: name, From: workspace.File{Exists: inBase, Content: content, Mode: entry.Mode}}
		if step.To, err = folder.Load(name); err != nil || inBase && !isKept {
			step.Refusal = fmt.Sprintf("It is over %d MB or cannot be read. Copy it from the worktree yourself.", workspace.MaxFileSize>>20)
		}
		if step.Refusal != "" || !step.From.Same(step.To) || runs(step.From) != runs(step.To) {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

func runs(file workspace.File) bool { return file.Mode&0o100 != 0 }

// Conflict is the Doubt of a step whose file would get conflict markers.
const Conflict = "The same lines have changed in your folder. Applying it keeps both versions, between conflict markers."

// Merge turns a pending step into the one that brings its change into the user's folder, beside what has changed there.
func (t *Worktree) Merge(ctx context.Context, into *workspace.Workspace, pending workspace.Step) workspace.Step {
	base, theirs := pending.From, pending.To
	ours, err := into.Load(pending.Path)
	step := workspace.Step{Path: pending.Path, From: ours, To: theirs, Refusal: pending.Refusal}
	switch {
	case step.Refusal != "":
	case err != nil:
		step.Refusal = "Your version is too large or cannot be read."
	case ours.Same(base), ours.Same(theirs):
	case theirs.Same(base) && ours.Exists:
		step.To = ours
	case !theirs.Exists:
		step.Refusal = "The subagent deleted it, and it has been edited in your folder."
	case !ours.Exists:
		step.Refusal = "The subagent edited it, and it has been deleted from your folder."
	case !base.IsText() || !ours.IsText() || !theirs.IsText():
		step.Refusal = "It has also changed in your folder, and only text can be merged."
	default:
		if step.To.Content, step.Doubt, err = t.mergeLines(ctx, ours.Content, base.Content, theirs.Content); err != nil {
			step.Refusal = fmt.Sprintf("It could not be merged: %v.", err)
		}
	}
	if ours.Exists && step.To.Exists && !ours.IsLink() && !step.To.IsLink() {
		step.To.Mode = mergeMode(ours.Mode, base, theirs)
	}
	return step
}

// mergeMode carries over only what git records of a mode: whether the file can be run.
func mergeMode(ours fs.FileMode, base, theirs workspace.File) fs.FileMode {
	switch {
	case runs(base) == runs(theirs):
		return ours
	case runs(theirs):
		return ours | ours&0o444>>2
	default:
		return ours &^ 0o111
	}
}

func (t *Worktree) mergeLines(ctx context.Context, versions ...[]byte) (merged []byte, doubt string, err error) {
	dir, err := os.MkdirTemp(t.dir, "merge-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(dir)
	args := []string{"merge-file", "--stdout", "-L", "yours", "-L", "base", "-L", "worktree"}
	for i, content := range versions {
		args = append(args, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(args[len(args)-1], content, 0o600); err != nil {
			return nil, "", err
		}
	}
	merged, err = t.base().Run(ctx, "", args...)
	// The exit code is the number of conflicts, up to 127.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return merged, Conflict, nil
	}
	return merged, "", err
}
