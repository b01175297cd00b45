//go:build unix

package files

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
)

type (
	args = tooltest.Args
	tree = tooltest.Files
)

func TestReadGivesPlainLinesHoweverTheFileWasSaved(t *testing.T) {
	saved := tree{"lf": "a\nb\n", "crlf": "a\r\nb\r\n", "bom": "\uFEFFa\nb\n", "utf16": "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00"}
	b := tooltest.New(t, saved)
	for name := range saved {
		result := b.Call(Read(), args{"file_path": name})
		assert.Equal(t, "a\nb\n", result.Text, name)
		assert.Equal(t, "2 lines", result.Summary, name)
	}
}

func TestFollowingTheNotesReadsEveryLineOnce(t *testing.T) {
	var want []string
	for i := range 900 {
		want = append(want, fmt.Sprint("line é ", i))
	}
	b := tooltest.New(t, tree{"a": strings.Join(want, "\n")})
	var got []string
	for offset := 1; offset > 0; {
		text := b.Call(Read(), args{"path": "a", "offset": offset}).Text
		require.LessOrEqual(t, len(text), b.Env.OutputLimit)
		body, note, _ := strings.Cut(text, "\n[")
		_, next, _ := strings.Cut(note, "offset ")
		got, offset = append(got, strings.Split(body, "\n")...), 0
		_, _ = fmt.Sscanf(next, "%d", &offset)
	}
	assert.Equal(t, want, got)
	assert.Equal(t, "lines 3-4 of 900", b.Call(Read(), args{"path": "a", "offset": "3", "limit": 2}).Summary)
	assert.Contains(t, b.Refusal(Read(), args{"path": "a", "offset": 901}), "has only 900 lines")
}

func TestALineLongerThanThePageIsCutAndSaysSo(t *testing.T) {
	b := tooltest.New(t, tree{"a": strings.Repeat("é", 9000) + "\nnext\n"})
	assert.Regexp(t, `^é+\n\[This line is cut short.*offset 2\.\]$`, b.Call(Read(), args{"path": "a"}).Text)
}

func TestAWrongPathGetsAHintAndNoApproval(t *testing.T) {
	b := tooltest.New(t, tree{"src/auth/jwt.py": "", "src/other.py": ""})
	for _, wrong := range []string{"/src/auth/jwt.py", "/invented/project/src/auth/jwt.py", "jwt.py", "src/auth/JWT.js", "src/auth/jvt.py"} {
		_, err := b.TryPlan(Read(), args{"path": wrong})
		assert.EqualError(t, err, wrong+" does not exist. Did you mean src/auth/jwt.py?")
	}
	assert.Contains(t, b.Refusal(Ls(), args{"path": "/src/auth"}), "Did you mean src/auth?")
	assert.NotContains(t, b.Refusal(Read(), args{"path": "billing.py"}), "Did you mean")
}

func TestWhatIsNotTextIsRefusedByName(t *testing.T) {
	b := tooltest.New(t, tree{"dir/image": "\x89PNG\x00"})
	require.NoError(t, syscall.Mkfifo(b.Path("pipe"), 0o600))
	for name, want := range map[string]string{"dir": "is a folder", "dir/image": "is a binary file", "pipe": "pipe or socket"} {
		assert.Contains(t, b.Refusal(Read(), args{"path": name}), want)
	}
}

func TestSecretsAndTheOutsideNeedApprovalByAnyTool(t *testing.T) {
	b := tooltest.New(t, tree{".env": "hush\n", "../out/a.txt": "hush\n", "../out/.env": "hush\n"})
	require.NoError(t, os.Symlink("../out", b.Path("link")))
	require.NoError(t, os.Symlink(".env", b.Path("notes")))
	b.Env.Mode = policy.Auto
	for _, plan := range []tool.Plan{
		b.Plan(Read(), args{"path": ".env"}), b.Plan(Read(), args{"path": "notes"}), b.Plan(Read(), args{"path": "link/a.txt"}),
		b.Plan(Ls(), args{"path": ".."}), b.Plan(Glob(), args{"pattern": "link/*"}),
		b.Plan(Grep(), args{"pattern": "h", "path": ".env"}), b.Plan(Grep(), args{"pattern": "h", "path": "../out/*.txt"}),
		b.Plan(Edit(), args{"path": ".env", "old": "hush", "new": "x"}), b.Plan(Edit(), args{"path": ".env", "old": "hash", "new": "x"}),
	} {
		assert.Contains(t, tooltest.Kinds(plan), policy.PrivateRead)
	}
	assert.Equal(t, "0 matches", b.Call(Grep(), args{"pattern": "hush"}).Summary)
	assert.Equal(t, "0 matches", b.Call(Grep(), args{"pattern": "hush", "path": ".e*"}).Summary)
	assert.Equal(t, "1 match", b.Call(Grep(), args{"pattern": "hush", "path": "../out"}).Summary)
	assert.Equal(t, ".env:1: hush", b.Call(Grep(), args{"pattern": "hush", "path": ".env"}).Text)
}

func TestAReadDoesNotFollowALinkThatAppearedAfterItWasAllowed(t *testing.T) {
	b := tooltest.New(t, tree{"docs/a": "plain", "../out/a": "hush"})
	plan := b.Plan(Read(), args{"path": "docs/a"})
	require.NoError(t, os.RemoveAll(b.Path("docs")))
	require.NoError(t, os.Symlink("../out", b.Path("docs")))
	_, err := plan.Run(t.Context(), nil)
	assert.ErrorContains(t, err, "has become a link")
}

func TestTheQuickCheckNeverHidesAMatch(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	pieces := rapid.SampledFrom(strings.Fields(`a B ab É é | ( ) ? * + . [aA] [ab] [^a] [é-ü] \w {2} {0,2} (?i) (?-i) (?i:b) ^ \b`))
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "pattern"), "")
		for _, m := range readings(pattern) {
			for _, line := range []string{"", "a", "A", "b", "B", "Ab", "aB", "ÉaBé", "bab", pattern} {
				var want []int
				if m.regexp.MatchString(line) {
					want = []int{0, len(line) + 1}
				}
				require.Equal(t, want, append([]int(nil), m.lines([]byte(line+"\n"+line+"\n"))...), "%s in %s", m.regexp, line)
			}
		}
	})
}

func TestLsPutsFoldersFirst(t *testing.T) {
	b := tooltest.New(t, tree{"a.go": "", "z/b.go": "", ".git/HEAD": ""})
	assert.Equal(t, "z/\na.go", b.Call(Ls(), nil).Text)
	assert.Equal(t, "z/\na.go", b.Call(Ls(), args{"path": "/"}).Text)
}

func TestGlob(t *testing.T) {
	b := tooltest.New(t, tree{"a.go": "", "src/b.go": "", "src/x/c.ts": "", "app/[id]/page.tsx": "", "gen/d.go": "", ".gitignore": "gen", ".git/HEAD": ""})
	for pattern, want := range map[string]string{
		"*.go": "a.go\nsrc/b.go", "./*.go": "a.go", "src/**/*.{go,ts}": "src/b.go\nsrc/x/c.ts", b.Path("src/*.go"): "src/b.go",
		"gen/*.go": "gen/d.go", "app/[id]": "app/[id]/page.tsx", "app/[id]/*.tsx": "app/[id]/page.tsx",
	} {
		assert.Equal(t, want, b.Call(Glob(), args{"pattern": pattern}).Text, pattern)
	}
	assert.Contains(t, b.Call(Glob(), args{"pattern": "*.rs"}).Text, "No file matches")
	assert.Contains(t, b.Refusal(Glob(), args{"pattern": "*.{go"}), "not a valid glob")
}

func TestGrep(t *testing.T) {
	b := tooltest.New(t, tree{"b.go": "x\r\nfunc Login(user)\r\ny\r\n", "a/a.py": "def login():\n\nz[0]\n", "a.log": "login", ".gitignore": "*.log"})
	const inGo, inPython = "b.go:2: func Login(user)", "a/a.py:1: def login():"
	for _, c := range []struct {
		args args
		want string
	}{
		{args{"pattern": "login"}, inPython + "\n" + inGo},
		{args{"pattern": "Login"}, inGo},
		{args{"pattern": `^FUNC|\Suser\)$`}, inGo},
		{args{"pattern": "Login("}, inGo},
		{args{"pattern": "z[0]"}, "a/a.py:3: z[0]"},
		{args{"pattern": `def\|func`}, inPython + "\n" + inGo},
		{args{"query": "login", "path": "*.py"}, inPython},
		{args{"pattern": "login", "path": "a"}, inPython},
		{args{"pattern": "func", "context": "1"}, "b.go-1- x\n" + inGo + "\nb.go-3- y"},
	} {
		assert.Equal(t, c.want, b.Call(Grep(), c.args).Text, c.args)
	}
	assert.Equal(t, []string{"b.go"}, slices.Collect(maps.Keys(b.Call(Grep(), args{"pattern": "func"}).Seen)))
	assert.Contains(t, b.Call(Grep(), args{"pattern": "logout"}).Text, "Try one shorter word")
}

func TestGrepCountsWhatItCannotShowAndClipsAroundTheMatch(t *testing.T) {
	b := tooltest.New(t, tree{"a": strings.Repeat("é", 5000) + "needle" + strings.Repeat("x", 5000), "b": strings.Repeat("needle\n", 1000), "c": "needle"})
	result := b.Call(Grep(), args{"pattern": "needle"})
	lines := strings.Split(result.Text, "\n")
	assert.Equal(t, "1002 matches", result.Summary)
	assert.Regexp(t, `^a:1: …é{30,50}needlex+…$`, lines[0])
	assert.Contains(t, lines[len(lines)-1], fmt.Sprintf("[%d more not shown", 1002-len(lines)+1))
	assert.NotContains(t, result.Seen, "c")
}
