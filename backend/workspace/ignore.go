package workspace

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// dependencyFolders hold what a package manager or a compiler put there.
var dependencyFolders = []string{
	"node_modules", "bower_components", ".venv", "venv", "site-packages", "__pycache__", ".tox", ".mypy_cache",
	".pytest_cache", ".ruff_cache", ".gradle", ".next", ".hg", ".svn",
}

// ignoreRules are the .gitignore lines in force in a folder, weakest first.
type ignoreRules struct {
	lines []ignoreLine
	inGit bool
}

type ignoreLine struct {
	// base is the slash-separated absolute path, ending in a slash, that an anchored glob is relative to.
	base, glob                    string
	anchored, negated, folderOnly bool
	// ending is the plain text at the end of the glob. Checking it spares most names the much slower match.
	ending string
}

// rulesAbove gathers the rules that the folders above dir, up to its repository's root, lay on it.
// A folder that those rules ignore was asked for by name, so it starts afresh.
func rulesAbove(dir string) ignoreRules {
	repository, found := FindRepository(dir)
	if !found || repository.Root == dir {
		return ignoreRules{}
	}
	parent := filepath.Dir(dir)
	rules := rulesAbove(parent).entering(parent, parent == repository.Root)
	if rules.ignore(dir, true) {
		return ignoreRules{}
	}
	return rules
}

// entering adds a folder's own rules. A repository's root drops those from above, as git does.
func (r ignoreRules) entering(dir string, isRepository bool) ignoreRules {
	if isRepository {
		repository, _ := FindRepository(dir)
		r = ignoreRules{inGit: true}.with(dir, filepath.Join(repository.CommonDir, "info", "exclude"))
	}
	return r.with(dir, filepath.Join(dir, ".gitignore"))
}

var (
	// braces are text to git. What is escaped already is matched too, so that it stays as it is.
	braces    = regexp.MustCompile(`\\(.)|([{}])`)
	manyStars = regexp.MustCompile(`(^|/)\*{3,}`)
)

// maxIgnoreBytes is where git too gives up on a file of rules.
const maxIgnoreBytes = 100 << 20

func (r ignoreRules) with(dir, file string) ignoreRules {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreBytes {
		return r
	}
	raw, _ := os.ReadFile(file) // Like git, carry on without rules that cannot be read.
	return r.withLines(dir, Text(raw))
}

func (r ignoreRules) withLines(dir, text string) ignoreRules {
	r.lines = slices.Clip(r.lines)
	for glob := range strings.SplitSeq(text, "\n") {
		if !strings.HasSuffix(glob, `\ `) {
			glob = strings.TrimRight(glob, " ")
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		line := ignoreLine{base: strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/"}
		glob, line.negated = strings.CutPrefix(glob, "!")
		glob, line.folderOnly = strings.CutSuffix(glob, "/")
		glob = manyStars.ReplaceAllString(glob, "$1**")
		line.anchored = strings.Contains(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // To git it matches what is in the folder, and not the folder.
		}
		line.glob = braces.ReplaceAllString(strings.TrimPrefix(glob, "/"), `\$1$2`)
		line.ending = PlainEnding(line.glob)
		r.lines = append(r.lines, line)
	}
	return r
}

// PlainEnding is text that every name which matches the glob ends with.
func PlainEnding(glob string) string { return glob[strings.LastIndexAny(glob, `*?[]{}\/`)+1:] }

// ignore judges one entry of a folder that is itself not ignored.
func (r ignoreRules) ignore(abs string, isFolder bool) bool {
	name := filepath.Base(abs)
	if name == ".git" {
		return true
	}
	if ignored, decided := r.match(filepath.ToSlash(abs), isFolder); decided {
		return ignored
	}
	return isFolder && !r.inGit && slices.Contains(dependencyFolders, name)
}

// match finds the last line that speaks of a slash-separated path.
func (r ignoreRules) match(abs string, isFolder bool) (ignored, decided bool) {
	name := path.Base(abs)
	for i := range slices.Backward(r.lines) {
		line, subject := &r.lines[i], name
		if line.folderOnly && !isFolder || !strings.HasSuffix(name, line.ending) {
			continue
		}
		if line.anchored {
			subject = strings.TrimPrefix(abs, line.base)
		}
		if doublestar.MatchUnvalidated(line.glob, subject) {
			return !line.negated, true
		}
	}
	return false, false
}
