package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"drover/backend/shellenv"
	"drover/backend/workspace"
)

var globCharacters = regexp.MustCompile(`[\\*?\[ ]`)

func ignoreLines(repository workspace.Repository, paths []string) (lines []string) {
	for _, path := range paths {
		lines = append(lines, globCharacters.ReplaceAllString(strings.TrimPrefix(path, repository.Root), `\$0`))
	}
	return lines
}

// harmlessGitSettings are those of the user's that decide what git shows and whose name a commit has.
const harmlessGitSettings = `^(user\.(name|email)|core\.(autocrlf|eol|excludesfile)|init\.defaultbranch|filter\.lfs\..*|safe\.directory)$`

func usersGitSettings(ctx context.Context, dir string, environ []string) string {
	git, _ := systemProgram("git")
	query := exec.CommandContext(ctx, git, "config", "--global", "--includes", "-z", "--get-regexp", harmlessGitSettings)
	query.Dir, query.Env = dir, shellenv.Set(environ, "LD_LIBRARY_PATH", "")
	listing, _ := query.Output() // It fails if there are no such settings, or no git.
	return string(listing)
}

// configureGit hands git those settings, in place of the user's own file, which may hold tokens.
func (l *layout) configureGit(listing string, environ, ignored []string) error {
	usersIgnored := filepath.Join(cmp.Or(shellenv.Get(environ, "XDG_CONFIG_HOME"), filepath.Join(l.userHome, ".config")), "git", "ignore")
	configFile, ignoreFile := filepath.Join(l.scratch, "gitconfig"), filepath.Join(l.scratch, "gitignore")
	var config strings.Builder
	for setting := range strings.SplitSeq(listing+"core.excludesfile\n"+ignoreFile, "\x00") {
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
