package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// ToolName is the tool that loads a skill.
const ToolName = "skill"

type arguments struct {
	Name string `json:"name" alias:"skill,skill_name,id"`
	File string `json:"file,omitempty" alias:"path,file_path"`
}

// Arguments are those of a call that loads a skill's instructions.
func Arguments(name string) json.RawMessage {
	encoded, _ := json.Marshal(arguments{Name: name}) // strings always encode
	return encoded
}

// Tool loads the instructions of one of the skills, or a file that comes with it. There must be at least one.
func Tool(skills []Skill) tool.Tool {
	return tool.New(tool.Definition[arguments]{
		Name: ToolName, Description: "Load a skill's instructions, or one of its files.",
		Example: arguments{Name: skills[0].Name},
		Subject: func(args arguments) string { return strings.TrimSpace(args.Name + " " + args.File) },
		Plan: func(_ context.Context, _ tool.Env, args arguments) (tool.Plan, error) {
			skill, err := Find(skills, args.Name)
			return tool.Plan{
				Effects: []policy.Effect{{Kind: policy.Read, Target: skill.Name}},
				Run: func(context.Context, func(string)) (tool.Result, error) {
					text, err := skill.read(cmp.Or(args.File, fileName))
					return tool.Result{Text: text, Summary: tool.Count(strings.Count(text, "\n")+1, "line", "lines")}, err
				},
			}, err
		},
	})
}

func (s Skill) folder() string { return filepath.Dir(s.Path) }

// read never leaves the skill's folder, and never returns a secret file.
func (s Skill) read(name string) (string, error) {
	if strings.EqualFold(filepath.Base(name), fileName) {
		return s.instructions(), nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.folder(), name)
	}
	root, _ := filepath.EvalSymlinks(s.folder())
	target, err := filepath.EvalSymlinks(name)
	if err != nil || !(config.Project{Root: root}).Holds(target) || workspace.IsSecret(strings.TrimPrefix(target, root)) {
		return "", fmt.Errorf("The skill %s has no such file. Its files are: %s.", s.Name, cmp.Or(strings.Join(s.files(), ", "), "none"))
	}
	text, err := document.Read(target)
	if err == nil && strings.ContainsRune(text, 0) {
		err = document.Flawf(0, "This is not a text file. Go on without it.")
	}
	if err != nil {
		return "", document.In(name, err)
	}
	return text, nil
}

func (s Skill) instructions() string {
	text := fmt.Sprintf("Follow the skill %s:\n%s", s.Name, cmp.Or(s.body, s.Description))
	if files := s.files(); len(files) > 0 {
		text += fmt.Sprintf("\n\nThe skill's files, in %s: %s", s.folder(), strings.Join(files, ", "))
	}
	return text
}

func (s Skill) files() (names []string) {
	const maxListed = 20
	_ = fs.WalkDir(os.DirFS(s.folder()), ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error
		switch {
		case err != nil || name == ".":
		case len(names) == maxListed:
			return fs.SkipAll
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && !strings.EqualFold(name, fileName) && !workspace.IsSecret(name) && !strings.HasPrefix(entry.Name(), "."):
			names = append(names, name)
		}
		return nil
	})
	return names
}
