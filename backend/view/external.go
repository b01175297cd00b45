package view

import (
	"encoding/json"
	"strings"
)

// InWords lists a call's arguments, one to a line.
func InWords(args json.RawMessage) string {
	var lines []string
	for _, argument := range argumentsOf(args) {
		lines = append(lines, argument.Name+": "+argument.Value)
	}
	return strings.Join(lines, "\n")
}
