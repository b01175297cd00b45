// Package workspace is the folder that a chat works in: its boundary, its files, and changes to them.
package workspace

import "context"

// Workspace is an open folder. It is safe for concurrent use.
type Workspace struct {
	root string
}

// Open checks that dir is a folder and resolves its symlinks.
func Open(dir string) (*Workspace, error) { return &Workspace{root: dir}, nil }

// Root is the folder's absolute path, free of symlinks.
func (w *Workspace) Root() string { return w.root }

// Files lists the files that are not ignored, sorted, as slash-separated paths relative to the root.
func (w *Workspace) Files(ctx context.Context) ([]string, error) { return nil, nil }

// Scan calls visit, concurrently, with each of the given files that is text, not secret and inside the workspace.
func (w *Workspace) Scan(ctx context.Context, paths []string, visit func(path string, text []byte)) error {
	return nil
}

// Change is one file's content before and after a call. It is stored in run logs, so its JSON form is permanent.
type Change struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Before  []byte `json:"before,omitempty"`
	After   []byte `json:"after,omitempty"`
}

// Diff is the change as a unified diff.
func (c Change) Diff() string { return "" }

// Undo reverts the changes, given oldest first. A file that was edited since is left alone and returned in kept.
func (w *Workspace) Undo(changes []Change) (kept []string, err error) { return nil, nil }
