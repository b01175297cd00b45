package agent

import (
	"regexp"
	"slices"

	"drover/backend/config"
	"drover/backend/config/document"
)

var parsedLists document.Cache[[]*entry]

// readList reads a file that holds any number of definitions.
func readList(path string, l lead, parse func(path, text string, lead config.Model) []*entry) []*entry {
	return parsedLists.Get(path, l.variant, func() []*entry {
		text, err := document.ReadOptional(path)
		if err != nil {
			return []*entry{failure(path, "", err)}
		}
		return parse(path, text, l.Model)
	})
}

// readSubagents reads the subagents of a settings file: ollama-agent's list, or the entries of protoAgent's map that
// define an agent instead of overriding one.
func readSubagents(path, text string, lead config.Model) []*entry {
	items, err := subagentsIn(text)
	if err != nil {
		return brokenList(path, listedNames(text), err)
	}
	entries := make([]*entry, len(items))
	for i, item := range items {
		entries[i] = readListed(path, item, lead)
	}
	return entries
}

func subagentsIn(text string) ([]document.Field, error) {
	root, err := document.Parse(text)
	if err == nil {
		_, err = root.Fields()
	}
	if err != nil {
		return nil, err
	}
	section := root.At(config.SubagentsKey)
	if section.IsList() {
		items := section.Items()
		for i := range items {
			items[i].Key = ""
		}
		return items, nil
	}
	named, err := section.Fields()
	if _, lacksDash := document.Find(named, "name"); lacksDash || !section.IsMap() && err != nil {
		return nil, section.Expected(`a list with "- name:" at the start of each agent, or a map by name`)
	}
	return slices.DeleteFunc(named, func(f document.Field) bool { return !definesAgent(f) }), err
}

func definesAgent(f document.Field) bool {
	return !f.At("description").IsEmpty() || !f.At("system_prompt").IsEmpty()
}

// readListed reads one entry, whose key is its name if it has none.
func readListed(path string, item document.Field, lead config.Model) *entry {
	d := draft{Definition: Definition{Name: Slug(item.Key), Path: path, Line: item.Line}}
	fields, err := d.fieldsOf(item, "name")
	if err != nil {
		return failure(path, d.Name, err)
	}
	return d.read(fields, lead)
}

// fieldsOf lists an entry's keys. Where it cannot, it still finds the name that the entry was meant to define.
func (d *draft) fieldsOf(item document.Field, nameKey string) ([]document.Field, error) {
	item.Key = "Each subagent"
	for pair := range slices.Chunk(item.Node.Content, 2) {
		if item.IsMap() && pair[0].Value == nameKey {
			d.Name = Slug(pair[1].Value)
		}
	}
	return item.Fields()
}

var listedName = regexp.MustCompile(`(?m)^([ \t]*-\s+)name:(.*)$`)

func listedNames(text string) (names []string) {
	matches := listedName.FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		if match[1] == matches[0][1] { // deeper names are those of MCP servers
			names = append(names, looseName(match[2]))
		}
	}
	return names
}

// brokenList reports a file that cannot be parsed once for each agent that it appears to define.
func brokenList(path string, names []string, err error) (entries []*entry) {
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		entries = append(entries, failure(path, name, err))
	}
	return entries
}
