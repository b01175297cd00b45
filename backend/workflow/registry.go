package workflow

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

const folderName = "workflows"

// Folder is where the project's or the user's own workflows are saved.
func Folder(home, workspace string, source Source) string {
	if source == FromHome {
		return filepath.Join(home, folderName)
	}
	return filepath.Join(config.ProjectFolder(home, workspace), folderName)
}

// Load reads every workflow afresh.
func Load(home, workspace string, hasAgent func(string) error) Registry {
	l := loading{Registry{}, hasAgent}
	if project, found := config.FindProject(home, workspace); found {
		l.addFolder(FromProject, filepath.Join(project.Folder, folderName), project.Root)
	}
	l.addFolder(FromHome, Folder(home, workspace, FromHome), "")
	for _, enabled := range plugin.Enabled(home, workspace) {
		for _, folder := range enabled.WorkflowFolders {
			l.addFolder(FromPlugin, folder, enabled.Root)
		}
	}
	files, _ := builtIn.ReadDir("builtin") // it is embedded
	for _, file := range files {
		text, err := builtIn.ReadFile("builtin/" + file.Name())
		l.add(FromDrover, "", string(text), err)
	}
	return l.Registry
}

// loading is a registry while its workflows are added.
type loading struct {
	Registry
	hasAgent func(string) error
}

// addFolder follows no link if it has a root, since one in a cloned repository could lead to any file of the user's.
func (l *loading) addFolder(source Source, folder, root string) {
	files, _ := os.ReadDir(folder) // most do not exist
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		switch {
		case !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))), strings.HasPrefix(file.Name(), "."):
		case root != "" && (file.Type()&fs.ModeSymlink != 0 || !(config.Project{Root: root}).Holds(path)):
			l.add(source, path, "", document.Flawf(0, "This is reached by a link, which Drover does not follow here. Replace it with a copy."))
		default:
			text, err := document.Read(path)
			l.add(source, path, text, err)
		}
	}
}

func (l *loading) add(source Source, path, text string, unread error) {
	w := Parse(text, l.hasAgent)
	if unread != nil {
		w.Flaws = []document.Flaw{document.In(path, unread)}
	}
	w.Source, w.Path, w.Name = source, path, cmp.Or(w.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	w.isUnread = unread != nil
	for i := range w.Flaws {
		w.Flaws[i].Path = path
	}
	if earlier, err := l.Find(w.Name); err == nil && earlier.Source != source {
		return
	} else if err == nil {
		w.Flaws = append(w.Flaws, document.Flaw{Path: path, Reason: "A workflow of this name is in " + earlier.Path + " already. Rename one."})
	}
	l.Registry = append(l.Registry, w)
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
