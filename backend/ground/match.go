package ground

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/intent"
)

// termSet has one bit for each term of a request.
type termSet uint32

// hit is a line that holds terms.
type hit struct {
	line int
	has  termSet
	// defines holds the terms that are the whole name of what the line declares or assigns.
	defines termSet
	// inName holds the terms that are a part of that name.
	inName termSet
}

const (
	maxLineBytes         = 400
	shortestAbbreviation = 3
)

var (
	declaration = regexp.MustCompile(`^\s*(?:\w+ ){0,2}(?:func(?: \([^)]*\))?|def|class|type|const|var|let|fn|function|interface|struct|enum|trait|#define)\s+\*?$`)
	signature   = regexp.MustCompile(`^\s*(?:(?:public|private|protected|static|final|async|export)\s+)+(?:[\w<>\[\],.*]+\s+)?$`)
	assigned    = regexp.MustCompile(`^["']?\s*(?::|=[^=]|[\w.\[\]]+\s+=[^=])`)
)

// hitsIn finds the terms in a text, in line order.
func hitsIn(text []byte, terms []intent.Term) []hit {
	lower := lowerASCII(text)
	byLine := map[int]hit{}
	for i, term := range terms {
		opening := []byte(term.Stem)
		if !term.Exact {
			opening = opening[:min(len(opening), shortestAbbreviation)]
		}
		line, counted := 0, 0
		for from := 0; ; {
			offset := bytes.Index(lower[from:], opening)
			if offset < 0 {
				break
			}
			start := from + offset
			from = start + len(opening)
			isWord, isNamePart := spells(text, lower, start, term)
			if !isWord && !isNamePart {
				continue
			}
			before, after, isShort := lineAround(text, start)
			inName := isShort && InDeclaredName(before, after)
			if !isShort || !isWord && !inName {
				continue
			}
			line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
			found := byLine[line]
			found.line, found.has = line, found.has|1<<i
			if inName {
				found.inName |= 1 << i
			}
			if inName && isWholeName(before, after, term) {
				found.defines |= 1 << i
			}
			byLine[line] = found
		}
	}
	return slices.SortedFunc(maps.Values(byLine), func(a, b hit) int { return a.line - b.line })
}

// lineAround splits the line at an offset. A very long line is data or minified code, and is passed over.
func lineAround(text []byte, at int) (before, after []byte, isShort bool) {
	before, after = text[max(0, at-maxLineBytes):at], text[at:min(len(text), at+maxLineBytes)]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return before, after, len(before)+len(after) < maxLineBytes
}

// spells reports whether the term stands at an offset as a word, or else as names hold words: cut short, as in
// bufSize, or run together, as in MAXSIZE.
func spells(text, lower []byte, at int, term intent.Term) (isWord, isNamePart bool) {
	hasStem := bytes.HasPrefix(lower[at:], []byte(term.Stem))
	if !startsWord(text, at) {
		return false, hasStem && !term.Exact && len(term.Stem) > shortestAbbreviation && isUpper(text[at])
	}
	if hasStem {
		return !term.Exact && len(term.Stem) > shortestAbbreviation && !isDigit(text[at]) || endsWord(text, at+len(term.Stem)), false
	}
	end := at + 1
	for end < len(text) && isLetter(text[end]) && !startsWord(text, end) {
		end++
	}
	isPart := at > 0 && isNameByte(text[at-1]) || end < len(text) && isNameByte(text[end]) // "port" alone is no short form of "Portugal"
	return false, isPart && strings.HasPrefix(term.Stem, string(lower[at:end]))
}

// InDeclaredName reports whether a place in a line lies in the name that the line declares or assigns.
func InDeclaredName(before, after []byte) bool {
	isName := func(r rune) bool { return r < utf8.RuneSelf && isNameByte(byte(r)) }
	before, after = bytes.TrimRightFunc(before, isName), bytes.TrimLeftFunc(after, isName)
	switch indent := bytes.Trim(before, " \t\"'-"); string(indent) {
	case "", "self.", "this.":
		return assigned.Match(after)
	default:
		return declaration.Match(before) || signature.Match(before)
	}
}

func isWholeName(before, after []byte, term intent.Term) bool {
	size := len(term.Text)
	return (len(before) == 0 || !isNameByte(before[len(before)-1])) &&
		len(after) >= size && bytes.EqualFold(after[:size], []byte(term.Text)) && (len(after) == size || !isNameByte(after[size]))
}

// startsWord and endsWord also see the joints of snake_case and camelCase.
func startsWord(text []byte, at int) bool {
	return at == 0 || !isLetter(text[at-1]) || isUpper(text[at]) && (!isUpper(text[at-1]) || at+1 < len(text) && isLower(text[at+1]))
}

func endsWord(text []byte, at int) bool {
	if at < len(text) && text[at] == 's' {
		at++
	}
	if at < len(text) && isDigit(text[at]) && isDigit(text[at-1]) {
		return false
	}
	return at == len(text) || !isLetter(text[at]) || isUpper(text[at]) && !isUpper(text[at-1])
}

func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool   { return isUpper(b) || isLower(b) }
func isNameByte(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' }
func isDigit(b byte) bool    { return '0' <= b && b <= '9' }

// lowerASCII keeps every offset, which bytes.ToLower does not.
func lowerASCII(text []byte) []byte {
	lower := make([]byte, len(text))
	for i, b := range text {
		if isUpper(b) {
			b += 'a' - 'A'
		}
		lower[i] = b
	}
	return lower
}
