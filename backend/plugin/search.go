package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// search collects the places where plugins are said to be, in order of precedence.
type search struct {
	Installed
	found []Plugin
}

func (s *search) report(path string, err error) {
	if err != nil {
		s.Problems = append(s.Problems, document.In(path, err))
	}
}

func (s *search) read(path string) document.Field {
	s.Consulted = append(s.Consulted, path)
	root, err := document.ReadTree(path)
	s.report(path, err)
	return root
}

// folders lists the folders in one, and the links to folders.
func (s *search) folders(parent string) (paths []string) {
	s.Consulted = append(s.Consulted, parent)
	entries, _ := os.ReadDir(parent) // a missing folder has none
	for _, entry := range entries {
		if path := filepath.Join(parent, entry.Name()); config.IsFolder(path) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, path)
		}
	}
	return paths
}

// add notes a plugin. A project, if given, is the one whose files name it.
func (s *search) add(p Plugin, project string) {
	if p.InProject = project != ""; p.InProject {
		p.ID += " in " + project
	}
	s.found = append(s.found, p)
}

func (s *search) addOwn(folder string) {
	for _, root := range s.folders(folder) {
		s.add(Plugin{ID: filepath.Base(root), Name: filepath.Base(root), Source: FromDrover, Root: root}, "")
	}
}

// addOthers follows omp's order: extensions, packages, and then marketplace plugins with a project's before the user's.
func (s *search) addOthers(workspace string) {
	if config.OmpRoot() == "" {
		return
	}
	active := config.OmpProfile()
	omp, inProject := config.FindOmpFolder(workspace, "")
	project := filepath.Dir(omp.Folder)
	if inProject {
		s.addExtensions(omp.Folder, project, project)
	}
	profiles := append(s.folders(filepath.Join(config.OmpRoot(), "profiles")), config.OmpRoot())
	profiles = slices.Insert(slices.DeleteFunc(profiles, func(profile string) bool { return profile == active }), 0, active)
	for _, profile := range profiles {
		folder := filepath.Join(profile, "agent")
		if profile != active && config.IsFolder(folder) {
			name := strings.TrimPrefix(filepath.Base(profile), ".")
			s.add(Plugin{ID: "omp-profile:" + name, Name: name, Source: FromOmpProfile, Root: folder}, "")
		}
		s.addExtensions(folder, folder, "")
		s.addPackages(filepath.Join(profile, "plugins"))
	}
	if inProject {
		s.addMarketplace(filepath.Join(omp.Folder, "plugins"), FromOmp, workspace, project)
	}
	for _, profile := range profiles {
		s.addMarketplace(filepath.Join(profile, "plugins"), FromOmp, workspace, "")
	}
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), config.InUserHome(config.ClaudeFolderName))
	s.addMarketplace(filepath.Join(claude, "plugins"), FromClaude, workspace, "")
}

// addExtensions adds the folders that omp's settings list under extensions. A single script has nothing for Drover.
func (s *search) addExtensions(folder, base, project string) {
	for _, name := range config.OmpSettingsNames {
		for _, item := range s.read(filepath.Join(folder, name)).At("extensions").Items() {
			root := text(item)
			if rest, inHome := strings.CutPrefix(root, "~/"); inHome {
				root = config.InUserHome(rest)
			} else if !filepath.IsAbs(root) {
				root = filepath.Join(base, root)
			}
			if text(item) != "" && config.IsFolder(root) {
				s.add(Plugin{ID: "omp-extension:" + root, Name: filepath.Base(root), Source: FromOmpExtension, Root: root}, project)
			}
		}
	}
}

// addPackages adds the npm packages that omp has installed or linked.
func (s *search) addPackages(folder string) {
	installed, _ := s.read(filepath.Join(folder, "package.json")).At("dependencies").Fields() // another shape names none
	linked, _ := s.read(filepath.Join(folder, "omp-plugins.lock.json")).At("plugins").Fields()
	for _, entry := range append(installed, linked...) {
		if root := filepath.Join(folder, "node_modules", entry.Key); filepath.IsLocal(entry.Key) && config.IsFolder(root) {
			s.add(Plugin{ID: "omp:" + entry.Key, Name: entry.Key, Source: FromOmp, Root: root}, "")
		}
	}
}

// addMarketplace reads installed_plugins.json, in which an id has one installation or a list of them.
func (s *search) addMarketplace(folder string, source Source, workspace, project string) {
	path := filepath.Join(folder, "installed_plugins.json")
	entries, err := s.read(path).At("plugins").Fields()
	s.report(path, err)
	for _, forProject := range []bool{true, false} {
		for _, entry := range entries {
			for _, installation := range entry.Items() {
				root, boundTo := text(installation.At("installPath")), text(installation.At("projectPath"))
				if root == "" || forProject != (boundTo != "") || forProject && !isWithin(boundTo, workspace) {
					continue
				}
				if !filepath.IsAbs(root) {
					root = filepath.Join(folder, root)
				}
				name, _, _ := strings.Cut(entry.Key, "@")
				s.add(Plugin{ID: entry.Key, Name: cmp.Or(name, entry.Key), Version: text(installation.At("version")), Source: source, Root: root}, project)
			}
		}
	}
}

func isWithin(project, workspace string) bool {
	root, err := filepath.EvalSymlinks(project)
	return err == nil && workspace != "" && config.Project{Root: root}.Holds(workspace)
}
