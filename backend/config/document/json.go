package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"
)

const maxBrackets = 100_000

// ParseJSON reads JSON text as one field, which is empty if the text is. Comments and trailing commas are fine. The
// YAML parser would refuse some of JSON's escapes.
func ParseJSON(text string) (Field, error) {
	if strings.TrimSpace(text) == "" {
		return Text("The file", 0, ""), nil
	}
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return Field{}, Flawf(0, "This JSON has more than 100,000 lists and objects. Shorten it.")
	}
	if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil { // else the error below says where
		text = string(standard)
	}
	if syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); failed {
		return Field{}, Flawf(strings.Count(text[:max(syntax.Offset-1, 0)], "\n")+1,
			"This is not valid JSON (%v). Check the commas, quotes and brackets.", syntax)
	}
	reader := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	reader.decoder.UseNumber()
	root := reader.node()
	return Field{Key: "The file", Line: root.Line, Node: root}, nil
}

// jsonReader turns valid JSON into nodes that know their lines.
type jsonReader struct {
	decoder      *json.Decoder
	text         string
	offset, line int
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.decoder.Token() // the text is valid
	offset := int(r.decoder.InputOffset())
	r.line, r.offset = r.line+strings.Count(r.text[r.offset:offset], "\n"), offset
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		node.Tag = nullTag
	case string:
		node.Tag = "!!str"
	case json.Delim:
		node.Kind, node.Value = yaml.SequenceNode, ""
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.decoder.More() {
			node.Content = append(node.Content, r.node())
		}
		_, _ = r.decoder.Token() // the closing bracket
	}
	return node
}

var trees Cache[tree]

type tree struct {
	root Field
	err  error
}

// ReadTree reads a file of keys: JSON if it is named so, and else YAML. A missing file is empty, and so is the field
// that comes with an error, which is a Flaw. The field is shared, so it must not be changed.
func ReadTree(path string) (Field, error) {
	read := trees.Get(path, "", func() tree {
		parse := Parse
		if strings.EqualFold(filepath.Ext(path), ".json") {
			parse = ParseJSON
		}
		var root Field
		text, err := ReadOptional(path)
		if err == nil {
			root, err = parse(text)
		}
		if err == nil {
			_, err = root.Fields()
		}
		if err != nil {
			return tree{Text("The file", 0, ""), In(path, err)}
		}
		return tree{root: root}
	})
	return read.root, read.err
}
