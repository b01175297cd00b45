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
	frontmatter = regexp.MustCompile(`(?s)^(\s*(?:<!--.*?-->\s*)*)-{3,}[ \t]*\n`)
	nameLine    = regexp.MustCompile(`(?im)^name\s*:(.*)$`)
	keyLine     = regexp.MustCompile(`^([A-Za-z][\w-]*(?: [A-Za-z]+)?)[ \t]*:(.*)$`)
)

const (
	maxHeaderBytes = 64 << 10
	maxHeaderLines = 1000
)

// header is the frontmatter of a text, and what follows it.
type header struct {
	fields []document.Field
	// The fences stand on the lines first and last.
	first, last int
	body        string
	// invalidAt is the line that is not YAML, if the keys had to be read one by one.
	invalidAt int
}

// Frontmatter returns the keys between the two --- lines that start a text, and the number of the closing line. The
// text must have line feeds and no byte order mark. An error is a document.Flaw.
func Frontmatter(text string) (fields []document.Field, fence int, err error) {
	h, err := readHeader(text)
	return h.fields, h.last, err
}

func readHeader(text string) (h header, err error) {
	opening := "---\n"
	if !strings.HasPrefix(text, opening) {
		opening = frontmatter.FindString(text)
	}
	if opening == "" {
		return h, document.Flawf(1, "The file does not start with frontmatter. Put name and description between two --- lines at the top.")
	}
	h.first = strings.Count(opening, "\n")
	keys, body, closed := cutAtFence(text[len(opening):])
	if !closed {
		return h, document.Flawf(h.first, "The frontmatter that starts here is not closed. End it with a --- line.")
	}
	lines := strings.Count(keys, "\n")
	if len(keys) > maxHeaderBytes || lines > maxHeaderLines {
		return h, document.Flawf(h.first, "The frontmatter is longer than 1,000 lines or 64 KB. Move the prose below it.")
	}
	h.last, h.body = h.first+lines+1, body
	// Padding makes the parser count lines as the file does.
	err = h.readFields(strings.Repeat("\n", h.first) + keys)
	return h, err
}

// cutAtFence splits a text around its first line of three or more dashes, or of three dots.
func cutAtFence(text string) (before, after string, found bool) {
	offset := 0
	for line := range strings.Lines(text) {
		if fence := strings.TrimRight(line, " \t\n"); fence == "..." || len(fence) >= 3 && strings.Trim(fence, "-") == "" {
			return text[:offset], text[offset+len(line):], true
		}
		offset += len(line)
	}
	return text, "", false
}

// readMarkdown reads a definition that has its keys between two --- lines and its instructions below them.
func readMarkdown(path, text string, lead config.Model) *entry {
	d := draft{Definition: Definition{Name: nameOfFile(path), Path: path, Line: 1}, bodyOptional: true}
	h, err := readHeader(text)
	if err != nil {
		d.Name = apparentName(path, text)
		d.fail("", err)
		return d.entry()
	}
	d.Line, d.Written.Instructions, d.instructionsLine = h.first, h.body, h.last+1
	if h.invalidAt > 0 {
		d.notef("The frontmatter is not valid YAML at line %d, so its keys were read one by one.", h.invalidAt)
	}
	prose, _, _ := strings.Cut(h.body, "```")
	if above, _, found := cutAtFence(prose); found {
		d.suspect(above, d.instructionsLine, strayKey)
	}
	return d.read(h.fields, lead)
}

func nameOfFile(path string) string {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return strings.TrimSuffix(strings.TrimSuffix(Slug(stem), ".agent"), ".chatmode")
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
	return Slug(value)
}

func parseFields(text string) ([]document.Field, error) {
	root, err := document.Parse(text)
	if err != nil {
		return nil, err
	}
	root.Key = "The frontmatter"
	return root.Fields()
}

// readFields reads the keys as YAML. Failing that it reads each key by itself, so that the commonest mistake, a colon in
// the description, costs neither the agent nor its limits.
func (h *header) readFields(keys string) error {
	fields, strictErr := parseFields(keys)
	if strictErr == nil {
		h.fields = fields
		return nil
	}
	for _, c := range chunks(keys) {
		field, understood := c.field()
		if !understood {
			return c.explain(strictErr)
		}
		if first, repeated := document.Find(h.fields, field.Key); repeated {
			return repeatedKey(field, first)
		}
		h.fields = append(h.fields, field)
	}
	h.invalidAt = document.In("", strictErr).Line
	return nil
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
		case match != nil && (!inDescription || CanonicalKey(match[1]) != "" || concernsRights(match[1])):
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
	return document.Text(c.key, c.line, text), true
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
