package lsp

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode/utf16"
)

// The few types of the Language Server Protocol that Drover reads.
type (
	object = map[string]any

	// position counts from 0, and counts a line's UTF-16 units.
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span     struct{ Start, End position }
	location struct {
		URI   string
		Range span
	}
	// locations is a list, which a server may send as its one element.
	locations []location

	// symbol is a DocumentSymbol, with a range and children, or a SymbolInformation, with a location.
	symbol struct {
		Name           string
		Kind           int
		SelectionRange span
		Location       *location
		Children       []symbol
	}
	diagnostic struct {
		Range    span
		Severity int
		Message  string
	}
)

func (l *locations) UnmarshalJSON(raw []byte) error {
	if raw[0] == '{' {
		raw = []byte("[" + string(raw) + "]")
	}
	return json.Unmarshal(raw, (*[]location)(l))
}

// The kinds of change to a file.
const (
	created = iota + 1
	changed
	deleted
)

// These are indexed by their codes, where 0 means that the server gave none. Hints are left out.
var (
	severities  = []string{"error", "error", "warning"}
	symbolKinds = strings.Fields("symbol file module namespace package class method property field constructor enum interface function " +
		"variable constant string number boolean array object key null member struct event operator parameter")
)

func (s symbol) kind() string {
	if s.Kind < 0 || s.Kind >= len(symbolKinds) {
		return symbolKinds[0]
	}
	return symbolKinds[s.Kind]
}

func uriOf(abs string) string { return (&url.URL{Scheme: "file", Path: abs}).String() }

// pathOf is empty for anything but a file.
func pathOf(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return ""
}

// positionAfter is the place on a line that follows the given start of it.
func positionAfter(line int, before string) position {
	return position{line, len(utf16.Encode([]rune(before)))}
}
