package memory

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
)

type desk struct {
	shelf
	*tooltest.Bench
	tools []tool.Tool
}

func newDesk(t *testing.T, files tooltest.Files) desk {
	d := desk{shelf: newShelf(t), Bench: tooltest.New(t, files)}
	d.Env.Project, d.tools = "/shop", d.Tools(d.Path("state"))
	return d
}

func (d desk) tool(name string) tool.Tool {
	return d.tools[slices.IndexFunc(d.tools, func(t tool.Tool) bool { return t.Spec().Name == name })]
}

func (d desk) offered() (names []string) {
	for _, t := range d.tools {
		if t.(tool.Conditional).Usable(d.Env) {
			names = append(names, t.Spec().Name)
		}
	}
	return names
}

func (d desk) ingest(source string) tool.Plan {
	return d.Plan(d.tool("knowledge_ingest"), tooltest.Args{"source": source})
}

func (d desk) recalled(query string) string {
	return d.Call(d.tool("memory_recall"), tooltest.Args{"query": query}).Text
}

func TestAToolIsOfferedOnlyWhereItCanBeUsed(t *testing.T) {
	d := newDesk(t, tooltest.Files{"a.md": "text"})
	assert.Equal(t, []string{"memory_ingest", "knowledge_ingest"}, d.offered())
	d.Call(d.tool("memory_ingest"), tooltest.Args{"content": "We use tabs.", "domain": "general"})
	assert.Len(t, d.offered(), 4)
	assert.Regexp(t, `^This project has 1 memory\.\n- Fact \(saved .*\): We use tabs\.$`, d.Call(d.tool("memory_list"), nil).Text)

	d.Env.Incognito = true
	assert.Equal(t, []string{"memory_recall", "memory_list"}, d.offered())
	assert.Contains(t, d.Refusal(d.tool("memory_ingest"), tooltest.Args{"content": "x"}), "incognito")
	assert.Contains(t, d.Refusal(d.tool("knowledge_ingest"), tooltest.Args{"source": "a.md"}), "incognito")
	d.Env.Incognito, d.Env.Mode = false, policy.ReadOnly
	assert.Equal(t, policy.Deny, d.Verdict(d.ingest("a.md")))
}

func TestAFolderIsIndexedWithoutItsSecretIgnoredAndBinaryFiles(t *testing.T) {
	d := newDesk(t, tooltest.Files{
		"docs/guide.md": "\uFEFF" + strings.Repeat("Nothing of note.\r\n", 200) + "# Backups\r\nHeron backs up nightly.\r\n",
		".env":          "heron=hush", "out/log.txt": "heron hush", ".gitignore": "out\n", "logo.png": "heron\x00hush",
		"state/settings.yaml": "heron: hush", "../beside.md": "heron hush",
	})
	require.NoError(t, os.Symlink("../beside.md", d.Path("outside.md")))
	require.NoError(t, os.Symlink(".env", d.Path("inside.md")))
	plan := d.ingest(".")
	assert.Equal(t, "Index .", plan.Job)
	assert.Equal(t, policy.Allow, d.Verdict(plan))
	assert.Equal(t, "2 files", d.Run(plan).Summary)

	recalled := d.recalled("heron")
	assert.Regexp(t, `(?s)^File docs/guide.md \(saved .*# Backups\nHeron backs up nightly\.$`, recalled)
	assert.Less(t, len(recalled), passageBytes+100)

	d.Write(tooltest.Files{"docs/guide.md": "Heron backs up weekly."})
	d.Run(d.ingest("docs/guide.md"))
	assert.NotContains(t, d.recalled("heron"), "nightly")
}

func TestIndexingNeedsTheRightsThatReadingWould(t *testing.T) {
	d := newDesk(t, tooltest.Files{".env": "a=b", "../beside.md": "text", "state/settings.yaml": "a: b", "logo.png": "\x00", "docs/guide.md": "x"})
	for _, source := range []string{".env", "../beside.md", "state/settings.yaml"} {
		assert.Contains(t, tooltest.Kinds(d.ingest(source)), policy.PrivateRead, source)
	}
	for source, why := range map[string]string{"logo.png": "binary", "guide.md": "Did you mean docs/guide.md?", " ": "empty"} {
		assert.Contains(t, d.Refusal(d.tool("knowledge_ingest"), tooltest.Args{"source": source}), why)
	}
}

func TestAPageIsIndexedAsItsReadableText(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><title>Runbook</title><script>track()</script><p>Restart heron first.</p></html>")
	}))
	defer server.Close()
	d := newDesk(t, nil)
	plan := d.ingest(server.URL)
	assert.Contains(t, tooltest.Kinds(plan), policy.PrivateFetch)
	d.Run(plan)
	assert.Regexp(t, `(?s)^Page "Runbook" \(`+server.URL+`.*Restart heron first\.$`, d.recalled("restarting"))
	assert.Contains(t, d.recalled("track"), "Nothing")
}
