package shell

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
	"drover/backend/worktree"
)

// newProject is a repository in auto, for a test that runs beside the others.
func newProject(t *testing.T, files tooltest.Files) bench {
	t.Parallel()
	b := newBench(t, policy.Auto, files)
	b.Commit()
	return b
}

// registry serves files, in which ADDRESS stands for its own.
func registry(t *testing.T, files tooltest.Files) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"), "the user's token stays outside the sandbox")
		content, found := files[r.URL.Path]
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, strings.ReplaceAll(content, "ADDRESS", "http://"+r.Host))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func tarball(t *testing.T, files tooltest.Files) string {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for name, content := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}))
		fmt.Fprint(archive, content)
	}
	require.NoError(t, errors.Join(archive.Close(), compressed.Close()))
	return packed.String()
}

func zipped(t *testing.T, files tooltest.Files) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		file, err := archive.Create(name)
		require.NoError(t, err)
		fmt.Fprint(file, content)
	}
	require.NoError(t, archive.Close())
	return packed.String()
}

// afterOneClick runs a command that must ask once, for the network.
func (b bench) afterOneClick(command string) {
	b.t.Helper()
	offline := b.unasked(command)
	require.NotNil(b.t, offline.Rerun, offline.Text)
	assert.Equal(b.t, []policy.Kind{policy.NetworkCommand, policy.WritingCommand}, tooltest.Kinds(*offline.Rerun))
	online := b.Run(*offline.Rerun)
	require.False(b.t, online.Failed, online.Text)
}

func TestAnNpmProjectInstallsAfterOneClickAndThenBuildsOffline(t *testing.T) {
	b := newProject(t, tooltest.Files{
		"package.json": `{"name":"app","dependencies":{"greeting":"1"},"scripts":{"test":"node main.js > out.txt"}}`,
		"main.js":      `console.log(require("greeting"))`,
		".gitignore":   "node_modules\n.npmrc\n",
	})
	address := registry(t, tooltest.Files{
		"/greeting":     `{"name":"greeting","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":"greeting","version":"1.0.0","dist":{"tarball":"ADDRESS/greeting.tgz"}}}}`,
		"/greeting.tgz": tarball(t, tooltest.Files{"package/package.json": `{"name":"greeting","version":"1.0.0"}`, "package/index.js": `module.exports = "hello"`}),
	})
	b.Write(tooltest.Files{".npmrc": "\uFEFFregistry = " + address + "\r\n\r\n" + strings.TrimPrefix(address, "http:") + "/:_authToken=hush\r\n"})
	b.Env.Environ = append(b.Env.Environ, "npm_config_registry=", "NPM_CONFIG_REGISTRY=")

	b.afterOneClick("npm install 2>&1 | tail -n 30")
	b.succeeds("rm -rf node_modules && npm ci --offline && npm test")
	assert.Equal(t, "hello\n", b.Content("out.txt"))
}

func TestAGoProjectDownloadsAfterOneClickAndThenBuildsOffline(t *testing.T) {
	b := newProject(t, tooltest.Files{
		"go.mod": "module app\n\ngo 1.24\n\nrequire greeting.test/greeting v1.0.0\n",
		"app.go": "package app\n\nimport \"greeting.test/greeting\"\n\nconst Text = greeting.Text\n",
	})
	const module = "module greeting.test/greeting\n"
	b.Env.Environ = append(b.Env.Environ, "GOSUMDB=off", "GOPROXY="+registry(t, tooltest.Files{
		"/greeting.test/greeting/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
		"/greeting.test/greeting/@v/v1.0.0.mod":  module,
		"/greeting.test/greeting/@v/v1.0.0.zip": zipped(t, tooltest.Files{
			"greeting.test/greeting@v1.0.0/go.mod": module, "greeting.test/greeting@v1.0.0/text.go": "package greeting\n\nconst Text = \"hello\"\n",
		}),
	}))

	b.afterOneClick("go mod tidy")
	b.succeeds("go build ./... && go vet ./...")
	assert.Contains(t, b.Content("go.sum"), "greeting.test/greeting v1.0.0")
}

func TestAPythonProjectInstallsAfterOneClickAndThenTestsOffline(t *testing.T) {
	b := newProject(t, tooltest.Files{
		"test_app.py": "import unittest, greeting\n\nclass Test(unittest.TestCase):\n    def test(self):\n        self.assertEqual(greeting.TEXT, 'hello')\n",
	})
	const wheel = "/greeting-1.0-py3-none-any.whl"
	b.Env.Environ = append(b.Env.Environ, "PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_FIND_LINKS=", "PIP_EXTRA_INDEX_URL=", "PIP_INDEX_URL="+registry(t, tooltest.Files{
		"/greeting/": `<!DOCTYPE html><a href="` + wheel + `">greeting</a>`,
		wheel: zipped(t, tooltest.Files{
			"greeting.py": "TEXT = 'hello'", "greeting-1.0.dist-info/RECORD": "",
			"greeting-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
			"greeting-1.0.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		}),
	}))

	b.succeeds("python3 -m venv .venv")
	b.afterOneClick(".venv/bin/pip install greeting")
	assert.Contains(t, b.succeeds("source .venv/bin/activate && python -m unittest"), "Ran 1 test")
}

func TestACargoProjectBuildsAndTests(t *testing.T) {
	b := newProject(t, tooltest.Files{
		"Cargo.toml":          "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[dependencies]\ngreeting = { path = \"greeting\" }\n",
		"src/lib.rs":          `#[test] fn greets() { assert_eq!(greeting::TEXT, "hello") }`,
		"greeting/Cargo.toml": "[package]\nname = \"greeting\"\nversion = \"1.0.0\"\nedition = \"2021\"\n",
		"greeting/src/lib.rs": `pub const TEXT: &str = "hello";`,
	})
	assert.Contains(t, b.succeeds("cargo test --lib"), "1 passed")
}

func TestAWorktreeHasGitAndTheProjectsDependenciesButNotItsSources(t *testing.T) {
	b := newProject(t, tooltest.Files{
		".gitignore": "node_modules/\n", "main.js": `console.log(require("greeting"))`, "node_modules/greeting/index.js": `module.exports = "hello"`,
	})
	home, project := t.TempDir(), b.Env.Workspace.Root()
	b.bash = Bash(home, sandbox.Status())
	b.succeeds(`touch "$XDG_CACHE_HOME/warm"`)
	tree, err := worktree.Ensure(t.Context(), home, "chat", "run", b.Env.Workspace)
	require.NoError(t, err)
	b.Env.Workspace, err = workspace.Open(tree.Counterpart(project))
	require.NoError(t, err)

	assert.Equal(t, "hello\n?? new.txt", b.succeeds(`node main.js && test -e "$XDG_CACHE_HOME/warm" && touch new.txt && git status --short`))
	assert.True(t, b.unasked("cat "+project+"/main.js").Failed)
	assert.True(t, b.unasked("touch node_modules/greeting/new.js").Failed)
	assert.NoFileExists(t, filepath.Join(project, "node_modules/greeting/new.js"))
}

func TestTheUsersMirrorsAreUsedWithoutTheirCredentials(t *testing.T) {
	b := newBench(t, policy.Auto, nil)
	b.withHome(tooltest.Files{
		".npmrc":               "@team:registry=https://me:hush@npm.example.com\n//npm.example.com/:_authToken=hush\n",
		".config/pip/pip.conf": "[global]\nindex-url = https://me:hush@pip.example.com\n",
		".cargo/config.toml":   "[source.crates-io]\nreplace-with = \"ours\"\n[registries.ours]\nindex = \"sparse+https://crates.example.com/\"\ntoken = \"hush\"\n",
	})
	b.Env.Environ = append(b.Env.Environ, "PIP_INDEX_URL=", "CARGO_HOME=")
	seen := b.succeeds("env | grep example.com; cat /.cargo/config.toml")
	for _, setting := range []string{
		"npm_config_@team:registry=https://npm.example.com", "PIP_INDEX_URL=https://pip.example.com",
		`source.crates-io.replace-with = "ours"`, `registries.ours.index = "sparse+https://crates.example.com/"`,
	} {
		assert.Contains(t, seen, setting)
	}
	assert.NotContains(t, seen, "hush")
}
