package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/prompt"
	"drover/backend/tool"
)

const (
	maxTools            = 1000
	maxDescriptionBytes = 1000
)

// definition is a tool as its server describes it.
type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	SeemsToRead bool            `json:"seems_to_read"`
}

var (
	wordOfName    = regexp.MustCompile(`[A-Z]?[a-z]+`)
	readingWords  = strings.Fields("get list read search find show describe log diff status view lookup count")
	changingWords = strings.Fields("and or set add create write update delete remove replace edit run exec execute send post put mark clear reset")
)

// seemsToRead takes the server's word for it. Where it gives none, the name must leave no doubt.
func seemsToRead(t protocol.Tool) bool {
	if hint := t.Annotations.ReadOnlyHint; hint != nil {
		return *hint
	}
	words := strings.Fields(strings.ToLower(strings.Join(wordOfName.FindAllString(t.Name, -1), " ")))
	among := func(list []string) func(string) bool {
		return func(word string) bool { return slices.Contains(list, word) }
	}
	return slices.ContainsFunc(words[:min(2, len(words))], among(readingWords)) && !slices.ContainsFunc(words, among(changingWords))
}

// compiled is a definition with what is worked out from it once.
type compiled struct {
	definition
	flat *jsonschema.Schema
	// original is nil for a schema that cannot be compiled here. The server still checks its calls.
	original func() *jsonschema.Resolved
}

// compileAll never returns nil. It orders the tools by name, which keeps prompts stable.
func compileAll(tools []definition) []*compiled {
	all := []*compiled{}
	for _, t := range tools {
		all = append(all, &compiled{definition: t, flat: flatten(t.Schema), original: sync.OnceValue(func() *jsonschema.Resolved {
			var schema jsonschema.Schema
			if json.Unmarshal(t.Schema, &schema) != nil {
				return nil
			}
			if !strings.Contains(schema.Schema, "draft-07") {
				schema.Schema = ""
			}
			resolved, _ := schema.Resolve(nil) // with no loader, it fetches nothing
			return resolved
		})})
	}
	slices.SortStableFunc(all, func(a, b *compiled) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func (c *compiled) summary() string {
	sentence, _, _ := strings.Cut(c.Description, ". ")
	return prompt.Headline(sentence, 100)
}

var folderName = regexp.MustCompile(`^((repo|repository|project|workspace|working|work)(path|dir|directory|root|folder)|cwd)$`)

// folders lists the required parameters that name the folder to work in. For a server on this machine that is the
// workspace, whose path a model does not know.
func (c *compiled) folders(entry mcpconfig.Entry) []string {
	return slices.DeleteFunc(slices.Clone(c.flat.Required), func(name string) bool {
		return entry.Type != mcpconfig.Stdio || c.flat.Properties[name].Type != "string" || !folderName.MatchString(document.Fold(name))
	})
}

func (c *compiled) spec(entry mcpconfig.Server) llm.ToolSpec {
	schema := *c.flat
	if folders := c.folders(entry.Entry); len(folders) > 0 {
		schema.Properties = maps.Clone(schema.Properties)
		schema.Required = slices.DeleteFunc(slices.Clone(schema.Required), func(name string) bool { return slices.Contains(folders, name) })
		for _, name := range folders {
			schema.Properties[name] = &jsonschema.Schema{Type: "string", Description: "Default: the workspace"}
		}
	}
	parameters, _ := json.Marshal(schema) // flatten makes only what encodes
	return llm.ToolSpec{Name: mcpconfig.ToolName(entry.Name, c.Name), Description: brief(c.Description, maxDescriptionBytes), Parameters: parameters}
}

// conform leaves valid arguments as they are, and repairs others where their meaning is plain.
func (c *compiled) conform(args map[string]any) (map[string]any, error) {
	isKnown := func(name string) bool { return c.flat.Properties[name] != nil || c.flat.AdditionalProperties != nil }
	allKnown := !slices.ContainsFunc(slices.Collect(maps.Keys(args)), func(name string) bool { return !isKnown(name) })
	if allKnown && c.original() != nil && c.validate(args) == nil {
		return args, nil
	}
	args, err := tool.Coerce(c.flat, args)
	if err == nil {
		err = c.validate(args)
	}
	if err != nil {
		return nil, fmt.Errorf("%w The parameters are: %s.", err, cmp.Or(strings.Join(c.flat.PropertyOrder, ", "), "none"))
	}
	return args, nil
}

func (c *compiled) validate(args map[string]any) error {
	if c.original() == nil {
		return nil
	}
	var plain any // the validator takes a json.Number for a string
	encoded, _ := json.Marshal(args)
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return fmt.Errorf("The arguments are not valid: %w.", err)
	}
	if err := c.original().Validate(plain); err != nil {
		return fmt.Errorf("The arguments are not valid: %s.", brief(strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error()), 400))
	}
	return nil
}

// brief puts a text on one line of about limit bytes.
func brief(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= limit {
		return text
	}
	return tool.Clip(text, limit) + "…"
}
