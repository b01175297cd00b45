package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// Branch says where the checkout that holds dir stands, such as "main at 1a2b3c4d". It is empty outside git.
func Branch(dir string) string {
	repository, found := FindRepository(dir)
	if !found {
		return ""
	}
	head := gitFile(repository.GitDir, "HEAD")
	ref, isBranch := strings.CutPrefix(head, "ref: ")
	if !isBranch {
		return "commit " + abbreviated(head)
	}
	commit := gitFile(repository.CommonDir, ref)
	if commit == "" {
		before, _, isPacked := strings.Cut(gitFile(repository.CommonDir, "packed-refs")+"\n", " "+ref+"\n")
		if !isPacked {
			return strings.TrimPrefix(ref, "refs/heads/")
		}
		commit = before[strings.LastIndex(before, "\n")+1:]
	}
	return strings.TrimPrefix(ref, "refs/heads/") + " at " + abbreviated(commit)
}

func abbreviated(commit string) string { return commit[:min(len(commit), 8)] }

// gitFile is empty for a file that is missing, or that lies outside the folder.
func gitFile(dir, name string) string {
	path := filepath.Join(dir, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(name) {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
