// Package skill finds skills, which are folders of instructions that a run loads when it needs them.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/plugin"
)

// Skill is a folder with a SKILL.md.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path" doc:"Its SKILL.md."`
	Source      string `json:"source" enum:"project,home,ollama-agent,plugin"`
	// OnlyByName keeps a model from choosing it.
	OnlyByName bool `json:"only_by_name" doc:"Set if it is loaded only when a message or an agent names it."`
	body       string
}

// FromProject is the source of a project's own skills.
const FromProject = "project"

// Installed is the skills that a workspace can use.
type Installed struct {
	Skills   []Skill         `json:"skills" doc:"In order of precedence."`
	Problems []document.Flaw `json:"problems"`
}

// place is a folder of skills. Links in it may lead no further than its bound, if it has one.
type place struct{ source, path, bound string }

const (
	fileName            = "SKILL.md"
	folderName          = "skills"
	maxSkills           = 2000
	maxNameBytes        = 100
	maxDescriptionRunes = 1024
)

func places(home, workspace string) (all []place) {
	if project, found := config.FindProject(home, workspace); found {
		all = append(all, place{FromProject, filepath.Join(project.Folder, folderName), project.Root})
	}
	if project, found := config.FindFolder(workspace, ".skills"); found {
		all = append(all, place{FromProject, project.Folder, project.Root})
	}
	all = append(all, place{"home", filepath.Join(home, folderName), ""}, place{"ollama-agent", config.InUserHome(".ollama-agent", folderName), ""})
	for _, p := range plugin.Enabled(home, workspace) {
		for _, folder := range p.SkillFolders {
			all = append(all, place{"plugin", folder, p.Root})
		}
	}
	return slices.DeleteFunc(all, func(p place) bool { return !config.IsFolder(p.path) || !p.allows(p.path) })
}

func (p place) allows(path string) bool {
	return p.bound == "" || config.Project{Root: p.bound}.Holds(path)
}

// Folders lists the folders of skills that exist. One of a project's never leads out of it.
func Folders(home, workspace string) (folders []string) {
	for _, p := range places(home, workspace) {
		folders = append(folders, p.path)
	}
	return folders
}

// Load reads every skill as it is now. For one name the first wins, and a broken one affects no other.
func Load(home, workspace string) Installed {
	installed, taken := Installed{Skills: []Skill{}, Problems: []document.Flaw{}}, map[string]bool{}
	for _, p := range places(home, workspace) {
		skills, problems := p.read()
		installed.Problems = append(installed.Problems, problems...)
		for _, skill := range skills {
			if key := document.Fold(skill.Name); !taken[key] {
				skill.Source, taken[key] = p.source, true
				installed.Skills = append(installed.Skills, skill)
			}
		}
	}
	return installed
}

func (p place) read() (skills []Skill, problems []document.Flaw) {
	children, err := os.ReadDir(p.path)
	if len(children) > maxSkills {
		children, err = children[:maxSkills], document.Flawf(0, "Only the first %d skills here are read. Remove some.", maxSkills)
	}
	if err != nil {
		problems = append(problems, document.In(p.path, err))
	}
	for _, child := range children {
		path := filepath.Join(p.path, child.Name())
		switch {
		case strings.HasPrefix(child.Name(), "."):
			continue
		case !child.Type().IsRegular():
			path = fileIn(path)
		case !config.IsMarkdown(path) || strings.EqualFold(child.Name(), "README.md"):
			continue
		case !strings.EqualFold(child.Name(), fileName): // a plugin may name one skill's folder
			problems = append(problems, document.In(path, document.Flawf(0, "A skill is a folder. Move this file into one, and name it %s.", fileName)))
			continue
		}
		if skill, err := p.readSkill(path); err == nil {
			skills = append(skills, skill)
		} else if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, document.In(path, err))
		}
	}
	return skills, problems
}

func fileIn(folder string) string {
	for _, name := range []string{fileName, "skill.md", "Skill.md", "SKILL.MD"} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return filepath.Join(folder, fileName)
}

type parsed struct {
	Skill
	err error
}

var parsedFiles document.Cache[parsed]

func (p place) readSkill(path string) (Skill, error) {
	read := parsedFiles.Get(path, "", func() parsed {
		skill, err := readFile(path)
		return parsed{skill, err}
	})
	if read.err == nil && p.bound != "" && !config.IsProjectFile(p.bound, path) {
		return Skill{}, document.Flawf(0, "This link does not lead to a Markdown file in the project. Replace it with a copy.")
	}
	return read.Skill, read.err
}

func readFile(path string) (Skill, error) {
	text, err := document.Read(path)
	if err != nil {
		return Skill{}, err
	}
	fields, fence, err := agent.Frontmatter(text)
	if err != nil {
		return Skill{}, err
	}
	value := func(key string) string {
		field, found := document.Find(fields, key)
		if !found {
			return ""
		}
		text, flaw := field.Text()
		err = cmp.Or(err, flaw)
		return strings.Join(strings.Fields(text), " ")
	}
	description := []rune(value("description"))
	skill := Skill{
		Name: agent.Slug(cmp.Or(value("name"), filepath.Base(filepath.Dir(path)))), Path: path,
		Description: string(description[:min(len(description), maxDescriptionRunes)]),
		OnlyByName:  strings.EqualFold(value("disable-model-invocation"), "true"),
	}
	if lines := strings.SplitAfterN(text, "\n", fence+1); len(lines) > fence {
		skill.body = strings.TrimSpace(lines[fence])
	}
	switch {
	case err != nil:
		return Skill{}, err
	case skill.Name == "" || len(skill.Name) > maxNameBytes:
		return Skill{}, document.Flawf(1, "The skill needs a name of up to %d letters, digits and hyphens, such as release-notes.", maxNameBytes)
	case skill.Description == "":
		return Skill{}, document.Flawf(1, "The description is missing. Add one that says when to use this skill.")
	}
	return skill, nil
}

// Find looks a skill up by its name or its folder's, in any letter case. The error suggests a name.
func Find(skills []Skill, name string) (Skill, error) {
	wanted := document.Fold(agent.Slug(name))
	names := make([]string, len(skills))
	for i, skill := range skills {
		if names[i] = skill.Name; document.Fold(skill.Name) == wanted {
			return skill, nil
		}
	}
	for _, skill := range skills {
		if document.Fold(filepath.Base(filepath.Dir(skill.Path))) == wanted {
			return skill, nil
		}
	}
	if nearest := document.Nearest(wanted, names); nearest != "" {
		return Skill{}, fmt.Errorf("There is no skill named %.80q. Did you mean %s?", name, nearest)
	}
	return Skill{}, fmt.Errorf("There is no skill named %.80q. Go on without it.", name)
}
