package document

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
)

// Field is a YAML value with its key as written. Its methods read the value as a person meant it, whether or not it
// is quoted, and their errors are Flaws.
type Field struct {
	Key  string
	Line int
	Node *yaml.Node // never an alias
}

func newField(key string, line int, node *yaml.Node) Field {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Field{Key: key, Line: line, Node: node}
}

// Is reports whether the field has this key, in any case and with any separators.
func (f Field) Is(key string) bool { return Fold(f.Key) == Fold(key) }

// IsEmpty reports whether the value is null or blank.
func (f Field) IsEmpty() bool {
	return f.Node.Kind == yaml.ScalarNode && (f.Node.Tag == nullTag || strings.TrimSpace(f.Node.Value) == "")
}

// IsMap reports whether the value holds keys.
func (f Field) IsMap() bool { return f.Node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (f Field) IsList() bool { return f.Node.Kind == yaml.SequenceNode }

// Expected says what the value should have been.
func (f Field) Expected(what string) error {
	if f.Node.Kind == yaml.ScalarNode && !f.IsEmpty() {
		return Flawf(f.Line, "%s must be %s, not %.60q.", f.Key, what, f.Node.Value)
	}
	return Flawf(f.Line, "%s must be %s.", f.Key, what)
}

// Fields lists the keys of a map, with merges resolved. An empty value has none, and a repeated key is an error.
func (f Field) Fields() ([]Field, error) { return f.fields(map[*yaml.Node]bool{}) }

func (f Field) fields(merged map[*yaml.Node]bool) ([]Field, error) {
	if f.IsEmpty() || merged[f.Node] {
		return nil, nil
	}
	if !f.IsMap() {
		return nil, f.Expected(`a block of "key: value" lines`)
	}
	merged[f.Node] = true
	var fields, bases []Field
	lines := map[string]int{}
	for pair := range slices.Chunk(f.Node.Content, 2) {
		field := newField(pair[0].Value, pair[0].Line, pair[1])
		if pair[0].Tag == mergeTag {
			bases = append(bases, field.Items()...)
			continue
		}
		if first, repeated := lines[Fold(field.Key)]; repeated {
			return nil, Flawf(field.Line, "%s is already set on line %d. Keep one of the two, or join them.", field.Key, first)
		}
		lines[Fold(field.Key)] = field.Line
		fields = append(fields, field)
	}
	for _, base := range bases {
		inherited, err := base.fields(merged)
		if err != nil {
			return nil, err
		}
		for _, field := range inherited {
			if _, overridden := lines[Fold(field.Key)]; !overridden {
				lines[Fold(field.Key)] = field.Line
				fields = append(fields, field)
			}
		}
	}
	return fields, nil
}

// Find returns the field that has a key.
func Find(fields []Field, key string) (Field, bool) {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Is(key) }); i >= 0 {
		return fields[i], true
	}
	return Field{}, false
}

// Text makes a field of a text that stands on a line.
func Text(key string, line int, text string) Field {
	return Field{Key: key, Line: line, Node: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: line}}
}

// At follows keys down from a map. The field is empty if one of them is missing.
func (f Field) At(keys ...string) Field {
	for _, key := range keys {
		fields, _ := f.Fields() // what is not a sound map has no keys
		inner, found := Find(fields, key)
		if !found {
			return Text(key, f.Line, "")
		}
		f = inner
	}
	return f
}

// Items lists the entries of a list. Any other value is a list of one, unless it is empty.
func (f Field) Items() []Field {
	if f.IsEmpty() {
		return nil
	}
	if !f.IsList() {
		return []Field{f}
	}
	items := make([]Field, len(f.Node.Content))
	for i, node := range f.Node.Content {
		items[i] = newField("Each entry of "+f.Key, node.Line, node)
	}
	return items
}

// Text is the value without the space around it.
func (f Field) Text() (string, error) {
	switch {
	case f.IsEmpty():
		return "", nil
	case f.Node.Kind != yaml.ScalarNode:
		return "", f.Expected("text. If it is, put quotes around it")
	}
	return strings.TrimSpace(f.Node.Value), nil
}

// Choice looks the value up among folded spellings. Listed names the choices for the error.
func Choice[T any](f Field, spellings map[string]T, listed string) (T, error) {
	choice, known := spellings[Fold(f.Node.Value)]
	if !known {
		return choice, f.Expected(listed)
	}
	return choice, nil
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

// Bool reads true or false, or one of YAML's other words for them.
func (f Field) Bool() (bool, error) { return Choice(f, booleans, "true or false") }

// Number reads a number within bounds.
func (f Field) Number(low, high float64) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(f.Node.Value), 64)
	if err != nil || math.IsNaN(number) || number < low || number > high {
		return 0, f.Expected("a number from " + decimal(low) + " to " + decimal(high))
	}
	return number, nil
}

// Int reads a whole number within bounds.
func (f Field) Int(low, high int) (int, error) {
	number, err := f.Number(float64(low), float64(high))
	if err != nil || number != math.Trunc(number) {
		return 0, f.Expected("a whole number from " + strconv.Itoa(low) + " to " + strconv.Itoa(high))
	}
	return int(number), nil
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// Fold makes the snake, kebab and camel spellings of a word equal.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// Nearest returns the known word that a word most likely misspells, or "" if it is like none of them.
func Nearest(word string, known []string) string {
	word = Fold(word)
	nearest, best := "", min(3, len(word)/2+1)
	for _, candidate := range known {
		if len(word) > len(candidate)+best {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, Fold(candidate)); distance < best {
			nearest, best = candidate, distance
		}
	}
	return nearest
}
