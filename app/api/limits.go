package api

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const (
	maxNameLength = 4096
	maxListItems  = 100_000
)

// names are the keys of a body that hold a name, a path or a key, wherever they stand.
var names = []string{"workspace", "path", "name", "id", "agent", "chat", "model", "source", "replaces", "version", "turn", "run", "value"}

// limitInputs gives every parameter, name and list that has no limit of its own the usual one, so none is forgotten.
func limitInputs(api huma.API) {
	seen := map[*huma.Schema]bool{}
	var limit func(schema *huma.Schema, isName bool)
	limit = func(schema *huma.Schema, isName bool) {
		if schema != nil && schema.Ref != "" {
			schema = api.OpenAPI().Components.Schemas.SchemaFromRef(schema.Ref)
		}
		if schema == nil || seen[schema] {
			return
		}
		seen[schema] = true
		if schema.Type == huma.TypeArray {
			schema.MaxItems = cmp.Or(schema.MaxItems, new(maxListItems))
		} else if schema.Type == huma.TypeString && isName {
			schema.MaxLength = cmp.Or(schema.MaxLength, new(maxNameLength))
		}
		limit(schema.Items, false)
		for key, property := range schema.Properties {
			limit(property, slices.Contains(names, key))
		}
		schema.PrecomputeMessages()
	}
	for _, path := range api.OpenAPI().Paths {
		for _, operation := range []*huma.Operation{path.Get, path.Post, path.Put, path.Patch, path.Delete} {
			if operation == nil {
				continue
			}
			for _, parameter := range operation.Parameters {
				limit(parameter.Schema, true)
			}
			if operation.RequestBody != nil {
				limit(operation.RequestBody.Content["application/json"].Schema, false)
			}
		}
	}
}

var overLimit = regexp.MustCompile(`^expected (array)? ?length <= (\d+)$`)

// explainRefusal words the library's refusal of a size as a sentence, and never sends a refused value back.
func explainRefusal(_ huma.Context, _ string, body any) (any, error) {
	refusal, isRefusal := body.(*huma.ErrorModel)
	if !isRefusal {
		return body, nil
	}
	if refusal.Status == http.StatusRequestEntityTooLarge {
		refusal.Detail = fmt.Sprintf("A request can hold at most %d MiB. Send less at once.", MaxBodyBytes>>20)
	}
	for _, flaw := range refusal.Errors {
		flaw.Value = nil
		if over := overLimit.FindStringSubmatch(flaw.Message); over != nil {
			_, field, _ := strings.Cut(flaw.Location, ".")
			unit := map[string]string{"": "characters", "array": "entries"}[over[1]]
			refusal.Detail, refusal.Errors = fmt.Sprintf("The %s can have %s %s at most. Shorten it.", field, over[2], unit), nil
			break
		}
	}
	return refusal, nil
}
