package agent

import (
	"path/filepath"
	"slices"

	"drover/backend/config"
	"drover/backend/plugin"
)

// source is a file or a folder of definitions.
type source struct {
	name      Source
	path      string
	read      func(lead) []*entry
	inProject bool
	plugin    plugin.Plugin
}

const folderName = "agents"

// sources lists where definitions come from. For one name the first wins.
func sources(home, workspace string) []source {
	var all []source
	addFolder := func(from source, f folder) {
		from.path, from.read = f.path, f.read
		all = append(all, from)
	}
	addFile := func(from source, path string, parse func(path, text string, lead config.Model) []*entry) {
		from.path, from.read = path, func(l lead) []*entry { return readList(path, l, parse) }
		all = append(all, from)
	}
	if project, found := config.FindProject(home, workspace); found {
		addFolder(source{name: FromProject, inProject: true}, folder{path: filepath.Join(project.Folder, folderName), projectRoot: project.Root})
	}
	if project, found := config.FindOmpFolder(workspace, folderName); found {
		addFolder(source{name: FromProjectOmp, inProject: true}, folder{path: project.Folder, projectRoot: project.Root, flat: true})
	}
	if path, found := proxyAIFile(workspace); found {
		addFile(source{name: FromProxyAI, inProject: true}, path, readProxyAI)
	}
	addFolder(source{name: FromHome}, folder{path: HomeFolder(home)})
	addFile(source{name: FromSettings}, config.SettingsPath(home), readSubagents)
	if omp := ompUserFolder(); omp != "" {
		addFolder(source{name: FromOmp}, folder{path: filepath.Join(omp, folderName), flat: true})
		addFile(source{name: FromOllamaAgent}, config.OllamaAgentPath(), readSubagents)
	}
	for _, p := range plugin.Enabled(home, workspace) {
		for _, path := range p.AgentPaths {
			addFolder(source{name: FromPlugin, inProject: p.InProject, plugin: p}, folder{path: path, projectRoot: p.Root})
		}
	}
	return append(all, source{name: FromDrover, read: func(lead) []*entry { return builtIns() }})
}

// stamp marks a definition, and its servers, as coming from here.
func (s source) stamp(d *Definition) {
	d.Source, d.BuiltIn, d.InProject, d.Plugin = s.name, s.name == FromDrover, s.inProject, s.plugin.ID
	d.MCP.Own = slices.Clone(d.MCP.Own)
	for i := range d.MCP.Own {
		d.MCP.Own[i].Path, d.MCP.Own[i].FromProject, d.MCP.Own[i].PluginRoot = d.Path, s.inProject, s.plugin.Root
	}
}

// HomeFolder is where the user's own agent files go.
func HomeFolder(home string) string { return filepath.Join(home, folderName) }

// ProjectFolder is where a workspace's agent files go, whether or not it exists yet.
func ProjectFolder(home, workspace string) string {
	return filepath.Join(config.ProjectFolder(home, workspace), folderName)
}

// Watched lists the folders in which a change could change what Load or plugin.Find returns. For a folder that does not
// exist yet it has the nearest one above, so it must be asked again after each change.
func Watched(home, workspace string) []string {
	paths := plugin.Find(home, workspace).Consulted
	for _, from := range sources(home, workspace) {
		paths = append(paths, from.path)
		if from.path != "" {
			paths = append(paths, folder{path: from.path}.list().folders...)
		}
	}
	if workspace != "" {
		paths = append(paths, workspace, ProjectFolder(home, workspace), filepath.Join(workspace, config.OmpFolderName, folderName),
			filepath.Join(workspace, config.ProxyAIFolderName), claudeFolder(workspace))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i := range paths {
		for !config.IsFolder(paths[i]) && paths[i] != filepath.Dir(paths[i]) {
			paths[i] = filepath.Dir(paths[i])
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
