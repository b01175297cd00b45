package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"drover/backend/config/document"
)

// Output is the shape that an agent's report must have.
type Output struct {
	// JSON is the JSON Schema.
	JSON json.RawMessage
	*jsonschema.Resolved
}

const maxOutputBytes = 16_000

// readOutput takes a JSON Schema or a JSON Type Definition (RFC 8927).
func (d *draft) readOutput(f document.Field) error {
	output, err := outputOf(f)
	if err != nil {
		return document.Flawf(f.Line, "output is not a JSON Schema or a JSON Type Definition: %v.", err)
	}
	d.Output, d.Written.Output = output, string(output.JSON)
	return nil
}

func outputOf(f document.Field) (*Output, error) {
	var written map[string]any
	if err := f.Node.Decode(&written); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(written)
	if err != nil || len(encoded) > maxOutputBytes {
		return nil, fmt.Errorf("it must be plain data of at most %d bytes", maxOutputBytes)
	}
	schema := new(jsonschema.Schema)
	if definition, isJTD := asTypeDefinition(encoded); isJTD {
		schema = definition.schema()
	} else if err := json.Unmarshal(encoded, schema); err != nil {
		return nil, err
	}
	if encoded, err = json.Marshal(schema); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil) // with no loader, no reference can reach a file or an address
	return &Output{JSON: encoded, Resolved: resolved}, err
}

type typeDefinition struct {
	Definitions          map[string]typeDefinition
	Ref, Type            string
	Enum                 []string
	Elements, Values     *typeDefinition
	Properties           map[string]typeDefinition
	OptionalProperties   map[string]typeDefinition
	AdditionalProperties bool
	Discriminator        string
	Mapping              map[string]typeDefinition
	Nullable             bool
	Metadata             map[string]any
}

// asTypeDefinition succeeds only if every key is one of that format's and no type is JSON Schema's alone.
func asTypeDefinition(encoded []byte) (definition typeDefinition, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(string(encoded)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&definition)
	return definition, err == nil && !slices.Contains([]string{"object", "array"}, definition.Type)
}

func (t typeDefinition) schema() *jsonschema.Schema {
	schema := t.form()
	schema.Description, _ = t.Metadata["description"].(string)
	if t.Nullable {
		schema = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: "null"}}}
	}
	schema.Defs = schemasOf(t.Definitions)
	return schema
}

func (t typeDefinition) form() *jsonschema.Schema {
	switch {
	case t.Ref != "":
		return &jsonschema.Schema{Ref: "#/$defs/" + t.Ref}
	case t.Enum != nil:
		schema := &jsonschema.Schema{Type: "string"}
		for _, value := range t.Enum {
			schema.Enum = append(schema.Enum, value)
		}
		return schema
	case t.Elements != nil:
		return &jsonschema.Schema{Type: "array", Items: t.Elements.schema()}
	case t.Values != nil:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: t.Values.schema()}
	case t.Discriminator != "":
		schema := new(jsonschema.Schema)
		for _, tag := range slices.Sorted(maps.Keys(t.Mapping)) {
			variant := t.Mapping[tag]
			variant.Properties = merged(variant.Properties, map[string]typeDefinition{t.Discriminator: {Enum: []string{tag}}})
			schema.AnyOf = append(schema.AnyOf, variant.schema())
		}
		return schema
	case t.Properties != nil || t.OptionalProperties != nil:
		schema := &jsonschema.Schema{Type: "object", Required: slices.Sorted(maps.Keys(t.Properties))}
		schema.Properties = schemasOf(merged(t.Properties, t.OptionalProperties))
		if !t.AdditionalProperties {
			schema.AdditionalProperties = &jsonschema.Schema{Not: new(jsonschema.Schema)}
		}
		return schema
	case strings.Contains(t.Type, "int"):
		return &jsonschema.Schema{Type: "integer"}
	case strings.HasPrefix(t.Type, "float"):
		return &jsonschema.Schema{Type: "number"}
	case t.Type == "timestamp":
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	default:
		return &jsonschema.Schema{Type: t.Type}
	}
}

func schemasOf(definitions map[string]typeDefinition) map[string]*jsonschema.Schema {
	if len(definitions) == 0 {
		return nil
	}
	schemas := map[string]*jsonschema.Schema{}
	for name, definition := range definitions {
		schemas[name] = definition.schema()
	}
	return schemas
}

func merged(a, b map[string]typeDefinition) map[string]typeDefinition {
	both := map[string]typeDefinition{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}
