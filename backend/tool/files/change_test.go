//go:build unix

package files

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/policy"
	"drover/backend/tool/tooltest"
)

func TestEdit(t *testing.T) {
	for name, c := range map[string]struct {
		before, old, new string
		line             int
		after            string
	}{
		"keeps CRLF and the BOM":   {"\uFEFFa\r\nb\r\n", "a\nb", "a\nx\nb", 0, "\uFEFFa\r\nx\r\nb\r\n"},
		"keeps mixed endings":      {"a\r\nb\nc\r\nd\n", "d", "x", 0, "a\r\nb\nc\r\nx\n"},
		"keeps no final newline":   {"a\nb", "b\n", "c\n", 0, "a\nc"},
		"keeps a legacy encoding":  {"caf\xe9\nb\n", "b", "c", 0, "caf\xe9\nc\n"},
		"keeps UTF-16":             {"\xff\xfea\x00b\x00", "b", "é", 0, "\xff\xfea\x00\xe9\x00"},
		"picks by line":            {"x\nx\nx\n", "x", "y", 2, "x\ny\nx\n"},
		"forgives a wrong line":    {"a\nb\n", "b", "c", 9, "a\nc\n"},
		"prefers the line given":   {"  x\n\tx\n", "  x", "  y", 2, "  x\n\ty\n"},
		"spaces for tabs":          {"\tif a {\n\t\tb() \n\t}\n", "if a {\n    b()\n}", "if a {\n    b()\n    if c {\n        d()\n    }\n}", 0, "\tif a {\n\t\tb() \n\t\tif c {\n\t\t\td()\n\t\t}\n\t}\n"},
		"too little indentation":   {"    if a:\n        b\n", "if a:\n    b", "if a:\n    c\nd", 0, "    if a:\n        c\n    d\n"},
		"no indentation at all":    {"def f():\n    return 1\n", "def f():\nreturn 1", "def f():\nreturn 2", 0, "def f():\n    return 2\n"},
		"flat old, indented new":   {"def f():\n    return 1\n", "def f():\nreturn 1", "def f():\n    return 2", 0, "def f():\n    return 2\n"},
		"wrong old, right new":     {"\tif a {\n\t\tb()\n\t}\n", "if a {\n  b()\n}", "\tif a {\n\t\tc()\n\t}", 0, "\tif a {\n\t\tc()\n\t}\n"},
		"deletes loose lines":      {"a\n\tb\nc\n", "  b\n", "", 0, "a\nc\n"},
		"numbers from cat -n":      {"a\n\tb\n", "     1\ta\n     2\t\tb", "     1\ta\n     2\t\tc", 0, "a\n\tc\n"},
		"numbers from grep":        {"a\n  b = 1\n", "f:2:   b = 1", "  b = 2", 0, "a\n  b = 2\n"},
		"numbers that are content": {"1: a\n2: b\n", "2: b", "2: c", 0, "1: a\n2: c\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := tooltest.New(t, tree{"f": c.before})
			b.Call(Edit(), args{"path": "f", "old_string": c.old, "new_string": c.new, "line": c.line})
			assert.Equal(t, c.after, b.Content("f"))
		})
	}
}

func TestAnEditLeavesEveryOtherByteAlone(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	b := tooltest.New(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		endings := rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "\r\n", " \n", "\xe9\r\n", "\n\r\n"}), 1, 8).Draw(t, "endings")
		var lines strings.Builder
		for i, ending := range endings {
			fmt.Fprintf(&lines, "<%d>%s", i, ending)
		}
		before := lines.String()
		old := fmt.Sprintf("<%d>", rapid.IntRange(0, len(endings)-1).Draw(t, "line"))
		b.Write(tree{"f": before})
		clear(b.Env.Seen)
		b.Call(Edit(), args{"path": "f", "old": old, "new": "new"})
		require.Equal(t, strings.Replace(before, old, "new", 1), b.Content("f"))
	})
}

func TestAnEditShowsItsDiffFirstAndKeepsTheMode(t *testing.T) {
	b := tooltest.New(t, tree{"run.sh": "echo a\n"})
	require.NoError(t, os.Chmod(b.Path("run.sh"), 0o775))
	require.NoError(t, os.Symlink("run.sh", b.Path("link")))
	plan := b.Plan(Edit(), args{"path": "link", "old": "a", "new": "b"})
	assert.Contains(t, plan.Diff, "-echo a\n+echo b\n")
	assert.Equal(t, "echo a\n", b.Content("run.sh"))

	assert.Equal(t, "+1 −1", b.Run(plan).Summary)
	assert.Equal(t, "echo b\n", b.Content("run.sh"))
	info, err := os.Stat(b.Path("run.sh"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o775, info.Mode())
}

func TestAnEditThatDoesNotFitSaysWhatToDo(t *testing.T) {
	const content = "import os\n\nretries = 3\nx\nx\n"
	b := tooltest.New(t, tree{"f": content, "../outside": "a"})
	for want, call := range map[string]args{
		"3: retries = 3":        {"path": "f", "old": "retry = 3", "new": "y"},
		"at lines 4, 5":         {"path": "f", "old": "x", "new": "y", "line": 1},
		"Nothing changed":       {"path": "f", "old": "x", "new": "x"},
		"old is empty":          {"path": "f", "old": "", "new": "x"},
		`"new" is missing`:      {"path": "f", "old": "import os"},
		"outside the workspace": {"path": "../outside", "old": "a", "new": "b"},
	} {
		assert.Contains(t, b.Refusal(Edit(), call), want)
	}
	assert.Equal(t, content, b.Content("f"))
}

func TestAChangeIsRefusedIfTheFileChangedSinceItWasReadOrApproved(t *testing.T) {
	b := tooltest.New(t, tree{"f": "a\n"})
	b.Call(Read(), args{"path": "./f"})
	approved := b.Plan(Edit(), args{"path": "f", "old": "a", "new": "b"})
	creation := b.Plan(Write(), args{"path": "g", "content": "mine"})
	b.Write(tree{"f": "a\nuser's\n", "g": "user's"})

	_, err := approved.Run(t.Context(), nil)
	require.ErrorContains(t, err, "has changed since it was read")
	_, err = creation.Run(t.Context(), nil)
	require.ErrorContains(t, err, "has changed")
	assert.Contains(t, b.Refusal(Edit(), args{"path": "f", "old": "a", "new": "b"}), "Read it again")
	assert.Contains(t, b.Refusal(Write(), args{"path": "f", "content": "b"}), "Read it again")
	assert.Equal(t, "a\nuser's\n", b.Content("f"))
}

func TestWriteCreatesFreelyAndOverwritesOnlyWhatWasSeen(t *testing.T) {
	b := tooltest.New(t, tree{"f": "\uFEFFa\r\n"})
	assert.Equal(t, "+2 −0", b.Call(Write(), args{"path": "new/dir/g", "content": "1\n2\n"}).Summary)
	assert.Equal(t, "1\n2\n", b.Content("new/dir/g"))

	assert.Contains(t, b.Refusal(Write(), args{"path": "f", "content": "b\n"}), "you have not read it")
	b.Call(Read(), args{"path": "f"})
	assert.Contains(t, b.Refusal(Write(), args{"path": "f", "content": "b\n", "append": true}), `no parameter "append"`)
	b.Call(Write(), args{"path": "f", "content": "b\n"})
	assert.Equal(t, "\uFEFFb\r\n", b.Content("f"))
}

func TestWriteStaysInsideAndAsksForProtectedPaths(t *testing.T) {
	b := tooltest.New(t, nil)
	require.NoError(t, os.Symlink("../escaped", b.Path("link")))
	assert.Contains(t, b.Refusal(Write(), args{"path": "link", "content": "x"}), "outside the workspace")
	assert.Equal(t, []policy.Kind{policy.ProtectedChange}, tooltest.Kinds(b.Plan(Write(), args{"path": ".Drover/agents/a.md", "content": "x"})))
}

func TestWriteRefusesAFileThatTheRunHasSeenOnlyPartOf(t *testing.T) {
	const content = "a\nb\nc\nd\n"
	var (
		read = func(offset, limit int) func(*tooltest.Bench) {
			return func(b *tooltest.Bench) { b.Call(Read(), args{"path": "f", "offset": offset, "limit": limit}) }
		}
		whole    = read(1, 0)
		grep     = func(b *tooltest.Bench) { b.Call(Grep(), args{"pattern": "c"}) }
		edit     = func(b *tooltest.Bench) { b.Call(Edit(), args{"path": "f", "old": "b", "new": "x"}) }
		write    = func(b *tooltest.Bench) { b.Call(Write(), args{"path": "f", "content": "b\nc\n"}) }
		usersOwn = func(b *tooltest.Bench) { b.Write(tree{"f": content + "e\n"}) }
		longLine = func(b *tooltest.Bench) { b.Write(tree{"f": strings.Repeat("x", 2*b.Env.OutputLimit)}) }
		longFile = func(b *tooltest.Bench) { b.Write(tree{"f": strings.Repeat("x\n", b.Env.OutputLimit)}) }
	)
	type steps = []func(*tooltest.Bench)
	for name, c := range map[string]struct {
		steps   steps
		allowed bool
	}{
		"the end":                         {steps{read(3, 0)}, false},
		"the start":                       {steps{read(1, 3)}, false},
		"pages with a gap":                {steps{read(1, 1), read(3, 0)}, false},
		"the first page of a long file":   {steps{longFile, whole}, false},
		"a line that was cut short":       {steps{longLine, whole}, false},
		"a match":                         {steps{grep}, false},
		"an edit alone":                   {steps{edit}, false},
		"a page and an edit":              {steps{read(1, 2), edit}, false},
		"all of an older version":         {steps{whole, usersOwn, grep}, false},
		"pages of two versions":           {steps{read(1, 2), usersOwn, read(3, 0)}, false},
		"every page":                      {steps{read(1, 2), grep, read(3, 0)}, true},
		"all of it, then parts":           {steps{whole, read(3, 1), grep}, true},
		"all of it, then its own changes": {steps{whole, write, edit, grep}, true},
	} {
		t.Run(name, func(t *testing.T) {
			b := tooltest.New(t, tree{"f": content})
			for _, step := range c.steps {
				step(b)
			}
			overwrite := args{"path": "f", "content": "only\n"}
			if c.allowed {
				b.Call(Write(), overwrite)
			} else {
				assert.Regexp(t, "seen only part of f.*with edit", b.Refusal(Write(), overwrite))
			}
			assert.Equal(t, c.allowed, b.Content("f") == "only\n")
		})
	}
}
