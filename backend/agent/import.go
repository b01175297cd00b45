package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Imported is what became of one definition that was read from a path, or copied to a folder.
type Imported struct {
	From     string   `json:"from" doc:"Empty for a built-in agent."`
	Name     string   `json:"name"`
	Path     string   `json:"path" doc:"The file that was written, or empty."`
	Tools    []string `json:"tools" doc:"All that it may call, in Drover's names."`
	Unmapped []string `json:"unmapped" doc:"The tools that it names and Drover does not have."`
	Notes    []string `json:"notes"`
	Problem  string   `json:"problem" doc:"Why it did not load or was not written, or empty."`
	// Exists is set if the only problem is that the folder has an agent of its name.
	Exists bool `json:"exists"`
}

// readPath reads a folder of agent files, or one file of any format.
func (r Registry) readPath(path string) ([]*entry, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, document.In(path, err)
	}
	l := newLead(r.settings.Model)
	var entries []*entry
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case config.IsFolder(path):
		entries = agentFolderIn(path).read(l)
	case extension == ".json":
		entries = readList(path, l, readProxyAI)
	case extension == ".yaml" || extension == ".yml":
		entries = readList(path, l, readSubagents)
	default:
		entries = folder{path: path}.read(l)
	}
	if len(entries) == 0 {
		return nil, document.In(path, document.Flawf(0, "There is no agent here. Name a Markdown file with frontmatter, a folder of them, or a settings file with subagents."))
	}
	return entries, nil
}

// agentFolderIn takes a project's or a plugin's folder to mean the agents in it.
func agentFolderIn(path string) folder {
	resolved, _ := filepath.EvalSymlinks(path)
	for _, inside := range []string{".claude/agents", ".opencode/agents", ".opencode/agent", ".github/agents", "agents", "agent"} {
		if config.IsFolder(filepath.Join(path, inside)) {
			return folder{path: filepath.Join(resolved, inside), projectRoot: resolved}
		}
	}
	if filepath.Base(filepath.Dir(path)) == config.ClaudeFolderName && filepath.Dir(path) != config.InUserHome(config.ClaudeFolderName) {
		project, _ := filepath.EvalSymlinks(filepath.Dir(filepath.Dir(path))) // its links must stay inside it
		return folder{path: filepath.Join(project, config.ClaudeFolderName, filepath.Base(path)), projectRoot: project}
	}
	return folder{path: path}
}

func (r Registry) describe(e *entry) Imported {
	d := e.Definition
	r.resolveModels(&d, r.choose)
	report := Imported{
		From: d.Path, Name: d.Name, Tools: append(append([]string{}, d.Tools...), d.MCP.Allowed...),
		Unmapped: append([]string{}, d.Unmapped...), Notes: append([]string{}, d.Notes...),
	}
	if len(d.Spawns) > 0 {
		report.Tools = append(report.Tools, taskTool)
	}
	if err := e.err(); err != nil {
		report.Problem = err.Error()
	}
	return report
}

// Check reads the definitions at a path, and writes nothing. An error is a document.Flaw.
func (r Registry) Check(path string) ([]Imported, error) {
	entries, err := r.readPath(path)
	reports := make([]Imported, len(entries))
	for i, e := range entries {
		reports[i] = r.describe(e)
	}
	return reports, err
}

// Import writes the definitions at a path into a folder as Drover's own files. It replaces nothing.
func (r Registry) Import(path, into string) ([]Imported, error) {
	entries, err := r.readPath(path)
	return r.copyInto(entries, into), err
}

// Unpack writes the built-in agents into a folder. It replaces nothing.
func (r Registry) Unpack(into string) []Imported { return r.copyInto(builtIns(), into) }

func (r Registry) copyInto(entries []*entry, into string) []Imported {
	taken := map[string]string{}
	for _, e := range (folder{path: into}).read(newLead(r.settings.Model)) {
		taken[e.key] = e.Path
	}
	reports := make([]Imported, len(entries))
	for i, e := range entries {
		report := r.describe(e)
		if path, isTaken := taken[e.key]; report.Problem == "" && isTaken {
			report.Exists, report.Problem = true, fmt.Sprintf("%s already defines %s, and is left as it is.", path, e.Name)
		}
		if report.Problem == "" {
			var err error
			if report.Path, err = Create(into, e.Name, e.Written.tidied().Markdown()); err != nil {
				report.Problem = err.Error()
			} else {
				taken[e.key] = report.Path
			}
		}
		reports[i] = report
	}
	return reports
}

// tidied takes what is disallowed out of the list, so that the file says plainly what the agent may call.
func (k Keys) tidied() Keys {
	if k.Tools != nil {
		k.Tools = new(only(*k.Tools, func(tool string) bool { return !slices.Contains(k.DisallowedTools, tool) }))
		k.DisallowedTools = only(k.DisallowedTools, isMCP)
	}
	return k
}

// Create writes a new agent file and returns its path. If there is one already, the error is fs.ErrExist.
func Create(folder, name, markdown string) (string, error) {
	path := filepath.Join(folder, Slug(name)+".md")
	err := os.MkdirAll(folder, 0o750)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err == nil {
		_, err = file.WriteString(markdown)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path) // half a file could lack its limits
		}
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return "", existsError(path)
	case err != nil:
		return "", fmt.Errorf("Drover could not write %s (%w). Check that its folder is writable and the disk is not full.", path, err)
	}
	return path, nil
}

type existsError string

func (path existsError) Error() string {
	return string(path) + " already exists, and is left as it is. Choose another name."
}

func (existsError) Unwrap() error { return fs.ErrExist }
