package generate

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

var errOffForm = errors.New("The model's reply did not fit the form that it was given. Try again, or pick another model.")

const (
	maxParts    = 8
	maxExamples = 3
)

func planForm(offered []need) *jsonschema.Schema {
	takes := text()
	for _, n := range offered {
		takes.Enum = append(takes.Enum, n.label)
	}
	one := object(map[string]*jsonschema.Schema{"part": text(), "takes": takes}, "part", "takes")
	return object(map[string]*jsonschema.Schema{"parts": list(one, maxParts)}, "parts")
}

// textsForm leaves it to the model whether to write the fields that are not required.
func textsForm(required ...string) *jsonschema.Schema {
	return object(map[string]*jsonschema.Schema{
		"name": text(), "description": text(), "instructions": text(), "requests": list(text(), maxExamples),
	}, required...)
}

func text() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

func list(item *jsonschema.Schema, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: item, MinItems: new(1), MaxItems: &most}
}

func object(properties map[string]*jsonschema.Schema, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: properties, Required: required, PropertyOrder: required}
}

// read checks a whole reply against its form, since some servers do not enforce one on every model. Those also let a
// model put words or a code fence around it.
func read(reply string, form *jsonschema.Schema, into any) error {
	resolved, err := form.Resolve(nil)
	if err != nil {
		return err
	}
	var filled json.RawMessage
	var value any
	if json.NewDecoder(strings.NewReader(fromBrace(reply))).Decode(&filled) != nil || json.Unmarshal(filled, &value) != nil ||
		resolved.Validate(value) != nil || json.Unmarshal(filled, into) != nil {
		return errOffForm
	}
	return nil
}

// glimpse reads the texts of a reply that is still arriving, if it stops in or after one of them.
func glimpse(unfinished string) (written texts, isReadable bool) {
	for _, ending := range []string{`"}`, `"]}`, `}`, `]}`} {
		if json.Unmarshal([]byte(fromBrace(unfinished)+ending), &written) == nil {
			return written, true
		}
	}
	return texts{}, false
}

func fromBrace(reply string) string {
	_, rest, _ := strings.Cut(reply, "{")
	return "{" + rest
}
