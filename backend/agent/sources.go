package agent

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

type source struct {
	name Source
	read func(lead config.Model) []entry
}

// sources lists where definitions come from. For one name the first wins.
func sources(home, workspace string) []source {
	return []source{
		{FromProject, projectFolder(home, workspace)},
		{FromHome, folder{path: HomeFolder(home)}.read},
		{FromSettings, settingsFile(config.SettingsPath(home))},
		{FromOllamaAgent, settingsFile(config.OllamaAgentPath())},
		{FromDrover, readBuiltIns},
	}
}

const folderName = "agents"

// HomeFolder is where the user's own agent files go.
func HomeFolder(home string) string { return filepath.Join(home, folderName) }

// ProjectFolder is where a workspace's agent files go, whether or not it exists yet.
func ProjectFolder(home, workspace string) string {
	if project, found := config.FindProject(home, workspace); found {
		return filepath.Join(project.Folder, folderName)
	}
	return filepath.Join(workspace, config.FolderName, folderName)
}

func projectFolder(home, workspace string) func(config.Model) []entry {
	project, found := config.FindProject(home, workspace)
	if !found {
		return func(config.Model) []entry { return nil }
	}
	return folder{path: filepath.Join(project.Folder, folderName), projectRoot: project.Root}.read
}

// folder is a folder of Markdown definitions, with those below it.
type folder struct {
	path string
	// projectRoot, if set, is as far as links may lead.
	projectRoot string
}

const maxFiles = 2000

func (f folder) read(lead config.Model) []entry {
	var entries []entry
	visited := 0
	_ = fs.WalkDir(os.DirFS(f.path), ".", func(relative string, file fs.DirEntry, err error) error { // it returns no error
		path := filepath.Join(f.path, relative)
		visited++
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			entries = append(entries, failure(path, "", err))
		case visited > maxFiles:
			entries = append(entries, failure(f.path, "", document.Flawf(0, "Only the first %d files here are read. Remove some.", maxFiles)))
			return fs.SkipAll
		case relative != "." && strings.HasPrefix(file.Name(), "."):
			if file.IsDir() {
				return fs.SkipDir
			}
		case !file.IsDir():
			entries = append(entries, f.readFile(path, lead)...)
		}
		return nil
	})
	return entries
}

// misnamed lists the extensions of files that were likely meant as definitions.
var misnamed = []string{".txt", ".yaml", ".yml", ".json", ".toml"}

func (f folder) readFile(path string, lead config.Model) []entry {
	switch {
	case slices.Contains(misnamed, strings.ToLower(filepath.Ext(path))):
		return []entry{failure(path, "", document.Flawf(0, "Agents are read from Markdown files. Make this a .md file with frontmatter."))}
	case !config.IsMarkdown(path):
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return []entry{failure(path, "", document.Flawf(0, "A link to a folder is not followed. Link to the files in it instead."))}
		}
		return nil
	case nameOfFile(path) == "readme":
		return nil
	case f.projectRoot != "" && !config.IsProjectFile(f.projectRoot, path):
		return []entry{failure(path, nameOfFile(path), document.Flawf(0, "This link does not lead to a Markdown file in the project. Replace it with a copy."))}
	}
	text, err := document.Read(path)
	if err != nil {
		return []entry{failure(path, nameOfFile(path), err)}
	}
	return []entry{readMarkdown(path, text, lead)}
}

func failure(path, name string, err error) entry {
	return entry{Definition: Definition{Name: name, Path: path}, err: err}
}

// settingsFile reads the subagents list of a settings file.
func settingsFile(path string) func(config.Model) []entry {
	return func(lead config.Model) []entry {
		text, err := document.ReadOptional(path)
		var items []document.Field
		if err == nil {
			items, err = subagentList(text)
		}
		if err != nil {
			return brokenList(path, text, err)
		}
		entries := make([]entry, len(items))
		for i, item := range items {
			entries[i] = readListed(path, item, lead)
		}
		return entries
	}
}

func subagentList(text string) ([]document.Field, error) {
	root, err := document.Parse(text)
	if err != nil {
		return nil, err
	}
	sections, err := root.Fields()
	list, found := document.Find(sections, config.SubagentsKey)
	switch {
	case !found:
		return nil, err
	case !list.IsList() && !list.IsEmpty():
		return nil, list.Expected(`a list, with "- name:" at the start of each agent`)
	}
	return list.Items(), nil
}

var listedName = regexp.MustCompile(`(?m)^( *-\s+)name:(.*)$`)

// brokenList reports a file that cannot be parsed once for each agent that it appears to define.
func brokenList(path, text string, err error) []entry {
	var entries []entry
	matches := listedName.FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		if match[1] == matches[0][1] { // deeper names are those of MCP servers
			entries = append(entries, failure(path, looseName(match[2]), err))
		}
	}
	if len(entries) == 0 {
		return []entry{failure(path, "", err)}
	}
	return entries
}

//go:embed builtin/*.md
var builtIns embed.FS

// builtInOrder is the order in which the lead is offered them.
var builtInOrder = []string{"explorer", "code-reviewer", "implementer", "summarizer", "general-purpose"}

func readBuiltIns(lead config.Model) []entry {
	entries := make([]entry, len(builtInOrder))
	for i, name := range builtInOrder {
		text, _ := builtIns.ReadFile("builtin/" + name + ".md") // a missing one is reported as empty
		entries[i] = readMarkdown("", strings.ReplaceAll(string(text), "\r", ""), lead)
	}
	return entries
}
