package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"drover/backend/policy"
)

var (
	// everyday matches the start of a build, test or install that is much the same whatever arguments follow it.
	everyday = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`go (?:build|test|vet|fmt|generate|get|mod \w+)`,
		`(?:npm|pnpm|yarn|bun) (?:install|i|ci|add|update|uninstall|remove|test|run \w[\w:.-]*)`,
		`cargo (?:build|check|test|clippy|fmt|doc|add|fetch|update)`,
		`(?:python[\d.]* -m |uv |uv run |poetry run )?(?:pip3? install|pytest|unittest|mypy|black|ruff \w+)`,
		`(?:uv|poetry) (?:add|sync|install|lock)`,
		`(?:npx )?(?:tsc|eslint|prettier|vitest|jest|biome \w+)`,
		`gofmt|mkdir|touch`,
	}, "|") + `) `)
	// redirects matches an argument that points such a command at another server or program.
	redirects = regexp.MustCompile(`(?i)://|@.*:|^-[if]$|^-.*(?:registry|index|proxy|config|exec|tool|shell|options|links|host|git)`)
	// plumbing only shapes a command's output or says where it runs. None of it can write, connect or start a program.
	plumbing = strings.Fields("cd pwd ls echo true cat head tail grep wc sleep")
)

// rules are the standing approvals that together cover a command. They come from its parsed form, so that spacing and
// quoting make no difference, and nothing can be appended to a command that was allowed.
type rules struct {
	// exact holds the command as a whole. parts holds a rule for each program that it runs.
	exact string
	parts []string
}

// rulesFor takes apart a chain of plain commands. Anything more, such as a variable or a redirection to a file, could
// change what its parts do, so it is covered only as a whole.
func rulesFor(command string) rules {
	whole := rules{exact: command, parts: []string{command}}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return whole
	}
	var printed strings.Builder
	if syntax.NewPrinter().Print(&printed, file) == nil {
		whole.exact = strings.TrimSpace(printed.String())
		whole.parts = []string{whole.exact}
	}
	var parts []string
	for node := range syntax.Preorder(file) {
		if !isPlain(node) {
			return whole
		}
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 && !slices.Contains(plumbing, call.Args[0].Lit()) {
			if rule := ruleFor(command, call.Args); !slices.Contains(parts, rule) {
				parts = append(parts, rule)
			}
		}
	}
	if len(parts) == 0 {
		return whole
	}
	return rules{whole.exact, parts}
}

func isPlain(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.CallExpr, *syntax.Word, *syntax.Lit, *syntax.DblQuoted:
		return true
	case *syntax.SglQuoted:
		return !node.Dollar
	case *syntax.Redirect:
		word := node.Word.Lit()
		return node.Hdoc == nil && (word == "/dev/null" || node.Op == syntax.DplOut && (word == "1" || word == "2"))
	default:
		return false
	}
}

func ruleFor(command string, args []*syntax.Word) string {
	words, hasEscapes := make([]string, len(args)), false
	for i, arg := range args {
		typed := command[arg.Pos().Offset():arg.End().Offset()]
		hasEscapes = hasEscapes || strings.ContainsAny(typed, `\{`)
		if words[i] = spell(arg.Parts); !bareWord.MatchString(words[i]) || strings.Contains(typed, `\`) {
			words[i] = typed // Its quotes may matter.
		}
	}
	folder, _ := path.Split(words[0])
	line := strings.Join(words, " ")
	start := everyday.FindString(line[len(folder):] + " ")
	if start == "" || hasEscapes || slices.ContainsFunc(args[1:], func(arg *syntax.Word) bool { return redirects.MatchString(spell(arg.Parts)) }) {
		return line
	}
	return folder + strings.Replace(start, " i ", " install ", 1) + policy.AnyArguments
}

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// targets are what an effect of the kind is on. What may destroy work or has all rights is approved only as a whole.
func (r rules) targets(kind policy.Kind) []string {
	if kind == policy.WritingCommand || kind == policy.NetworkCommand || kind == policy.LastingCommand {
		return r.parts
	}
	return []string{r.exact}
}
