package secret

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// reference matches ${NAME}, ${NAME:-default}, ${env:NAME} and %NAME%. The last takes only a name that cannot be an
// address's escapes, such as %C3%A9.
var reference = regexp.MustCompile(`\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}|%((?:[G-Z_][A-Z0-9_]|[A-F][G-Z_])[A-Z0-9_]*|[A-F]{2}[A-Z_]{2}[A-Z0-9_]*)%`)

// Names lists the variables that a text refers to.
func Names(text string) []string {
	var names []string
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, cmp.Or(match[1], match[3]))
	}
	return names
}

// Expand replaces each reference to a variable with what lookup finds. Values are not expanded again.
func Expand(text string, lookup func(name string) (string, error)) (string, error) {
	var failure error
	expanded := reference.ReplaceAllStringFunc(text, func(written string) string {
		match := reference.FindStringSubmatch(written)
		value, err := lookup(cmp.Or(match[1], match[3]))
		if fallback, given := strings.CutPrefix(match[2], ":-"); given && value == "" {
			return fallback
		}
		failure = cmp.Or(failure, err)
		return value
	})
	return expanded, failure
}

// Redactor maps secret values to what is shown in their place.
type Redactor map[string]string

// Redact hides each value, also where it is escaped for JSON or for an address.
func (r Redactor) Redact(text string) string {
	var pairs [][2]string
	for value, shown := range r {
		quoted, _ := json.Marshal(value) // a string always encodes
		for _, spelling := range []string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value)} {
			if spelling != "" && strings.Contains(text, spelling) {
				pairs = append(pairs, [2]string{spelling, shown})
			}
		}
	}
	if len(pairs) == 0 {
		return text
	}
	// The longest goes first, since one secret may start with another.
	slices.SortFunc(pairs, func(a, b [2]string) int { return cmp.Or(len(b[0])-len(a[0]), cmp.Compare(a[1], b[1])) })
	var flat []string
	for _, pair := range pairs {
		flat = append(flat, pair[:]...)
	}
	return strings.NewReplacer(flat...).Replace(text)
}
