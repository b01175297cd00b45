package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	// Past these, a part is described only by its type. References can make a small schema endless.
	maxSchemaDepth = 8
	maxSchemaParts = 500
	maxNoteBytes   = 300
)

type object = map[string]any

// flatten rewrites a schema in the few keywords that Ollama passes on to a model. References are inlined, alternatives
// merged, and limits put into words. The result may allow more than the original, and never less.
func flatten(raw json.RawMessage) *jsonschema.Schema {
	var root object
	_ = json.Unmarshal(raw, &root) // anything else is a tool with no parameters
	f := flattener{root: root}
	flat := f.flatten(root, nil)
	flat.Type, flat.Description, flat.Enum, flat.Items = "object", "", nil, nil
	if flat.Properties == nil {
		flat.Properties = map[string]*jsonschema.Schema{}
		if !isOpen(root) {
			flat.AdditionalProperties = nil
		}
	}
	return flat
}

type flattener struct {
	root  object
	parts int
}

// flatten takes the references that led here, with "" for each plain level.
func (f *flattener) flatten(value any, path []string) *jsonschema.Schema {
	node, _ := value.(object)
	flat := &jsonschema.Schema{Type: typeOf(node)}
	if f.parts++; len(path) > maxSchemaDepth || f.parts > maxSchemaParts {
		return opened(flat)
	}
	deeper := append(slices.Clone(path), "")
	flat.Description, _ = node["description"].(string)
	flat.Enum, _ = node["enum"].([]any)
	if only, isConstant := node["const"]; isConstant {
		flat.Enum = []any{only}
	}
	if items, isOne := node["items"].(object); isOne {
		flat.Items = f.flatten(items, deeper)
	}
	properties, _ := node["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		setProperty(flat, name, f.flatten(properties[name], deeper))
	}
	if reference, isReference := node["$ref"].(string); isReference && !slices.Contains(path, reference) {
		both(flat, f.flatten(f.follow(reference), append(slices.Clone(path), reference)))
	} else if target, _ := f.follow(reference).(object); isReference {
		flat.Type = typeOf(target)
	}
	for _, part := range list(node["allOf"]) {
		both(flat, f.flatten(part, deeper))
	}
	if alternatives := slices.Concat(list(node["anyOf"]), list(node["oneOf"])); len(alternatives) > 0 {
		both(flat, f.either(alternatives, deeper))
	}
	for _, name := range list(node["required"]) {
		flat.Required = append(flat.Required, fmt.Sprint(name))
	}
	if isOpen(node) {
		flat.AdditionalProperties = &jsonschema.Schema{}
	}
	flat.Description = strings.TrimSpace(brief(flat.Description, maxNoteBytes) + limitsOf(node))
	return opened(ordered(flat))
}

func (f *flattener) follow(reference string) any {
	var at any = f.root
	pointer, isLocal := strings.CutPrefix(reference, "#")
	if !isLocal {
		return nil
	}
	for _, key := range strings.Split(pointer, "/")[1:] {
		node, _ := at.(object)
		at = node[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
	}
	return at
}

// either merges alternatives into one schema that allows each of them.
func (f *flattener) either(alternatives []any, path []string) *jsonschema.Schema {
	var merged *jsonschema.Schema
	for _, alternative := range alternatives {
		if next := f.flatten(alternative, path); next.Type != "null" {
			merged = union(cmp.Or(merged, next), next)
		}
	}
	return cmp.Or(merged, &jsonschema.Schema{})
}

func union(a, b *jsonschema.Schema) *jsonschema.Schema {
	if a == b {
		return a
	}
	if a == nil || b == nil {
		return nil
	}
	if a.Type != b.Type {
		kinds := cmp.Or(a.Type, a.Description, "any value") + " or " + cmp.Or(b.Type, b.Description, "any value")
		return &jsonschema.Schema{Description: brief(kinds, maxNoteBytes)}
	}
	merged := &jsonschema.Schema{Type: a.Type, Items: union(a.Items, b.Items), AdditionalProperties: cmp.Or(a.AdditionalProperties, b.AdditionalProperties)}
	if a.Description == b.Description {
		merged.Description = a.Description
	}
	if len(a.Enum) > 0 && len(b.Enum) > 0 {
		merged.Enum = slices.Concat(a.Enum, b.Enum)
	}
	for _, name := range slices.Concat(a.PropertyOrder, b.PropertyOrder) {
		first, second := a.Properties[name], b.Properties[name]
		setProperty(merged, name, union(cmp.Or(first, second), cmp.Or(second, first)))
	}
	merged.Required = slices.DeleteFunc(slices.Clone(a.Required), func(name string) bool { return !slices.Contains(b.Required, name) })
	return ordered(merged)
}

// both adds to a schema what another also demands.
func both(flat, other *jsonschema.Schema) {
	flat.Type, flat.Description, flat.Items = cmp.Or(flat.Type, other.Type), cmp.Or(flat.Description, other.Description), cmp.Or(flat.Items, other.Items)
	flat.Required, flat.AdditionalProperties = append(flat.Required, other.Required...), cmp.Or(flat.AdditionalProperties, other.AdditionalProperties)
	if flat.Enum == nil {
		flat.Enum = other.Enum
	}
	for name, property := range other.Properties {
		setProperty(flat, name, cmp.Or(flat.Properties[name], property))
	}
}

func setProperty(flat *jsonschema.Schema, name string, property *jsonschema.Schema) {
	if flat.Properties == nil {
		flat.Properties = map[string]*jsonschema.Schema{}
	}
	if property.Type == "" && property.Description == "" && property.Enum == nil {
		property = &jsonschema.Schema{Description: "any value"} // an empty schema is written as true, which Ollama refuses
	}
	flat.Properties[name] = property
}

// ordered puts the required properties first.
func ordered(flat *jsonschema.Schema) *jsonschema.Schema {
	var required, optional []string
	for _, name := range slices.Sorted(maps.Keys(flat.Properties)) {
		if slices.Contains(flat.Required, name) {
			required = append(required, name)
		} else {
			optional = append(optional, name)
		}
	}
	flat.Required, flat.PropertyOrder = required, slices.Concat(required, optional)
	return flat
}

// opened gives a schema the type that its other keywords imply, and lets an object with no properties hold any.
func opened(flat *jsonschema.Schema) *jsonschema.Schema {
	switch isNoText := func(value any) bool { _, isText := value.(string); return !isText }; {
	case flat.Type == "" && flat.Properties != nil:
		flat.Type = "object"
	case flat.Type == "" && len(flat.Enum) > 0 && !slices.ContainsFunc(flat.Enum, isNoText):
		flat.Type = "string"
	case flat.Type == "object" && flat.Properties == nil:
		flat.AdditionalProperties = &jsonschema.Schema{}
	}
	return flat
}

func isOpen(node object) bool {
	extra := node["additionalProperties"]
	return extra != nil && extra != false || node["patternProperties"] != nil
}

// typeOf passes over null, which a model says by leaving a parameter out.
func typeOf(node object) string {
	single := node["type"]
	if types := slices.DeleteFunc(slices.Clone(list(single)), func(t any) bool { return t == "null" }); len(types) == 1 {
		single = types[0]
	}
	name, _ := single.(string)
	return name
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

var limits = [][2]string{
	{"minimum", "at least %s"}, {"exclusiveMinimum", "over %s"}, {"maximum", "at most %s"}, {"exclusiveMaximum", "under %s"},
	{"multipleOf", "a multiple of %s"}, {"minLength", "at least %s characters"}, {"maxLength", "at most %s characters"},
	{"minItems", "at least %s items"}, {"maxItems", "at most %s items"}, {"pattern", "matching %s"}, {"format", "format %s"},
	{"default", "default %s"},
}

func limitsOf(node object) string {
	const noRealLimit = 1 << 52
	var words []string
	for _, limit := range limits {
		value := node[limit[0]]
		if number, _ := value.(float64); value != nil && max(number, -number) < noRealLimit {
			encoded, _ := json.Marshal(value) // it was read from JSON
			words = append(words, fmt.Sprintf(limit[1], brief(string(encoded), 80)))
		}
	}
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}
