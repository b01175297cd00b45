package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Arguments reads a tool's arguments, as models really write them, into the struct T.
//
// A field is required unless its json tag has omitempty. Its jsonschema tag is its description, and its alias tag
// lists, with commas, other names that models use for it. Names match in any case, with or without _ and -.
type Arguments[T any] struct {
	tool    string
	schema  *jsonschema.Schema
	aliases map[string]string
	example []byte
	strict  bool
}

// NewArguments derives the schema from T. It panics if T has none, which is a mistake in the program.
func NewArguments[T any](tool string, example T) *Arguments[T] {
	schema := must(jsonschema.For[T](nil))
	simplify(schema)
	aliases := map[string]string{}
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		for alias := range strings.FieldsFuncSeq(field.Tag.Get("alias"), func(r rune) bool { return r == ',' }) {
			aliases[fold(alias)] = name
		}
	}
	return &Arguments[T]{tool: tool, schema: schema, aliases: aliases, example: must(json.Marshal(example))}
}

// Schema is T's JSON Schema, with the properties in the order of its fields.
func (a *Arguments[T]) Schema() json.RawMessage { return must(json.Marshal(a.schema)) }

// Decode coerces and checks the arguments. Its error says what is wrong and shows one valid call.
func (a *Arguments[T]) Decode(raw json.RawMessage) (T, error) {
	args, problems := a.read(raw)
	if len(problems) > 0 {
		return args, fmt.Errorf("%s A valid %s call: %s", strings.Join(problems, " "), a.tool, a.example)
	}
	return args, nil
}

// Peek returns as much of the arguments as can be understood.
func (a *Arguments[T]) Peek(raw json.RawMessage) T {
	args, _ := a.read(raw)
	return args
}

func (a *Arguments[T]) read(raw json.RawMessage) (args T, problems []string) {
	given, err := Object(raw)
	if err != nil {
		return args, []string{err.Error()}
	}
	c := coercion{aliases: a.aliases, strict: a.strict}
	if err := json.Unmarshal(must(json.Marshal(c.object(a.schema, given))), &args); err != nil {
		c.report("The arguments do not fit: %v.", err)
	}
	return args, c.problems
}

// Object reads a call's arguments, with numbers as they were written. The map is never nil without an error.
func Object(raw json.RawMessage) (map[string]any, error) {
	value, err := parse(string(raw))
	if text, doublyEncoded := value.(string); doublyEncoded {
		value, err = parse(text)
	}
	given, isObject := value.(map[string]any)
	switch {
	case err == nil && value == nil:
		return map[string]any{}, nil
	case !isObject:
		return nil, errors.New("The arguments must be a JSON object.")
	}
	return given, nil
}

// Coerce fits arguments to a schema that has no Go type, and refuses parameters that it lacks. The schema must list
// its properties in PropertyOrder.
func Coerce(schema *jsonschema.Schema, given map[string]any) (map[string]any, error) {
	c := coercion{strict: true, wide: true}
	args := c.object(schema, given)
	if len(c.problems) > 0 {
		return nil, errors.New(strings.Join(c.problems, " "))
	}
	return args, nil
}

// coercion turns a value into the shape of a schema, and collects what cannot be turned.
type coercion struct {
	aliases map[string]string
	strict  bool
	// wide admits integers past 32 bits, which no built-in tool has a use for.
	wide     bool
	problems []string
}

// commentary is what models add to a call to explain it.
var commentary = []string{"description", "explanation", "reason", "thought", "justification"}

func (c *coercion) report(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

func (c *coercion) object(schema *jsonschema.Schema, given map[string]any) map[string]any {
	named := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name, value := c.property(schema, key), given[key]
		switch {
		case name == "" && schema.AdditionalProperties != nil:
			named[key] = value
		case name == "" && c.strict && value != nil && value != false && value != "" && !slices.Contains(commentary, fold(key)):
			c.report("There is no parameter %q.", key)
		case name == "" || value == nil || (value == "" || value == "null") && schema.Properties[name].Type != "string":
		case named[name] == nil || fold(key) == fold(name):
			named[name] = value
		}
	}
	for _, name := range schema.PropertyOrder {
		if value, present := named[name]; present {
			named[name] = c.value(schema.Properties[name], name, value)
		} else if slices.Contains(schema.Required, name) {
			c.report("The parameter %q is missing.", name)
		}
	}
	return named
}

// property returns the property that a key stands for, or "".
func (c *coercion) property(schema *jsonschema.Schema, key string) string {
	if schema.Properties[key] != nil {
		return key
	}
	for name := range schema.Properties {
		if fold(name) == fold(key) {
			return name
		}
	}
	if name := c.aliases[fold(key)]; schema.Properties[name] != nil {
		return name
	}
	return ""
}

func (c *coercion) value(schema *jsonschema.Schema, name string, value any) any {
	if schema == nil || schema.Type == "" {
		return value
	}
	if list, isList := value.([]any); isList && len(list) == 1 && schema.Type != "array" {
		value = list[0]
	}
	if text, isText := value.(string); isText && schema.Type != "string" {
		if schema.Type == "boolean" {
			text = strings.ToLower(text)
		}
		if parsed, err := parse(text); err == nil {
			value = parsed
		}
	}
	if schema.Type == "array" {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for i, item := range list {
			list[i] = c.value(schema.Items, name, item)
		}
		return list
	}
	if object, isObject := value.(map[string]any); isObject && schema.Type == "object" {
		return c.object(schema, object)
	}
	if scalar, fits := asScalar(schema.Type, value, c.wide); fits {
		return scalar
	}
	c.report("The parameter %q must be %s.", name, typeNames[schema.Type])
	return nil
}

var typeNames = map[string]string{
	"string": "a string", "integer": "a whole number", "number": "a number", "boolean": "true or false", "object": "an object",
}

func asScalar(want string, value any, wide bool) (scalar any, fits bool) {
	switch value := value.(type) {
	case string:
		return value, want == "string"
	case bool:
		if want == "string" {
			return fmt.Sprint(value), true
		}
		return value, want == "boolean"
	case json.Number:
		number, err := value.Float64()
		switch want {
		case "string":
			return value.String(), true
		case "boolean":
			return number == 1, number == 0 || number == 1
		case "integer":
			if whole, err := value.Int64(); err == nil && wide {
				return whole, true
			}
			return int32(number), err == nil && number == float64(int32(number))
		}
		return value, want == "number"
	}
	return nil, false
}

// parse reads one JSON value, keeping numbers as they were written. Empty text is null.
func parse(text string) (value any, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if !json.Valid([]byte(text)) {
		return nil, errors.New("not JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// simplify drops what costs tokens and tells a model nothing.
func simplify(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	schema.AdditionalProperties = nil
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil // The first is "null".
	}
	simplify(schema.Items)
	for _, property := range schema.Properties {
		simplify(property)
	}
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
