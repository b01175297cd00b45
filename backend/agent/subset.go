package agent

import (
	"maps"
	"slices"
	"strings"

	gonja "github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"drover/backend/config/document"
)

// Templates come with cloned projects, and gonja can read files, recurse and allocate without limit. So only a subset
// of Jinja2 is rendered: one with no includes, macros or calls, in which no value can be doubled and no loop nested.
var (
	allowedTags    = []string{"if", "elif", "else", "endif", "for", "endfor", "set", "raw", "endraw"}
	allowedFilters = []string{"capitalize", "default", "first", "float", "int", "join", "last", "length", "list", "lower", "map", "string", "title", "trim", "upper"}
	allowedMethods = []string{"startswith", "endswith", "lower", "upper", "strip"}
	allowedTests   = []string{"defined", "undefined", "none", "string", "number"}
	keywords       = []string{"if", "else", "true", "false", "none", "True", "False", "None"}
	loopAttributes = []string{"name", "index", "index0", "first", "last", "length"}
	allowedSymbols = []tokens.Type{
		tokens.String, tokens.Integer, tokens.Float, tokens.Dot, tokens.Comma, tokens.Pipe, tokens.Assign,
		tokens.LeftBracket, tokens.RightBracket, tokens.LeftParenthesis, tokens.RightParenthesis,
		tokens.Equals, tokens.Ne, tokens.GreaterThan, tokens.GreaterThanOrEqual, tokens.LowerThan, tokens.LowerThanOrEqual,
		tokens.And, tokens.Or, tokens.Not, tokens.In, tokens.Is, tokens.Subtraction, tokens.Division, tokens.FloorDivision,
	}
)

const (
	maxTags           = 200
	maxTagTokens      = 64
	maxLiteralBytes   = 2000
	maxSeparatorBytes = 16
)

// checker refuses what is outside the subset, and any unknown name, even in a branch that is not taken today.
type checker struct {
	objects scope
	locals  map[string]bool
	inLoop  bool
}

func checkTemplate(source string, options *gonja.Config, objects scope) error {
	c := checker{objects: objects, locals: map[string]bool{}}
	var opening *tokens.Token
	var tag []*tokens.Token
	count, line := 0, 0
	stream := tokens.LexAll(source, options)
	for ; !stream.End(); stream.Next() {
		token := stream.Current()
		line = token.Line
		switch {
		case opening == nil:
			if token.Type == tokens.BlockBegin || token.Type == tokens.VariableBegin {
				opening, tag = token, nil
			}
		case token.Type != tokens.BlockEnd && token.Type != tokens.VariableEnd:
			tag = append(tag, token)
		default:
			if count++; count > maxTags || len(tag) > maxTagTokens {
				return document.Flawf(line, "A template may have %d tags of %d words each. Simplify it.", maxTags, maxTagTokens)
			}
			if err := c.checkTag(opening, tag); err != nil {
				return err
			}
			opening = nil
		}
	}
	if opening != nil {
		line = opening.Line
	}
	if opening != nil || stream.IsError() {
		return document.Flawf(line, "A template tag is malformed or not closed. Fix it, or put literal braces between {%% raw %%} and {%% endraw %%}.")
	}
	return nil
}

func (c *checker) checkTag(opening *tokens.Token, tag []*tokens.Token) error {
	if opening.Type == tokens.VariableBegin || len(tag) == 0 {
		return c.checkExpression(tag)
	}
	name, rest := tag[0], tag[1:]
	switch {
	case !slices.Contains(allowedTags, name.Val):
		return unsupported(name, allowedTags)
	case name.Val == "endfor":
		c.inLoop = false
	case name.Val == "for":
		if c.inLoop || len(rest) < 3 || rest[1].Type != tokens.In || !isShortList(rest[2:]) {
			return document.Flawf(name.Line, "A loop must go over a written list, subagent.tools or subagent.mcp_servers, and cannot hold another loop.")
		}
		c.inLoop = true
		return c.define(rest[0], rest[2:])
	case name.Val == "set":
		if c.inLoop || len(rest) < 3 || rest[1].Type != tokens.Assign || c.usesLocal(rest[2:]) {
			return document.Flawf(name.Line, "Write set as {%% set name = value %%}, outside loops, with a value that uses no other set name.")
		}
		return c.define(rest[0], rest[2:])
	}
	return c.checkExpression(rest)
}

func (c *checker) define(name *tokens.Token, value []*tokens.Token) error {
	if _, taken := c.objects[name.Val]; taken {
		return document.Flawf(name.Line, "The name %s is taken. Choose another.", name.Val)
	}
	err := c.checkExpression(value)
	c.locals[name.Val] = true
	return err
}

// usesLocal reports whether an expression reads a name that the template defined.
func (c *checker) usesLocal(expression []*tokens.Token) bool {
	for i, token := range expression {
		if token.Type == tokens.Name && c.locals[token.Val] && (i == 0 || expression[i-1].Type != tokens.Dot) {
			return true
		}
	}
	return false
}

// isShortList accepts a list of literals or one of the definition's own lists, and so no text to loop over by letter.
func isShortList(expression []*tokens.Token) bool {
	last := len(expression) - 1
	if last == 2 && expression[0].Val == "subagent" {
		return expression[2].Val == "tools" || expression[2].Val == "mcp_servers"
	}
	return last > 0 && expression[0].Type == tokens.LeftBracket && !slices.ContainsFunc(expression[1:last], func(t *tokens.Token) bool {
		return t.Type != tokens.String && t.Type != tokens.Integer && t.Type != tokens.Comma
	})
}

func (c *checker) checkExpression(expression []*tokens.Token) error {
	at := func(i int) *tokens.Token {
		if i < 0 || i >= len(expression) {
			return &tokens.Token{Type: tokens.EOF}
		}
		return expression[i]
	}
	for i, token := range expression {
		var known []string
		before, after := at(i-1).Type, at(i+1).Type
		switch {
		case len(token.Val) > maxLiteralBytes:
			return document.Flawf(token.Line, "This text is too long for a tag. Write it outside the braces.")
		case token.Type == tokens.LeftParenthesis && c.isComputed(at(i-1)),
			token.Type != tokens.Name && !slices.Contains(allowedSymbols, token.Type):
			return document.Flawf(token.Line, "Templates cannot use %q here. To put values together, write one {{ }} after another.", token.Val)
		case token.Type != tokens.Name, token.Val == "attribute" && after == tokens.Assign:
			continue
		case before == tokens.Pipe:
			known = allowedFilters
		case before == tokens.Is, before == tokens.Not && at(i-2).Type == tokens.Is:
			known = allowedTests
		case before == tokens.Dot && after == tokens.LeftParenthesis:
			known = allowedMethods
		case before == tokens.Dot && c.objects[at(i-2).Val] != nil:
			known = slices.Sorted(maps.Keys(c.objects[at(i-2).Val]))
		case before == tokens.Dot:
			known = loopAttributes
		case slices.Contains(keywords, token.Val), c.inLoop && token.Val == "loop":
			continue
		default:
			known = slices.Concat(slices.Sorted(maps.Keys(c.objects)), slices.Sorted(maps.Keys(c.locals)))
		}
		if !slices.Contains(known, token.Val) {
			return unsupported(token, known)
		}
	}
	return nil
}

// isComputed reports whether a value that ends with this token is the template's own, and so may not be called.
func (c *checker) isComputed(last *tokens.Token) bool {
	return last.Type == tokens.RightParenthesis || last.Type == tokens.RightBracket || (last.Type == tokens.Name && c.locals[last.Val])
}

func unsupported(token *tokens.Token, known []string) error {
	return document.Flawf(token.Line, "The template cannot use %q here. It can use: %s.", token.Val, strings.Join(known, ", "))
}
