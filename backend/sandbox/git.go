package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"drover/backend/shellenv"
	"drover/backend/workspace"
)

func visibleRepository(dir string) (workspace.Repository, bool) {
	folder, err := workspace.Open(dir)
	if err != nil {
		return workspace.Repository{}, false
	}
	return folder.Repository()
}

// aroundWorkspace returns what git needs from outside root, when that is a subfolder or a linked worktree.
func aroundWorkspace(repository workspace.Repository, root string) []string {
	needed := []string{filepath.Join(repository.Root, ".git"), repository.GitDir, repository.CommonDir}
	for dir := root; dir != repository.Root; {
		dir = filepath.Dir(dir)
		for _, name := range []string{".gitignore", ".gitattributes"} {
			if isPlainFile(filepath.Join(dir, name)) {
				needed = append(needed, filepath.Join(dir, name))
			}
		}
	}
	return outermost(slices.DeleteFunc(existing(needed...), func(path string) bool { return workspace.Contains(root, path) }))
}

// hideFromGit hides the secrets without misleading git, which would take a hidden file for an edited or deleted one,
// print its content in a diff and commit the loss.
//
// A command that cannot write to .git gets a copy of the index that marks what is hidden as not checked out.
// One that can must use the real index, so it sees the secrets that git tracks, and git ignores the others.
func (l *layout) hideFromGit(ctx context.Context, environ, secrets []string, access Access) error {
	unseen := map[workspace.Repository][]string{}
	for _, secret := range secrets {
		if repository, found := visibleRepository(filepath.Dir(secret)); found {
			unseen[repository] = append(unseen[repository], secret)
		}
	}
	if repository, found := visibleRepository(l.dir); found && repository.Root != l.project[0] {
		unseen[repository] = append(unseen[repository], repository.Root)
	}
	var ignored []string
	for repository, paths := range unseen {
		tracked := l.trackedAmong(ctx, repository, paths)
		if access == Unprotected {
			secrets = slices.DeleteFunc(secrets, func(secret string) bool { return slices.Contains(tracked, secret) })
			ignored = append(ignored, ignoreLines(repository, paths)...)
			continue
		}
		tracked = slices.DeleteFunc(tracked, func(path string) bool { return workspace.Contains(l.dir, path) && !anyContains(secrets, path) })
		if err := l.markNotCheckedOut(ctx, repository, tracked); err != nil {
			return err
		}
	}
	l.hidden = append(l.hidden, secrets...)
	return l.configureGit(ctx, environ, ignored)
}

// git runs in the sandbox, because a repository's own configuration can start programs.
func (l layout) git(ctx context.Context, repository workspace.Repository, output io.Writer, script string, args ...string) bool {
	l.dir, l.network, l.projectWritable, l.indexesWritable = repository.Root, false, false, true
	l.environ = append(slices.Clip(l.environ), "GIT_LITERAL_PATHSPECS=1", "GIT_CONFIG_GLOBAL=/dev/null")
	script = "exec git -c core.fsmonitor=false -c core.splitIndex=false -c 'safe.directory=*' " + script + " 2>/dev/null"
	code, err := l.run(ctx, streams{output: output}, append([]string{"/bin/sh", "-c", script, "git"}, args...)...)
	return err == nil && code == 0
}

func (l layout) trackedAmong(ctx context.Context, repository workspace.Repository, paths []string) (tracked []string) {
	var listing bytes.Buffer
	if l.git(ctx, repository, &listing, `ls-files -z -- "$@"`, paths...) {
		for name := range strings.FieldsFuncSeq(listing.String(), func(r rune) bool { return r == 0 }) {
			tracked = append(tracked, filepath.Join(repository.Root, name))
		}
	}
	return tracked
}

func (l *layout) markNotCheckedOut(ctx context.Context, repository workspace.Repository, paths []string) error {
	if len(paths) == 0 || runtime.GOOS != "linux" { // Seatbelt lets git see a hidden file's size and time, which is enough.
		return nil
	}
	index := filepath.Join(repository.GitDir, "index")
	standIn := filepath.Join(l.indexes(), rand.Text())
	info, err := os.Stat(index)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(index)
	if err != nil {
		return err
	}
	// Git compares the index's time with the files' to notice an edit made in the same instant.
	err = errors.Join(os.WriteFile(standIn, content, 0o600), os.Chtimes(standIn, info.ModTime(), info.ModTime()),
		os.WriteFile(standIn+".paths", []byte(strings.Join(paths, "\x00")), 0o600))
	if err != nil {
		return err
	}
	onCopy := *l
	onCopy.environ = append(slices.Clip(l.environ), "GIT_INDEX_FILE="+standIn)
	if onCopy.git(ctx, repository, io.Discard, `update-index --skip-worktree -z --stdin <"$1"`, standIn+".paths") && isPlainFile(standIn) {
		l.standIns[index] = standIn
	}
	return nil
}

// isPlainFile rules out a symlink, which a mount would follow.
func isPlainFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

var globCharacters = regexp.MustCompile(`[\\*?\[ ]`)

func ignoreLines(repository workspace.Repository, paths []string) (lines []string) {
	for _, path := range paths {
		lines = append(lines, globCharacters.ReplaceAllString(strings.TrimPrefix(path, repository.Root), `\$0`))
	}
	return lines
}

// harmlessGitSettings are those of the user's that decide what git shows and whose name a commit has.
const harmlessGitSettings = `^(user\.(name|email)|core\.(autocrlf|eol|excludesfile)|init\.defaultbranch|filter\.lfs\..*|safe\.directory)$`

// configureGit hands git those settings, in place of the user's own file, which may hold tokens.
func (l *layout) configureGit(ctx context.Context, environ, ignored []string) error {
	git, _ := systemProgram("git")
	query := exec.CommandContext(ctx, git, "config", "--global", "--includes", "-z", "--get-regexp", harmlessGitSettings)
	query.Dir, query.Env = l.dir, shellenv.Set(environ, "LD_LIBRARY_PATH", "")
	listing, _ := query.Output() // It fails if there are no such settings, or no git.

	usersIgnored := filepath.Join(cmp.Or(shellenv.Get(environ, "XDG_CONFIG_HOME"), filepath.Join(l.userHome, ".config")), "git", "ignore")
	configFile, ignoreFile := filepath.Join(l.scratch, "gitconfig"), filepath.Join(l.scratch, "gitignore")
	var config strings.Builder
	for setting := range strings.SplitSeq(string(listing)+"core.excludesfile\n"+ignoreFile, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		if key == "core.excludesfile" && value != ignoreFile {
			usersIgnored = strings.Replace(value, "~/", l.userHome+"/", 1)
			continue
		}
		dot := strings.LastIndex(key, ".")
		fmt.Fprintf(&config, "[%s]\n%s = \"%s\"\n", key[:dot], key[dot+1:], gitQuoting.Replace(value))
	}
	usersLines, _ := os.ReadFile(usersIgnored)
	l.environ = append(l.environ, "GIT_CONFIG_GLOBAL="+configFile)
	return errors.Join(os.WriteFile(configFile, []byte(config.String()), 0o600),
		os.WriteFile(ignoreFile, []byte(string(usersLines)+"\n"+strings.Join(ignored, "\n")), 0o600))
}

var gitQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
