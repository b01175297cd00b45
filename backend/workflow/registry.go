package workflow

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/atomicfile"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/plugin"
)

//go:embed builtin/*.yaml
var builtIn embed.FS

// Source is a place that workflows come from.
type Source string

// The sources, in order of precedence.
const (
	FromProject Source = "project"
	FromHome    Source = "home"
	FromPlugin  Source = "plugin"
	FromDrover  Source = "built-in"
)

// Registry is the workflows that a workspace can use, broken ones included. The first of each name wins.
type Registry []Workflow

// Folder is where the project's or the user's own workflows are saved.
func Folder(home, workspace string, source Source) string {
	if source == FromHome {
		return filepath.Join(home, "workflows")
	}
	if project, found := config.FindProject(home, workspace); found {
		workspace = project.Root
	}
	return filepath.Join(workspace, ".drover", "workflows")
}

// Load reads every workflow afresh.
func Load(home, workspace string, hasAgent func(string) error) Registry {
	registry := Registry{}
	add := func(source Source, path, text string, err error) {
		w := Parse(text, hasAgent)
		if err != nil {
			w.Flaws = []document.Flaw{document.In(path, err)}
		}
		w.Source, w.Path, w.Name = source, path, cmp.Or(w.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		for i := range w.Flaws {
			w.Flaws[i].Path = path
		}
		if earlier, err := registry.Find(w.Name); err == nil && earlier.Source != source {
			return
		} else if err == nil {
			w.Flaws = append(w.Flaws, document.Flaw{Path: path, Reason: "A workflow of this name is in " + earlier.Path + " already. Rename one."})
		}
		registry = append(registry, w)
	}
	addFolder := func(source Source, folder string) {
		files, _ := os.ReadDir(folder) // most do not exist
		for _, file := range files {
			path := filepath.Join(folder, file.Name())
			isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) && !strings.HasPrefix(file.Name(), ".")
			// A link in a cloned repository could lead to any file of the user's.
			if isYAML && (source == FromHome || file.Type().IsRegular()) {
				text, err := document.Read(path)
				add(source, path, text, err)
			}
		}
	}
	if workspace != "" && Folder(home, workspace, FromProject) != Folder(home, workspace, FromHome) {
		addFolder(FromProject, Folder(home, workspace, FromProject))
	}
	addFolder(FromHome, Folder(home, workspace, FromHome))
	for _, enabled := range plugin.Enabled(home, workspace) {
		for _, folder := range enabled.WorkflowFolders {
			addFolder(FromPlugin, folder)
		}
	}
	files, _ := builtIn.ReadDir("builtin") // it is embedded
	for _, file := range files {
		text, err := builtIn.ReadFile("builtin/" + file.Name())
		add(FromDrover, "", string(text), err)
	}
	return registry
}

// Names lists the workflows.
func (r Registry) Names() (names []string) {
	for _, w := range r {
		names = append(names, w.Name)
	}
	return names
}

// Find looks a workflow up by name, in any letter case.
func (r Registry) Find(name string) (Workflow, error) {
	if at := slices.IndexFunc(r, func(w Workflow) bool { return document.Fold(w.Name) == document.Fold(name) }); at >= 0 {
		return r[at], nil
	}
	return Workflow{}, fmt.Errorf("There is no workflow named %.80q. The workflows are: %s.", name, strings.Join(r.Names(), ", "))
}

// Editable finds the user's or the project's own workflow in a file.
func (r Registry) Editable(path string) (Workflow, error) {
	if at := slices.IndexFunc(r, func(w Workflow) bool { return w.Path == path && (w.Source == FromProject || w.Source == FromHome) }); at >= 0 {
		return r[at], nil
	}
	return Workflow{}, errors.New("That file is gone, or is not one of your own workflows. Save a copy instead.")
}

// Create saves a new workflow in a folder, and returns its path. It never replaces a file.
func Create(folder string, w Workflow) (string, error) {
	if !nameShape.MatchString(w.Name) {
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

// Replace saves new text over a workflow with the file's own line endings, unless it has changed since it read as was.
func (w Workflow) Replace(was, text string) error {
	if w.Text != was {
		return errors.New("The file has changed on disk since you opened it. Copy your edits, then revert to see what changed.")
	}
	path, err := filepath.EvalSymlinks(w.Path)
	if err != nil {
		return err
	}
	if raw, _ := document.ReadBytes(path); strings.Contains(string(raw), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return atomicfile.Write(filepath.Dir(path), filepath.Base(path), []byte(text), 0o644)
}
