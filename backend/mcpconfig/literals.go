package mcpconfig

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Literal is a secret that is written into an entry, where a variable should be.
type Literal struct{ Name, Value string }

// Mask is what is shown in its place.
func (l Literal) Mask() string { return "[hidden:" + l.Name + "]" }

const secretWord = `(?:token|secret|passw(?:or)?d|pass|key|auth|authorization|credentials?|cookie|pat)`

var (
	secretName = regexp.MustCompile(`(?i)(?:^|[^a-z]|api|access|client|auth|pg)` + secretWord + `$`)
	// assigned finds NAME=value and "Name: value" inside an argument or an address.
	assigned  = regexp.MustCompile(`(\w[\w-]*)(?:=|: ?)(?:(?i:bearer|basic|token) +)?([^\s&]+)`)
	inJSON    = regexp.MustCompile(`"([\w-]+)"\s*:\s*"([^"]+)"`)
	inAddress = regexp.MustCompile(`://[^/\s:@]*:([^/\s@]+)@`)
	scheme    = regexp.MustCompile(`^(?i:bearer|basic|token) +`)
	// noSecret matches a variable, a path, a flag and a switch.
	noSecret = regexp.MustCompile(`\$\{|^%\w+%$|^[/~.-]|^[A-Za-z]:\\|^(?i:true|false|none)$`)
)

// Literals finds the entry's secrets by the names that they stand under.
func (e Entry) Literals() []Literal {
	var found []Literal
	add := func(name, value string) {
		name, value = strings.TrimLeft(name, "-"), scheme.ReplaceAllString(value, "")
		if !secretName.MatchString(name) || len(value) < 4 || noSecret.MatchString(value) ||
			slices.ContainsFunc(found, func(l Literal) bool { return l.Value == value }) {
			return
		}
		for slices.ContainsFunc(found, func(l Literal) bool { return l.Name == name }) {
			name += "_"
		}
		found = append(found, Literal{name, value})
	}
	for _, pairs := range []map[string]string{e.Env, e.Headers} {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			add(key, pairs[key])
		}
	}
	for i, arg := range e.Args {
		if i > 0 && strings.HasPrefix(e.Args[i-1], "--") && !strings.ContainsAny(arg, " \t\n") {
			add(e.Args[i-1], arg)
		}
	}
	e.Map(func(text string) string {
		for _, match := range inAddress.FindAllStringSubmatch(text, -1) {
			add("password", match[1])
		}
		for _, match := range inJSON.FindAllStringSubmatch(text, -1) {
			add(match[1], match[2])
		}
		for part := range strings.SplitSeq(text, "?") {
			for _, match := range assigned.FindAllStringSubmatch(part, -1) {
				add(match[1], match[2])
			}
		}
		return text
	})
	return found
}

// Masked returns the entry without its secrets.
func (e Entry) Masked() Entry { return e.Replacing(Literal.Mask) }

// Replacing returns the entry with other text in place of each secret. Only a whole value is replaced, so that the
// password postgres leaves the rest of its address alone.
func (e Entry) Replacing(with func(Literal) string) Entry {
	for _, literal := range e.Literals() {
		whole := regexp.MustCompile(`(^|[=: "])` + regexp.QuoteMeta(literal.Value) + `($|[@&"\s])`)
		replacement := "${1}" + strings.ReplaceAll(with(literal), "$", "$$") + "${2}"
		e = e.Map(func(text string) string { return whole.ReplaceAllString(text, replacement) })
	}
	return e
}
