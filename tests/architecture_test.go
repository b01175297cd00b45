package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type sourcePackage struct {
	imports    []string
	documented bool
}

// sourcePackages reads every file but the tests, whatever its build tags, so that the rules hold on every system.
func sourcePackages(t *testing.T) map[string]sourcePackage {
	t.Helper()
	packages := map[string]sourcePackage{}
	require.NoError(t, filepath.WalkDir("..", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()) && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments)
		require.NoError(t, err)
		importPath := path.Join("drover/tests", filepath.ToSlash(filepath.Dir(name)))
		found := packages[importPath]
		found.documented = found.documented || file.Doc.Text() != ""
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			require.NoError(t, err)
			found.imports = append(found.imports, imported)
		}
		packages[importPath] = found
		return nil
	}))
	return packages
}

func within(importPath, tree string) bool { return strings.HasPrefix(importPath+"/", tree+"/") }

func TestOnlyItsOwnerImports(t *testing.T) {
	packages := sourcePackages(t)
	for library, owners := range map[string][]string{
		"go.etcd.io/bbolt":       {"drover/backend/store"},
		"github.com/wailsapp":    {"drover/app/desktop"},
		"github.com/spf13/cobra": {"drover/app/cli"},
	} {
		var importers []string
		for name, found := range packages {
			if slices.ContainsFunc(found.imports, func(imported string) bool { return within(imported, library) }) {
				importers = append(importers, name)
			}
		}
		assert.ElementsMatch(t, owners, importers, "the importers of %s", library)
	}
}

func TestTheBackendKnowsNoWayIn(t *testing.T) {
	packages := sourcePackages(t)
	require.Contains(t, packages, "drover/backend/engine")
	for name, found := range packages {
		for _, imported := range found.imports {
			assert.False(t, within(name, "drover/backend") && within(imported, "drover/app"), "%s imports %s", name, imported)
		}
	}
}

func TestTheEngineKnowsNeitherOllamaNorAnyParticularTool(t *testing.T) {
	packages := sourcePackages(t)
	reached := []string{"drover/backend/engine"}
	for i := 0; i < len(reached); i++ {
		for _, imported := range packages[reached[i]].imports {
			particular := within(imported, "github.com/ollama") || within(imported, "drover/backend/llm/ollama") ||
				strings.HasPrefix(imported, "drover/backend/tool/")
			assert.False(t, particular, "the engine depends on %s through %s", imported, reached[i])
			if !slices.Contains(reached, imported) {
				reached = append(reached, imported)
			}
		}
	}
	assert.Contains(t, reached, "drover/backend/llm")
}

func TestEveryPackageSaysWhatItIsFor(t *testing.T) {
	for name, found := range sourcePackages(t) {
		assert.True(t, found.documented, "%s has no package comment", name)
	}
}
