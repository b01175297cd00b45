package lsp

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/shellenv"
)

// language is a family of files that one server understands.
type language struct {
	// commands start a server. The first that is installed is used.
	commands []string
	// ids maps an extension to the protocol's name for its files.
	ids map[string]string
	// manifests are the other files whose changes the server must hear of.
	manifests []string
}

var languages = []*language{
	{[]string{"gopls"}, map[string]string{".go": "go"}, []string{"go.mod", "go.work", "go.sum"}},
	{
		[]string{"typescript-language-server --stdio"},
		map[string]string{
			".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
			".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
		},
		[]string{"tsconfig.json", "jsconfig.json", "package.json"},
	},
	{
		[]string{"pyright-langserver --stdio", "basedpyright-langserver --stdio"},
		map[string]string{".py": "python", ".pyi": "python"}, []string{"pyproject.toml", "pyrightconfig.json"},
	},
}

func (l *language) id(file string) string { return l.ids[strings.ToLower(path.Ext(file))] }

func (l *language) watches(file string) bool {
	return l.id(file) != "" || slices.Contains(l.manifests, path.Base(file))
}

// installed is a language with the command of its server.
type installed struct {
	*language
	command string
}

func programOf(command string) string { return strings.Fields(command)[0] }

// installedIn looks on the PATH that the sandbox will have.
func installedIn(environ []string) (found []installed) {
	folders := filepath.SplitList(shellenv.Get(shellenv.Merged(environ), "PATH"))
	for _, l := range languages {
		if at := slices.IndexFunc(l.commands, func(command string) bool {
			return slices.ContainsFunc(folders, func(folder string) bool {
				info, err := os.Stat(filepath.Join(folder, programOf(command)))
				return err == nil && filepath.IsAbs(folder) && info.Mode().IsRegular() && info.Mode()&0o111 != 0
			})
		}); at >= 0 {
			found = append(found, installed{l, l.commands[at]})
		}
	}
	return found
}
