package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ProjectInstructions is the AGENTS.md, else the CLAUDE.md, that applies to a workspace, or empty. It is the nearest
// one up to the git root. A link that leaves the project is passed over, or a cloned repository could have any of the
// user's files sent to the model.
func ProjectInstructions(workspace string) (string, error) {
	folders := upToGitRoot(workspace)
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers none
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			for _, entry := range entries {
				path := filepath.Join(folder, entry.Name())
				if strings.EqualFold(entry.Name(), name) && !entry.IsDir() && IsProjectFile(folders[len(folders)-1], path) {
					return readProse(path)
				}
			}
		}
	}
	return "", nil
}

// Project is a folder of a project's own, such as the nearest .drover at or above a workspace.
type Project struct {
	// Folder is that folder itself.
	Folder string
	// Root bounds where links in Folder may lead: the git root, else the folder that the search found it in.
	Root string
}

// FindProject looks for a workspace's .drover folder. Drover's own home never counts as one.
func FindProject(home, workspace string) (Project, bool) {
	return FindFolder(workspace, FolderName, home, InUserHome(FolderName))
}

// ProjectFolder is a workspace's .drover folder, whether or not it exists yet.
func ProjectFolder(home, workspace string) string {
	if project, found := FindProject(home, workspace); found {
		return project.Folder
	}
	return filepath.Join(workspace, FolderName)
}

// FindFolder looks for the nearest folder of a name, such as .omp/agents, that is none of the excepted ones. The search
// does not leave a git repository, or climb into a folder that every user can write to, such as /tmp.
func FindFolder(workspace, name string, except ...string) (Project, bool) {
	for i, folder := range ancestors(workspace) {
		if info, err := os.Stat(folder); err != nil || (i > 0 && isShared(info)) {
			break
		}
		candidate := filepath.Join(folder, name)
		info, err := os.Stat(candidate)
		if err == nil && info.IsDir() && !slices.ContainsFunc(except, func(path string) bool { return isSame(info, path) }) {
			folders := upToGitRoot(folder)
			return Project{Folder: candidate, Root: folders[len(folders)-1]}, true
		}
		if isGitRoot(folder) {
			break
		}
	}
	return Project{}, false
}

// FindOmpFolder looks for a project's .omp folder, or for a folder in one. The user's own never counts.
func FindOmpFolder(workspace, inside string) (Project, bool) {
	return FindFolder(workspace, filepath.Join(OmpFolderName, inside), filepath.Join(OmpRoot(), inside))
}

// Holds reports whether a path, with its links followed, is inside the project.
func (p Project) Holds(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(p.Root, target)
	return err == nil && filepath.IsLocal(relative)
}

// IsProjectFile reports whether path, with its links followed, is inside root, which must be free of links. A link to
// a file that is not Markdown does not count, since that could be a secret such as .env.
func IsProjectFile(root, path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && Project{Root: root}.Holds(target) && (target == path || IsMarkdown(target))
}

// IsFolder reports whether a path is a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsMarkdown reports whether a file is named as Markdown.
func IsMarkdown(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".md" || extension == ".markdown"
}

// upToGitRoot lists a folder and those above it in its repository. Outside a repository it lists the folder alone.
func upToGitRoot(start string) []string {
	folders := ancestors(start)
	for i, folder := range folders {
		if isGitRoot(folder) {
			return folders[:i+1]
		}
	}
	return folders[:min(1, len(folders))]
}

// ancestors lists a folder and all those above it, free of links. It is empty if there is no such folder.
func ancestors(start string) []string {
	folder, err := filepath.Abs(start)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if start == "" || err != nil {
		return nil
	}
	folders := []string{folder}
	for filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

func isGitRoot(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

func isShared(folder os.FileInfo) bool { return folder.Mode()&os.ModeSticky != 0 }

func isSame(info os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}
