package agentfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"drover/backend/agent"
	"drover/backend/atomicfile"
	"drover/backend/config"
	"drover/backend/config/document"
)

// ErrConflict is the kind of error for a file that is not as the caller believed: it has changed, or it exists.
var ErrConflict = errors.New("conflict")

type conflict string

func (c conflict) Error() string { return string(c) }
func (c conflict) Unwrap() error { return ErrConflict }

// File is a definition on disk.
type File struct {
	Path    string `json:"path"`
	Text    string `json:"text" doc:"With line feeds, and no byte order mark."`
	Version string `json:"version" doc:"Changes when the file's bytes do."`
}

// Folders are where Drover's own agent files lie. No file outside them is read, changed or deleted.
type Folders struct {
	// Project is empty without a workspace.
	Project, Home string
	// root is as far as a link in Project may lead.
	root string
}

// FoldersOf finds the folders, which need not exist.
func FoldersOf(home, workspace string) Folders {
	folders := Folders{Home: agent.HomeFolder(home)}
	if workspace != "" {
		project, _ := config.FindProject(home, workspace)
		folders.Project, folders.root = agent.ProjectFolder(home, workspace), project.Root
	}
	return folders
}

// SourceOf says whose file a path names. It is empty for one that is not Drover's.
func (f Folders) SourceOf(path string) agent.Source {
	switch {
	case !config.IsMarkdown(path) || path != filepath.Clean(path):
		return ""
	case strings.HasPrefix(path, f.Home+string(filepath.Separator)):
		return agent.FromHome
	case f.Project != "" && strings.HasPrefix(path, f.Project+string(filepath.Separator)):
		return agent.FromProject
	default:
		return ""
	}
}

// Read returns one of Drover's own files.
func (f Folders) Read(path string) (File, error) {
	file, _, err := f.open(path)
	return file, err
}

func (f Folders) open(path string) (File, stored, error) {
	source := f.SourceOf(path)
	if source == "" {
		return File{}, stored{}, fmt.Errorf("%s is not one of Drover's own agent files. Customize the agent to get a copy that is.", path)
	}
	raw, err := document.ReadBytes(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, stored{}, conflict(path + " is not there any more. Save the agent as a new file to bring it back.")
	case err != nil:
		return File{}, stored{}, document.In(path, err)
	case source == agent.FromProject && !config.IsProjectFile(f.root, path):
		return File{}, stored{}, fmt.Errorf("%s does not lead to a Markdown file in the project. Replace the link with a copy.", path)
	}
	content := decode(raw)
	return File{Path: path, Text: content.text, Version: fmt.Sprintf("%x", sha256.Sum256(raw))}, content, nil
}

// Create writes a new agent's file, and never replaces one.
func Create(folder, name, text string) (path string, err error) {
	if _, err := targetOf(folder); err != nil {
		return "", err
	}
	path, err = agent.Create(folder, name, text)
	if errors.Is(err, fs.ErrExist) {
		err = conflict(err.Error())
	}
	return path, err
}

// writing makes the check of a version and the write one step for all of the engine's clients.
var writing sync.Mutex

// Save replaces the text of a file that still has the given version, in one step. Its encoding, line endings and mode
// stay. A file that is named after its agent follows the agent to a new name.
func (f Folders) Save(file File) (File, error) {
	writing.Lock()
	defer writing.Unlock()
	old, content, err := f.openAt(file.Path, file.Version)
	if err != nil {
		return File{}, err
	}
	raw, err := content.encode(file.Text)
	if err != nil {
		return File{}, err
	}
	target, err := targetOf(file.Path)
	if err != nil {
		return File{}, err
	}
	path := file.Path
	if name := newName(old, file.Text); name != "" {
		// Creating it reserves the name, which renaming alone would take from another file.
		if path, err = Create(filepath.Dir(path), name, ""); err != nil {
			return File{}, err
		}
	}
	err = atomicfile.Write(filepath.Dir(target), filepath.Base(target), raw, 0o644)
	if path != file.Path {
		if err == nil {
			err = os.Rename(file.Path, path)
		}
		if err != nil {
			_ = os.Remove(path) // at worst an empty file is listed as broken
		}
	}
	if err != nil {
		return File{}, fmt.Errorf("Drover could not save %s (%w). Check that it and its folder are writable and the disk is not full.", file.Path, err)
	}
	return f.Read(path)
}

// Delete removes a file that still has the given version. Of a link it removes only the link.
func (f Folders) Delete(path, version string) error {
	writing.Lock()
	defer writing.Unlock()
	if _, _, err := f.openAt(path, version); err != nil {
		return err
	}
	if _, err := targetOf(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return fmt.Errorf("Drover could not delete the agent (%w). Check that its folder is writable.", err)
	}
	return nil
}

func (f Folders) openAt(path, version string) (File, stored, error) {
	file, content, err := f.open(path)
	if err == nil && file.Version != version {
		err = conflict(path + " has changed on disk since it was opened. Look at the change, then try again.")
	}
	return file, content, err
}

// otherProducts are the folders in which other programs keep their agents.
var otherProducts = []string{".claude", ".codex", ".github", ".ollama-agent", ".omp", ".opencode", "opencode", ".proxyai"}

// targetOf follows links, as into a repository of dotfiles, but not to another program's file.
func targetOf(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	} else if err != nil {
		return "", document.In(path, err)
	}
	own := strings.Split(filepath.ToSlash(path), "/")
	for folder := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		if slices.Contains(otherProducts, folder) && !slices.Contains(own, folder) {
			return "", fmt.Errorf("%s leads to %s, which belongs to another program. Replace the link with a copy.", path, target)
		}
	}
	return target, nil
}

// newName is the name that a file has to take for a new text, or empty if it keeps its own.
func newName(old File, text string) string {
	stem := strings.TrimSuffix(filepath.Base(old.Path), filepath.Ext(old.Path))
	before, _ := agent.Registry{}.Parse(old.Path, old.Text)
	after, _ := agent.Registry{}.Parse(old.Path, text)
	if !strings.EqualFold(stem, before.Name) || after.Name == before.Name {
		return ""
	}
	return after.Name
}
