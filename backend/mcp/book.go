package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"drover/backend/atomicfile"
	"drover/backend/mcpconfig"
)

const (
	choicesFile = "mcp-choices.json"
	toolsFolder = "cache/mcp"
)

// book remembers the user's choices and each server's tools, so that a server need not run for them to be offered.
type book struct {
	home    string
	changed func()

	mu      sync.Mutex
	choices *choices // nil until read
	tools   map[string][]*compiled
}

// choices is stored, so its JSON form is permanent.
type choices struct {
	// Reading holds, by fingerprint, the tools that only read. An entry that changes is marked afresh.
	Reading map[string][]string `json:"reading"`
	// Switches holds, by place, what the user has turned on or off. That outlasts a change of the entry.
	Switches map[string]bool `json:"switches"`
}

func openBook(home string, changed func()) *book {
	return &book{home: home, changed: changed, tools: map[string][]*compiled{}}
}

// problem is not nil while the choices cannot be read. No server may be used then, since they may turn some off.
func (b *book) problem() error {
	_, err := b.read()
	return err
}

// read returns choices that never change. A change replaces them.
func (b *book) read() (choices, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.load()
}

func (b *book) load() (choices, error) {
	if b.choices != nil {
		return *b.choices, nil
	}
	var read choices
	path := filepath.Join(b.home, choicesFile)
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return choices{}, fmt.Errorf("No MCP server is used, because %s cannot be read (%w). Delete it, and choose again on the Tools page.", path, err)
	}
	b.choices = &read
	return read, nil
}

func (b *book) change(edit func(choices)) error {
	defer b.changed()
	b.mu.Lock()
	defer b.mu.Unlock()
	before, err := b.load()
	if err != nil {
		return err
	}
	after := choices{Reading: map[string][]string{}, Switches: map[string]bool{}}
	maps.Copy(after.Reading, before.Reading)
	maps.Copy(after.Switches, before.Switches)
	edit(after)
	if err := b.write(choicesFile, after); err != nil {
		return fmt.Errorf("The choice could not be saved (%w). Check that Drover's home is writable and the disk is not full.", err)
	}
	b.choices = &after
	return nil
}

func (b *book) write(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(b.home, name, text, 0o600)
}

// place names a server's switch or, with a tool, that tool's.
func place(entry mcpconfig.Server, tool string) string {
	return entry.Path + "|" + entry.Name + "|" + tool
}

func (b *book) enabled(entry mcpconfig.Server) bool { return b.isOn(entry, "", !entry.Disabled) }

func (b *book) toolEnabled(entry mcpconfig.Server, tool string) bool {
	return b.isOn(entry, tool, true)
}

func (b *book) isOn(entry mcpconfig.Server, tool string, unchosen bool) bool {
	chosen, err := b.read()
	on, isChosen := chosen.Switches[place(entry, tool)]
	return err == nil && (on || !isChosen && unchosen)
}

// reads says whether a tool is marked as reading or, before its server is marked, seems to be.
func (b *book) reads(fingerprint string, tool definition) (reads, marked bool) {
	chosen, _ := b.read() // nothing is marked then
	reading, marked := chosen.Reading[fingerprint]
	return slices.Contains(reading, tool.Name) || !marked && tool.SeemsToRead, marked
}

func (b *book) mark(fingerprint string, reading []string) error {
	return b.change(func(c choices) { c.Reading[fingerprint] = append([]string{}, reading...) })
}

// remembered is nil for a server that has never run.
func (b *book) remembered(fingerprint string) []*compiled {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tools[fingerprint] == nil {
		var tools []definition
		if text, err := os.ReadFile(filepath.Join(b.home, toolsFolder, fingerprint+".json")); err == nil && json.Unmarshal(text, &tools) == nil {
			b.tools[fingerprint] = compileAll(tools)
		}
	}
	return b.tools[fingerprint]
}

func (b *book) learn(fingerprint string, tools []definition) {
	defer b.changed()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tools[fingerprint] = compileAll(tools)
	if err := b.write(filepath.Join(toolsFolder, fingerprint+".json"), tools); err != nil {
		slog.Warn("an MCP server's tools could not be remembered", "error", err)
	}
}
