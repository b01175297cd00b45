package document

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// Parse reads YAML text as one field, which is empty if the text is.
func Parse(text string) (Field, error) {
	documents, err := decode(text)
	switch {
	case err != nil:
		return Field{}, explain(text, err)
	case len(documents) > 1:
		return Field{}, Flawf(documents[1].Line, "A second YAML document starts here. Remove the --- line above it.")
	case len(documents) == 0:
		documents = append(documents, &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag})
	}
	return Field{Key: "The file", Line: documents[0].Line, Node: documents[0]}, nil
}

// decode returns the root of each document that is not empty.
func decode(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != nullTag {
			roots = append(roots, root)
		}
	}
}

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// explain finds the first line that causes the error, because the parser often names the start of the enclosing block.
func explain(text string, err error) Flaw {
	cause := func(err error) string { return errorPrefix.ReplaceAllString(err.Error(), "") }
	lines := strings.SplitAfter(text, "\n")
	index := sort.Search(len(lines)-1, func(i int) bool {
		_, early := decode(strings.Join(lines[:i+1], ""))
		return early != nil && cause(early) == cause(err)
	})
	fix := "Check the indentation, close any quote or bracket, and put quotes around text that holds a colon."
	if strings.HasPrefix(strings.TrimLeft(lines[index], " "), "\t") {
		fix = "Indent with spaces, not tabs."
	} else if strings.Contains(lines[max(index-1, 0)]+lines[index], "\u00a0") {
		fix = "There is a non-breaking space on this line or the one above, as text copied from a web page has. Type the spaces again."
	}
	return Flawf(index+1, "This is not valid YAML (%s). %s", cause(err), fix)
}
