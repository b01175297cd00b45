//go:build unix

package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/shellenv"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
)

type args = tooltest.Args

var shop = tooltest.Files{
	"go.mod": "module shop\n\ngo 1.22\n",
	"cart/cart.go": "\uFEFFpackage cart\r\n\r\n// Cart has a Total.\r\ntype Cart struct{ Prices []int }\r\n\r\n" +
		"func (c Cart) Total() (sum int) {\r\n\tfor _, price := range c.Prices {\r\n\t\tsum += price\r\n\t}\r\n\treturn sum\r\n}\r\n",
	"bill/bill.go": "package bill\n\ntype Bill struct{}\n\nfunc (Bill) Total() int { return 0 }\n",
	"main.go": "package main\n\nimport (\n\t\"math/bits\"\n\n\t\"shop/cart\"\n)\n\nfunc main() {\n" +
		"\tprintln(\"🛒🛒 Total\", cart.Cart{}.Total())\n\tprintln(bits.Len(3))\n}\n",
}

func withGopls(t *testing.T) (*tooltest.Bench, tool.Tool) {
	if _, err := exec.LookPath("gopls"); err != nil || !sandbox.Status().Works {
		t.Skip("needs gopls and a sandbox, which make test installs")
	}
	b, home := tooltest.New(t, shop), t.TempDir()
	t.Cleanup(StopServers)
	return b, Tool(home)
}

func running() (servers []*server) {
	for _, stored := range slots.Range {
		place := stored.(*slot)
		if <-place.free; place.server != nil {
			servers = append(servers, place.server)
		}
		place.free <- struct{}{}
	}
	return servers
}

func TestGopls(t *testing.T) {
	b, lsp := withGopls(t)
	const total = "cart/cart.go:6: func (c Cart) Total() (sum int) {"
	text := func(given args) string { return b.Call(lsp, given).Text }

	t.Run("finds a definition by name, by line or by column", func(t *testing.T) {
		const body = total + "\n\tfor _, price := range c.Prices {\n\t\tsum += price\n\t}\n\treturn sum\n}"
		assert.Equal(t, body, text(args{"action": "definition", "symbol": "Cart.Total"}))
		assert.Equal(t, body, text(args{"action": "goToDefinition", "symbol": "Total()", "path": "main.go", "line": 9}))
		assert.Equal(t, body, text(args{"action": "definition", "path": "main.go", "line": 10, "column": 34}))
		assert.Equal(t, "2 definitions", b.Call(lsp, args{"action": "definition", "symbol": "Total"}).Summary)
	})
	t.Run("shows only the place of what lies outside the workspace", func(t *testing.T) {
		assert.Regexp(t, `^/\S+/math/bits/bits\.go:\d+$`, text(args{"action": "definition", "symbol": "bits.Len"}))
	})
	t.Run("tells the uses of two symbols with one name apart", func(t *testing.T) {
		assert.Equal(t, "Defined at bill/bill.go:5: func (Bill) Total() int { return 0 }\nIt is used nowhere.\n"+
			"Defined at "+total+"\nUsed on 1 line:\nmain.go:10: println(\"🛒🛒 Total\", cart.Cart{}.Total())",
			text(args{"action": "references", "symbol": "Total"}))
	})
	t.Run("lists symbols", func(t *testing.T) {
		assert.Equal(t, "struct Cart, line 4\n  field Prices, line 4\nmethod (Cart).Total, line 6", text(args{"action": "symbols", "path": "cart/cart.go"}))
		assert.Regexp(t, `^cart/cart\.go:4: field \S*Prices$`, text(args{"action": "symbols", "symbol": "prices"}))
	})
	t.Run("says when it knows no such symbol", func(t *testing.T) {
		assert.Contains(t, b.Refusal(lsp, args{"action": "references", "symbol": "Discount"}), "knows no Discount")
	})
	t.Run("stays warm and sees changes to other files", func(t *testing.T) {
		first := running()
		assert.Equal(t, "0 problems", b.Call(lsp, args{"action": "diagnostics", "path": "main.go"}).Summary)
		require.NoError(t, os.Remove(b.Path("cart/cart.go")))
		b.Write(tooltest.Files{"cart/new.go": "package cart\n\ntype Cart struct{}\n"})
		assert.Regexp(t, `^main\.go:10: error: .*Total undefined`, text(args{"action": "diagnostics", "path": "main.go"}))
		assert.Equal(t, first, running())
	})
	t.Run("reads diagnostics that are published", func(t *testing.T) {
		running()[0].pulls = false
		assert.Regexp(t, `^main\.go:10: error: .*Total undefined`, text(args{"action": "diagnostics", "path": "main.go"}))
	})
	t.Run("starts again after a crash, and stops when idle", func(t *testing.T) {
		crashed := running()[0]
		crashed.stop()
		<-crashed.conn.DisconnectNotify()
		defer func(limit time.Duration) { idleLimit = limit }(idleLimit)
		idleLimit = time.Millisecond
		assert.Equal(t, "2 symbols", b.Call(lsp, args{"action": "symbols", "path": "bill/bill.go"}).Summary)
		assert.Eventually(t, func() bool { return len(running()) == 0 }, time.Minute, time.Millisecond)
	})
}

// installing puts a shell script on the PATH under a server's name.
func installing(t *testing.T, b *tooltest.Bench, name, script string) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o755))
	b.Env.Environ = shellenv.Set(b.Env.Environ, "PATH", folder+":/usr/bin:/bin")
}

func TestItIsOfferedOnlyForAProjectWhoseLanguageHasAServer(t *testing.T) {
	b := tooltest.New(t, tooltest.Files{"notes.md": "x"})
	installing(t, b, "pyright-langserver", "")
	offered := Tool(t.TempDir()).(tool.Conditional)
	assert.False(t, offered.Usable(b.Env))
	b.Write(tooltest.Files{"src/main.py": "pass"})
	assert.True(t, offered.Usable(b.Env))
}

func TestAServerIsConfinedAndItsLastWordsAreShown(t *testing.T) {
	if !sandbox.Status().Works {
		t.Skip("needs a sandbox")
	}
	b := tooltest.New(t, tooltest.Files{"main.py": "pass", ".env": "hush"})
	installing(t, b, "pyright-langserver", "touch made; echo error: no toolchain $(cat .env) >&2; echo stack >&2; exit 1")

	refusal := b.Refusal(Tool(t.TempDir()), args{"action": "symbols", "path": "main.py"})

	assert.Regexp(t, `(?s)^pyright-langserver stopped working .*no toolchain`, refusal)
	assert.NotContains(t, refusal, "hush")
	assert.NoFileExists(t, b.Path("made"))
}

func TestABadCallIsExplainedWithoutStartingAServer(t *testing.T) {
	b, lsp := tooltest.New(t, tooltest.Files{"main.py": "pass", "notes.md": "x", ".ssh/a.py": "x", "../out.py": "x"}), Tool(t.TempDir())
	installing(t, b, "pyright-langserver", "exit 1")
	for want, given := range map[string]args{
		"There is no action":       {"action": "rename"},
		"Did you mean main.py?":    {"action": "symbols", "path": "src/main.py"},
		"knows no language server": {"action": "symbols", "path": "notes.md"},
		".ssh/a.py is a secret":    {"action": "symbols", "path": ".ssh/a.py"},
		"out.py is a secret":       {"action": "symbols", "path": "../out.py"},
		"Give the symbol's name":   {"action": "definition"},
		"is not a name":            {"action": "definition", "symbol": "?"},
		"has no line 9":            {"action": "definition", "path": "main.py", "line": 9, "column": 1},
		"the file to check":        {"action": "diagnostics"},
	} {
		assert.Contains(t, b.Refusal(lsp, given), want)
	}
	assert.Equal(t, []policy.Kind{policy.Read}, tooltest.Kinds(b.Plan(lsp, args{"action": "symbols", "path": "main.py"})))
}
