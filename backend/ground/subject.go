package ground

import (
	"context"
	"path"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/workspace"
)

// subject is what a task is about, resolved against the workspace.
type subject struct {
	folder *workspace.Workspace
	files  []string
	// named holds the files that exist, by their real paths, and missing those that were surely meant as files.
	named   []intent.Path
	missing []intent.Path
	folders []string
	terms   []intent.Term
}

func subjectOf(ctx context.Context, folder *workspace.Workspace, task Task) (subject, error) {
	files, err := folder.Files(ctx)
	s := subject{folder: folder, files: files}
	text := s.resolve(intent.Gist(task.Text))
	if len(s.named) == 0 && task.Background != "" && intent.RefersBack(task.Text) {
		missing := s.missing
		text += "\n" + s.resolve(task.Background)
		s.missing, s.named = missing, s.named[:min(len(s.named), 2)]
	}
	s.terms = intent.Terms(text)
	return s, err
}

// resolve takes note of the paths in a text, and returns the text without them.
func (s *subject) resolve(text string) string {
	for _, mention := range intent.Paths(text) {
		place, err := s.folder.Resolve(mention.Name)
		if err != nil {
			continue
		}
		candidates := s.filesCalled(mention.Name)
		switch {
		case place.Inside && place.IsFolder():
			s.folders = append(s.folders, place.Name)
		case !place.Inside && !mention.Marked && len(candidates) == 0 && strings.Contains(text, "\n"):
			continue // a pasted traceback names many files that the user does not mean to show
		case place.Exists() && !place.IsFolder():
			s.name(mention, place.Name)
		case len(candidates) == 1:
			s.name(mention, candidates[0])
		case len(candidates) == 0 && (mention.Marked && strings.ContainsAny(mention.Name, "./") || s.isSurelyFile(mention.Name)):
			s.missing = append(s.missing, mention)
		default:
			continue
		}
		text = strings.ReplaceAll(text, mention.Name, " ")
	}
	return text
}

func (s *subject) name(mention intent.Path, name string) {
	if !slices.ContainsFunc(s.named, func(p intent.Path) bool { return p.Name == name }) {
		mention.Name = name
		s.named = append(s.named, mention)
	}
}

// filesCalled finds a file by the end of its path, or one at the top level by its name without the extension.
func (s *subject) filesCalled(name string) []string {
	if files := workspace.EndingWith(s.files, name); len(files) > 0 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		return !strings.EqualFold(file, name) && !strings.EqualFold(strings.TrimSuffix(file, path.Ext(file)), name)
	})
}

// isSurelyFile tells "billing/tax.py" from "os.path", "and/or" and "Node.js".
func (s *subject) isSurelyFile(name string) bool {
	extension := path.Ext(name)
	if extension == "" || extension != strings.ToLower(extension) {
		return false
	}
	if strings.Contains(name, "/") {
		return true
	}
	isProductName := extension == ".js" && name != strings.ToLower(name)
	return !isProductName && slices.ContainsFunc(s.files, func(file string) bool { return path.Ext(file) == extension })
}

// scope is the files to search: those in the folders that the task names, or else all but agents' definitions and settings,
// which share a task's words without being its subject.
func (s *subject) scope() []string {
	if len(s.folders) == 0 || slices.Contains(s.folders, ".") {
		return slices.DeleteFunc(slices.Clone(s.files), workspace.IsProtected)
	}
	return slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		return !slices.ContainsFunc(s.folders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
	})
}
