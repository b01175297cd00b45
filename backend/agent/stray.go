package agent

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

const (
	rightsKey = `(?:(?:dis)?allowed[-_ ]?)?tools?`
	toolList  = `[ \t\[]*(read|ls|glob|grep|edit|write|bash)\b`
)

var (
	strayKey     = regexp.MustCompile(`(?im)^` + rightsKey + `[ \t]*:`)
	swallowedKey = regexp.MustCompile(`(?im)^[ \t-]*` + rightsKey + `([ \t]*[:=：]|[ \t]*\n\s*-|` + toolList + `)|\s` + rightsKey + `[ \t]*[:=]` + toolList)
)

// suspect remembers a key about tools in text that starts on a line, since ignoring one would grant more than was
// meant. A stray list does no harm beside a real one, but a stray denial always does.
func (d *draft) suspect(text string, line int, key *regexp.Regexp) {
	if !strings.Contains(strings.ToLower(text), "tool") { // far quicker than the pattern
		return
	}
	for _, at := range key.FindAllStringIndex(text, maxHeaderLines) {
		flaw := document.Flawf(line+strings.Count(text[:at[0]], "\n"), `This looks like a key about tools, but it has no `+
			`effect where it stands. Put it on a line of its own with a colon, in line with "description:".`)
		if strings.Contains(strings.ToLower(text[at[0]:at[1]]), "disallowed") {
			d.strayDenial = flaw
		} else {
			d.strayList = flaw
		}
	}
}

// suspectNested looks for a tools key that wrong indentation made a part of another key's value.
func (d *draft) suspectNested(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			d.suspect(child.Value+":", child.Line, strayKey)
		} else {
			d.suspectNested(child)
		}
	}
	d.suspect(node.Value, node.Line, swallowedKey)
}
