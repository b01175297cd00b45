package agent

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
	"drover/backend/config/document"
)

var (
	frontmatter  = regexp.MustCompile(`(?s)^(\s*(?:<!--.*?-->\s*)*)-{3,}[ \t]*\n`)
	closingFence = regexp.MustCompile(`(?m)^(-{3,}|\.{3})[ \t]*$`)
	nameLine     = regexp.MustCompile(`(?im)^name\s*:(.*)$`)
	keyLine      = regexp.MustCompile(`^([A-Za-z][\w-]*(?: [A-Za-z]+)?)[ \t]*:(.*)$`)
)

const (
	maxHeaderBytes = 64 << 10
	maxHeaderLines = 1000
)

// readMarkdown reads a definition that has its keys between two --- lines and its instructions below them.
func readMarkdown(path, text string, lead config.Model) entry {
	d := draft{Definition: Definition{Name: apparentName(path, text), Path: path}, line: 1}
	opening := frontmatter.FindString(text)
	if opening == "" {
		return d.entry(document.Flawf(1, "The file does not start with frontmatter. Put name and description between two --- lines at the top."))
	}
	d.line = strings.Count(opening, "\n")
	rest := text[len(opening):]
	fence := closingFence.FindStringIndex(rest)
	if fence == nil {
		return d.entry(document.Flawf(d.line, "The frontmatter that starts here is not closed. End it with a --- line."))
	}
	if fence[0] > maxHeaderBytes || strings.Count(rest[:fence[0]], "\n") > maxHeaderLines {
		return d.entry(document.Flawf(d.line, "The frontmatter is longer than 1,000 lines or 64 KB. Move the prose below it."))
	}
	// Padding makes the parser count lines as the file does.
	header, body := strings.Repeat("\n", d.line)+rest[:fence[0]], rest[fence[1]:]
	d.Instructions, d.instructionsLine = body, strings.Count(header, "\n")+1
	d.Name = nameOfFile(path)

	fields, err := d.frontmatterFields(header)
	if err != nil {
		d.Name = apparentName(path, header)
		return d.entry(err)
	}
	if prose, _, _ := strings.Cut(body, "```"); closingFence.MatchString(prose) {
		d.suspect(strings.TrimRight(closingFence.Split(prose, 2)[0], "\n"), d.instructionsLine, strayKey)
	}
	return d.entry(d.read(fields, lead))
}

func nameOfFile(path string) string {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return strings.TrimSuffix(slug(stem), ".agent")
}

// apparentName is the name that a file was meant to define, even if it cannot be parsed.
func apparentName(path, text string) string {
	if match := nameLine.FindStringSubmatch(text); match != nil {
		return cmp.Or(looseName(match[1]), nameOfFile(path))
	}
	return nameOfFile(path)
}

// looseName reads a name from a line that may not be valid YAML.
func looseName(value string) string {
	value, _, _ = strings.Cut(value, " #")
	return slug(value)
}

func parseFields(text string) ([]document.Field, error) {
	root, err := document.Parse(text)
	if err != nil {
		return nil, err
	}
	root.Key = "The frontmatter"
	return root.Fields()
}

// frontmatterFields reads the header as YAML. Failing that it reads each key by itself, so that the commonest
// mistake, a colon in the description, costs neither the agent nor its limits.
func (d *draft) frontmatterFields(header string) ([]document.Field, error) {
	fields, strictErr := parseFields(header)
	if strictErr == nil {
		return fields, nil
	}
	fields = nil
	for _, c := range chunks(header) {
		field, understood := c.field()
		if !understood {
			return nil, c.explain(strictErr)
		}
		if first, repeated := document.Find(fields, field.Key); repeated {
			return nil, repeatedKey(field, first)
		}
		fields = append(fields, field)
	}
	d.notef("The frontmatter is not valid YAML at line %d, so its keys were read one by one.", document.In("", strictErr).Line)
	return fields, nil
}

// chunk is a key with the lines that follow it.
type chunk struct {
	key   string
	line  int
	value string
}

// chunks splits a header at each unindented key. After a description only keys that Drover acts on count, since
// descriptions hold example dialogue such as "user: …".
func chunks(header string) []chunk {
	var all []chunk
	var values [][]string
	for i, line := range strings.Split(header, "\n") {
		match := keyLine.FindStringSubmatch(line)
		inDescription := len(all) > 0 && document.Fold(all[len(all)-1].key) == "description"
		isBlank := strings.TrimSpace(line) == "" || strings.HasPrefix(strings.TrimSpace(line), "#")
		switch {
		case match != nil && (!inDescription || isKnownKey(match[1]) || concernsRights(match[1])):
			all, values = append(all, chunk{key: match[1], line: i + 1}), append(values, []string{match[2]})
		case len(all) > 0:
			values[len(values)-1] = append(values[len(values)-1], line)
		case !isBlank:
			all, values = append(all, chunk{line: i + 1}), append(values, []string{line})
		}
	}
	for i := range all {
		all[i].value = strings.Join(values[i], "\n")
	}
	return all
}

func (c chunk) parse() ([]document.Field, error) {
	return parseFields(c.key + ": " + strings.ReplaceAll(c.value, "\t", "  "))
}

// field reads the chunk as YAML, or else as plain text where that can have only one meaning.
func (c chunk) field() (document.Field, bool) {
	if fields, err := c.parse(); err == nil && len(fields) == 1 && c.key != "" {
		shift(fields[0].Node, c.line-1)
		fields[0].Line = c.line
		return fields[0], true
	}
	text := strings.TrimSpace(c.value)
	isStructured := concernsRights(c.key) || slices.Contains([]string{"mcpservers", "name"}, document.Fold(c.key))
	if c.key == "" || (isStructured && text != "*" && (concernsRights(c.key) || strings.Contains(text, "\n"))) {
		return document.Field{}, false
	}
	if len(text) > 1 && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], `"'`) {
		text = text[1 : len(text)-1]
	} else if header, block, found := strings.Cut(text, "\n"); found && strings.Trim(header, "|>+- ") == "" {
		text = block
	}
	return document.Field{Key: c.key, Line: c.line, Node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: c.line}}, true
}

// explain says what is wrong in this chunk, which may not be the first thing that the YAML parser disliked.
func (c chunk) explain(fallback error) error {
	if _, err := c.parse(); err != nil && c.key != "" {
		flaw := document.In("", err)
		flaw.Line += c.line - 1
		return flaw
	}
	return document.Flawf(c.line, "%s", document.In("", fallback).Reason)
}

func shift(node *yaml.Node, lines int) {
	node.Line += lines
	for _, child := range node.Content {
		shift(child, lines)
	}
}
