//go:build unix

package tests

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"gopkg.in/yaml.v3"

	"drover/app/api"
	"drover/backend/config"
)

// manualPage is README.md or a page of docs.
type manualPage struct {
	name, text string
	// quotes is what stands between backticks.
	anchors, links, quotes []string
	examples               []example
}

// example is a fenced block, with the paragraph before it.
type example struct {
	line                         int
	language, text, introduction string
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

func readManual(t *testing.T) map[string]*manualPage {
	t.Helper()
	names, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	manual := map[string]*manualPage{}
	for _, name := range append(names, "../README.md") {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		page := &manualPage{name: strings.TrimPrefix(name, "../"), text: string(source)}
		document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
		require.NoError(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				page.take(node, source)
			}
			return ast.WalkContinue, nil
		}))
		manual[page.name] = page
	}
	return manual
}

func (p *manualPage) take(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		p.anchors = append(p.anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(textOf(node, source)), ""), " ", "-"))
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.CodeSpan:
		p.quotes = append(p.quotes, strings.Join(strings.Fields(textOf(node, source)), " "))
	case *ast.FencedCodeBlock:
		p.examples = append(p.examples, example{
			line: bytes.Count(source[:node.Lines().At(0).Start], []byte("\n")), language: string(node.Language(source)),
			text: string(node.Lines().Value(source)), introduction: textOf(node.PreviousSibling(), source),
		})
	}
}

func textOf(node ast.Node, source []byte) (all string) {
	switch node := node.(type) {
	case nil:
		return ""
	case *ast.Text:
		return string(node.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += textOf(child, source)
	}
	return all
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinkedTo(t *testing.T) {
	manual, linked := readManual(t), []string{"README.md"}
	for _, page := range manual {
		for _, link := range page.links {
			file, anchor, _ := strings.Cut(link, "#")
			target := path.Join(path.Dir(page.name), file)
			switch {
			case strings.Contains(link, "://"):
				continue
			case file == "":
				target = page.name
			default:
				linked = append(linked, target)
			}
			if _, err := os.Stat("../" + target); assert.NoError(t, err, "%s links to %s", page.name, link) && anchor != "" {
				assert.Contains(t, manual[target].anchors, anchor, "%s links to %s", page.name, link)
			}
		}
	}
	assert.Subset(t, linked, slices.Collect(maps.Keys(manual)))
}

// foreign lists the quotes that look like Drover's names and are another program's, or a user's.
var foreign = []string{"--parallel", "--token", "make lint deploy", "/api/public/otel"}

func (p *manualPage) quotesLike(pattern string) []string {
	like := regexp.MustCompile(pattern)
	return slices.DeleteFunc(slices.Clone(p.quotes), func(quote string) bool { return !like.MatchString(quote) || slices.Contains(foreign, quote) })
}

// help is what a command's --help lists.
type help struct{ commands, flags []string }

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  *[A-Z]`)
	flagName      = regexp.MustCompile(`--[a-z][a-z-]*`)
	commandWord   = regexp.MustCompile(`^[a-z|]+$`)
)

// helps holds that of every command, by its words.
func (u *user) helps(all map[string]help, words ...string) map[string]help {
	_, printed, _ := strings.Cut(u.run(append(words, "--help")...).stdout, "Usage:")
	_, flags, _ := strings.Cut(printed, "Flags:")
	found := help{flags: flagName.FindAllString(flags, -1)}
	for _, match := range listedCommand.FindAllStringSubmatch(printed, -1) {
		found.commands = append(found.commands, match[1])
		u.helps(all, append(slices.Clip(words), match[1])...)
	}
	all[strings.Join(append([]string{"drover"}, words...), " ")] = found
	return all
}

func TestTheManualAndTheProgramHaveTheSameCommandsAndFlags(t *testing.T) {
	t.Parallel()
	helps := newUser(t).helps(map[string]help{})
	var flags, quoted []string
	for _, found := range helps {
		flags = append(flags, found.flags...)
	}
	for _, page := range readManual(t) {
		for _, quote := range page.quotesLike(`^drover `) {
			command, words := "drover", strings.Fields(strings.ReplaceAll(quote, `\|`, "|"))[1:]
			for ; len(words) > 0 && len(helps[command].commands) > 0 && commandWord.MatchString(words[0]); words = words[1:] {
				choices := strings.Split(words[0], "|")
				assert.Subset(t, helps[command].commands, choices, "%s has `%s`", page.name, quote)
				command += " " + choices[0]
			}
			assert.Subset(t, helps[command].flags, flagName.FindAllString(quote, -1), "%s has `%s`", page.name, quote)
		}
		for _, quote := range page.quotesLike(`^--[a-z]`) {
			assert.True(t, slices.Contains(flags, flagName.FindString(quote)), "%s has `%s`", page.name, quote)
		}
		quoted = append(quoted, page.quotes...)
	}
	written := strings.Join(quoted, " ")
	for command, found := range helps {
		for _, name := range slices.Concat(found.commands, found.flags) {
			isCobras := slices.Contains([]string{"help", "--help", "--no-descriptions"}, name)
			assert.True(t, isCobras || strings.Contains(written, name), "the manual lacks %s %s", command, name)
		}
	}
}

func TestTheOperationsThatTheManualNamesExist(t *testing.T) {
	description, err := api.OpenAPI()
	require.NoError(t, err)
	var openAPI struct{ Paths map[string]map[string]any }
	require.NoError(t, yaml.Unmarshal(description, &openAPI))
	parameter := regexp.MustCompile(`\{\w+}`)
	operations := map[string]bool{"GET /api/client": true, "GET /api/openapi.yaml": true} // these two describe the rest
	for route, methods := range openAPI.Paths {
		route = parameter.ReplaceAllString(route, "{}")
		operations[route] = true
		for method := range methods {
			operations[strings.ToUpper(method)+" "+route] = true
		}
	}
	for _, page := range readManual(t) {
		for _, quote := range page.quotesLike(`^([A-Z]+ )?/api/`) {
			operation, _, _ := strings.Cut(quote, "?")
			assert.True(t, operations[parameter.ReplaceAllString(operation, "{}")], "%s has `%s`", page.name, quote)
		}
	}
}

func TestTheGoalsAndSourcesThatTheManualNamesExist(t *testing.T) {
	makefile, err := os.ReadFile("../Makefile")
	require.NoError(t, err)
	built := regexp.MustCompile(`^(build/bin|bench/results|frontend/(dist|node_modules))`)
	for _, page := range readManual(t) {
		for _, quote := range page.quotesLike(`^make [a-z]`) {
			isGoal := regexp.MustCompile(`(?m)^([\w-]+ )*` + regexp.QuoteMeta(strings.Fields(quote)[1]) + `( [\w-]+)*:`).Match(makefile)
			assert.True(t, isGoal, "%s has `%s`", page.name, quote)
		}
		for _, quote := range page.quotesLike(`^(app|backend|bench|build|frontend|tests)/[\w./-]*$`) {
			_, err := os.Stat("../" + quote)
			assert.True(t, err == nil || built.MatchString(quote), "%s has `%s`", page.name, quote)
		}
	}
}

func TestTheManualNamesEverySetting(t *testing.T) {
	quotes := readManual(t)["docs/settings.md"].quotes
	for _, key := range config.Keys() {
		assert.Contains(t, quotes, string(key))
	}
}
