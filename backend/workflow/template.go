package workflow

import (
	"regexp"
	"strings"
)

// reference matches what is meant as one. Other braces are text.
var reference = regexp.MustCompile(`\{\{\s*(inputs?|steps?)\.([\p{L}\p{N}_-]+)([^\s{}]*)\s*\}\}`)

// Render fills a template in one pass, so that braces in a value stay text.
func Render(template string, inputs map[string]string, output func(step string) string) string {
	return strings.TrimSpace(reference.ReplaceAllStringFunc(template, func(found string) string {
		match := reference.FindStringSubmatch(found)
		if match[1] == "inputs" {
			return inputs[strings.ToLower(match[2])]
		}
		return output(match[2])
	}))
}
