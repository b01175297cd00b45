// Package agentfile changes Drover's own agent files, and leaves all else in them as their author wrote it.
package agentfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/agent"
	"drover/backend/config/document"
)

const instructionsKey = "instructions"

// Edit gives the named keys of a definition the values that they have in values. The lines of all other keys stay as
// they are, and so do those of a key that already means what is wanted. text has line feeds and no byte order mark.
func Edit(text string, values agent.Keys, keys []string) (string, error) {
	if len(keys) == 0 {
		return text, nil
	}
	before, flawed := read(text)
	wanted, err := spell(values)
	if err != nil {
		return "", errors.New("The keys come to more than 1,000 lines or 64 KB. Shorten the longest.")
	}
	edited := text
	for _, key := range keys {
		if wanted.same(before, key) && !slices.Contains(flawed, key) {
			continue
		}
		if edited, err = set(edited, key, wanted); err != nil {
			return "", err
		}
	}
	// A task among the tools lets it delegate to any agent, so the tools and spawns each change what the other means.
	spawning := before
	if slices.Contains(keys, "spawns") {
		spawning = wanted
	}
	if after, _ := read(edited); !after.same(spawning, "spawns") {
		nobody := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		if edited, err = set(edited, "spawns", spelling{values: map[string]*yaml.Node{"spawns": cmp.Or(spawning.values["spawns"], nobody)}}); err != nil {
			return "", err
		}
	}
	// A limit can be written inside another key's value, such as "bash: false" among the tools. It outlives that value.
	if after, _ := read(edited); !slices.Contains(keys, "disallowed_tools") && !after.same(before, "disallowed_tools") {
		return set(edited, "disallowed_tools", before)
	}
	return edited, nil
}

// spelling is keys as Drover writes them.
type spelling struct {
	instructions string
	values       map[string]*yaml.Node
}

func spell(keys agent.Keys) (spelling, error) {
	s := spelling{instructions: strings.TrimSpace(keys.Instructions), values: map[string]*yaml.Node{}}
	keys.Instructions = ""
	fields, _, err := agent.Frontmatter(keys.Markdown())
	for _, field := range fields {
		s.values[field.Key] = field.Node
	}
	return s, err
}

func read(text string) (s spelling, flawed []string) {
	definition, flaws := agent.Registry{}.Parse("", text)
	for _, flaw := range flaws {
		flawed = append(flawed, flaw.Key)
	}
	s, _ = spell(definition.Written) // with no values, every key counts as changed
	return s, flawed
}

func (s spelling) same(other spelling, key string) bool {
	if key == instructionsKey {
		return s.instructions == other.instructions
	}
	return sameValue(s.values[key], other.values[key])
}

func sameValue(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameValue)
}

// set writes one key, reads the result back, and refuses one in which another key has changed.
func set(text, key string, wanted spelling) (string, error) {
	f, err := layOut(text)
	if err != nil {
		return "", err
	}
	if key == instructionsKey {
		f.setBody(wanted.instructions)
		key = "system_prompt" // the other place for them
	}
	others := f.fieldsBut(key)
	f.setKey(key, wanted.values[key])

	edited := strings.Join(f.lines, "")
	after, err := layOut(edited)
	sameField := func(a, b document.Field) bool { return a.Key == b.Key && sameValue(a.Node, b.Node) }
	if err != nil || !slices.EqualFunc(others, after.fieldsBut(key), sameField) || (wanted.values[key] == nil) != (len(after.fields) == len(others)) {
		return "", fmt.Errorf("Drover cannot change %s without disturbing the rest of this file. Change it in Source.", key)
	}
	return edited, nil
}

// HasKeys reports whether a text has frontmatter that Edit can work on.
func HasKeys(text string) bool {
	_, err := layOut(text)
	return err == nil
}

func layOut(text string) (*layout, error) {
	fields, fence, err := agent.Frontmatter(text)
	if err != nil {
		return nil, errors.New("The frontmatter cannot be read, so its keys cannot be changed. Fix it in Source.")
	}
	return &layout{lines: strings.SplitAfter(text, "\n"), fields: fields, fence: fence - 1}, nil
}
