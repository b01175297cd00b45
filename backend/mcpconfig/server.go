// Package mcpconfig reads the entries that define MCP servers, wherever they are written, and says which of their
// tools an agent may call. It is pure.
package mcpconfig

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The transports.
const (
	Stdio = "stdio"
	HTTP  = "http"
	SSE   = "sse"
)

// Entry says how to start or reach a server. Its JSON form is that of mcp.json, with variables not yet expanded.
type Entry struct {
	Type          string            `json:"type,omitempty" enum:"stdio,http,sse"`
	Command       string            `json:"command,omitempty"`
	Args          []string          `json:"args,omitempty"`
	Env           map[string]string `json:"env,omitempty"`
	Cwd           string            `json:"cwd,omitempty"`
	URL           string            `json:"url,omitempty"`
	Headers       map[string]string `json:"headers,omitempty"`
	Timeout       int               `json:"timeout,omitempty" doc:"Seconds that a call may take."`
	Tools         []string          `json:"tools,omitzero" required:"false" doc:"If given, the only tools that are offered."`
	DisabledTools []string          `json:"disabledTools,omitempty"`
}

// Server is a named entry. Whoever reads it from a file fills in Path, FromProject and PluginRoot.
type Server struct {
	Name string
	Entry
	Disabled bool

	Path string
	// FromProject marks an entry that a project's own files define. It needs the user's approval.
	FromProject bool
	// PluginRoot is the value of ${CLAUDE_PLUGIN_ROOT} in a plugin's entry.
	PluginRoot string
}

// IsReference reports whether this is only a name, which stands for a global server or a ready entry.
func (s Server) IsReference() bool { return s.Type == "" }

// Fingerprint changes whenever anything does that decides what is started or contacted.
func (s Server) Fingerprint() string {
	place := s.PluginRoot
	if s.FromProject {
		place = s.Path // the same words start another program in another project
	}
	return Digest(s.Name, s.Entry, place)
}

// Digest is a short name for some values. It is long enough that no other values can be made to have it.
func Digest(values ...any) string {
	encoded, _ := json.Marshal(values) // only plain data is passed
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

// Offers reports whether the entry's own lists let a tool through.
func (e Entry) Offers(tool string) bool {
	return !slices.Contains(e.DisabledTools, tool) && (e.Tools == nil || slices.Contains(e.Tools, "*") || slices.Contains(e.Tools, tool))
}

// Map returns a copy in which change has been applied to every value.
func (e Entry) Map(change func(string) string) Entry {
	e.Command, e.Cwd, e.URL = change(e.Command), change(e.Cwd), change(e.URL)
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), maps.Clone(e.Env), maps.Clone(e.Headers)
	for i, arg := range e.Args {
		e.Args[i] = change(arg)
	}
	for _, pairs := range []map[string]string{e.Env, e.Headers} {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			pairs[key] = change(pairs[key])
		}
	}
	return e
}

var onlyAToken = regexp.MustCompile(`^[\w.+=~-]+$`)

// Describe shows the whole entry, a line for each part, without its secrets. In a project's entry, which the user has
// to judge, nothing is hidden that could be code.
func (s Server) Describe() string {
	e := s.Replacing(func(literal Literal) string {
		if s.FromProject && !onlyAToken.MatchString(literal.Value) {
			return literal.Value
		}
		return literal.Mask()
	})
	words := []string{e.URL}
	if e.Type == Stdio {
		words = append([]string{e.Command}, e.Args...)
	}
	for i, word := range words {
		words[i] = quoted(word)
	}
	lines := []string{strings.Join(words, " ")}
	if e.Cwd != "" {
		lines = append(lines, "in "+quoted(e.Cwd))
	}
	for _, key := range slices.Sorted(maps.Keys(e.Env)) {
		lines = append(lines, quoted(key)+"="+quoted(e.Env[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(e.Headers)) {
		lines = append(lines, quoted(key)+": "+quoted(e.Headers[key]))
	}
	return strings.Join(lines, "\n")
}

func quoted(word string) string {
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r == ' ' || r == '"' || !strconv.IsPrint(r) }) {
		return strconv.Quote(word)
	}
	return word
}
