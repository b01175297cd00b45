package workflow

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"drover/backend/agentfile"
	"drover/backend/atomicfile"
	"drover/backend/config/document"
)

// Editable finds the user's or the project's own workflow in a file.
func (r Registry) Editable(path string) (Workflow, error) {
	at := slices.IndexFunc(r, func(w Workflow) bool { return w.Path == path && (w.Source == FromProject || w.Source == FromHome) })
	switch {
	case at < 0:
		return Workflow{}, errors.New("That file is gone, or is not one of your own workflows. Save a copy instead.")
	case r[at].isUnread:
		return Workflow{}, r[at].Flaws[0]
	}
	return r[at], nil
}

// Create saves a new workflow in a folder, and returns its path. It never replaces a file.
func Create(folder string, w Workflow) (string, error) {
	if !isName(w.Name) {
		return "", errors.New("Give the workflow a name before you save it.")
	}
	path := filepath.Join(folder, w.Name+".yaml")
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s exists already. Choose another name.", path)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	return path, atomicfile.Write(folder, filepath.Base(path), []byte(w.Text), 0o644)
}

// Replace saves new text over a workflow with the file's own encoding and line endings, unless it has changed since it read as was.
func (w Workflow) Replace(was, text string) error {
	if w.Text != was {
		return errors.New("The file has changed on disk since you opened it. Copy your edits, then revert to see what changed.")
	}
	path, err := filepath.EvalSymlinks(w.Path)
	if err != nil {
		return err
	}
	raw, err := document.ReadBytes(path)
	if err == nil {
		raw, err = agentfile.Respell(raw, text)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Dir(path), filepath.Base(path), raw, 0o644)
}
