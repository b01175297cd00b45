package files

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/tool"
	"drover/backend/workspace"
)

// largeTree makes a repository of 50,000 files in 2,500 folders: Go's own source, cut into pieces of up to 6 KB.
func largeTree(b *testing.B) string {
	const count, perFolder, size = 50_000, 20, 6 << 10
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(b, err)
	var pieces [][]byte
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(goRoot)), "src"))
	require.NoError(b, fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") && !strings.Contains(name, "testdata") {
			var text []byte
			text, err = fs.ReadFile(source, name)
			for ; len(text) > 0; text = text[min(size, len(text)):] {
				pieces = append(pieces, text[:min(size, len(text))])
			}
		}
		return err
	}))
	root := b.TempDir()
	require.NoError(b, os.Mkdir(filepath.Join(root, ".git"), 0o755))
	require.NoError(b, os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*.log\n*.o\n/dist/\nnode_modules/\n.DS_Store\n**/tmp/*.bak\n"), 0o644))
	for i := range count {
		folder := filepath.Join(root, fmt.Sprintf("area%d/package%d", i/perFolder%50, i/perFolder))
		if i%perFolder == 0 {
			require.NoError(b, os.MkdirAll(folder, 0o755))
		}
		name := fmt.Sprintf("file%d%s", i, []string{".go", ".go", "_test.go", ".md"}[i%4])
		require.NoError(b, os.WriteFile(filepath.Join(folder, name), pieces[i%len(pieces)], 0o644))
	}
	return root
}

// BenchmarkLargeTree also times ripgrep on the same work, if it is on the PATH, and reports the ratio.
func BenchmarkLargeTree(b *testing.B) {
	root := largeTree(b)
	ws, err := workspace.Open(root)
	require.NoError(b, err)
	_, noRipgrep := exec.LookPath("rg")
	for _, c := range []struct {
		name    string
		tool    tool.Tool
		pattern string
	}{
		{"glob/extension", Glob(), "*.md"},
		{"glob/name", Glob(), "*file123*"},
		{"grep/name", Grep(), "ErrUnexpectedEOF"},
		{"grep/any-case", Grep(), "deadline"},
		{"grep/common", Grep(), "return"},
		{"grep/absent", Grep(), "no such text"},
		{"grep/regex", Grep(), `func \w+Handler\(`},
		{"grep/alternatives", Grep(), "TODO|FIXME"},
		{"grep/no-literal", Grep(), `[A-Z]{12}[0-9]`},
	} {
		b.Run(c.name, func(b *testing.B) {
			args, err := json.Marshal(map[string]string{"pattern": c.pattern})
			require.NoError(b, err)
			flags := []string{"--no-config", "--smart-case", "--line-number", c.pattern, "."}
			if strings.HasPrefix(c.name, "glob") {
				flags = []string{"--no-config", "--files", "--glob", c.pattern, "."}
			}
			var ripgrep time.Duration
			for b.Loop() {
				plan, err := c.tool.Plan(b.Context(), tool.Env{Workspace: ws}, args)
				require.NoError(b, err)
				_, err = plan.Run(b.Context(), nil)
				require.NoError(b, err)
				if noRipgrep == nil {
					b.StopTimer()
					rg, started := exec.Command("rg", flags...), time.Now()
					rg.Dir = root
					_, _ = rg.Output() // it exits with 1 if nothing matches
					ripgrep += time.Since(started)
					b.StartTimer()
				}
			}
			if ripgrep > 0 {
				b.ReportMetric(float64(b.Elapsed())/float64(ripgrep), "x-ripgrep")
			}
		})
	}
}
