package files

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commonestFirst orders the characters of source code roughly by how often they occur.
const commonestFirst = " e\ttranisolcd,upm.f0()_\"h=g/1b:xyv2wk"

// needle is a literal to look for. It finds its rarest character with IndexByte, which is far quicker than a regexp.
type needle struct {
	// text is in lower case if foldCase is set.
	text     []byte
	foldCase bool
	rarest   int
}

// newNeedle keeps the longest stretch that is ASCII if case is ignored, since other letters change in length with it.
func newNeedle(literal string, foldCase bool) needle {
	if foldCase {
		var longest string
		for stretch := range strings.FieldsFuncSeq(strings.ToLower(literal), func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }) {
			if len(stretch) > len(longest) {
				longest = stretch
			}
		}
		literal = longest
	}
	n := needle{text: []byte(literal), foldCase: foldCase}
	for i, b := range n.text {
		if rarity(b) > rarity(n.text[n.rarest]) {
			n.rarest = i
		}
	}
	return n
}

func rarity(b byte) int {
	if rank := strings.IndexByte(commonestFirst, b); rank >= 0 {
		return rank
	}
	return len(commonestFirst)
}

// appendLines appends the offset of each line of the text that holds the needle. It may add a line twice.
func (n needle) appendLines(starts []int, text []byte) []int {
	forms := []byte{n.text[n.rarest]}
	if letter := forms[0]; n.foldCase && 'a' <= letter && letter <= 'z' {
		forms = append(forms, letter-'a'+'A')
	}
	for _, form := range forms {
		for from := n.rarest; from < len(text); from++ {
			offset := bytes.IndexByte(text[from:], form)
			if offset < 0 {
				break
			}
			if from += offset; n.standsAt(text[from-n.rarest:]) {
				starts = append(starts, bytes.LastIndexByte(text[:from], '\n')+1)
				from += len(firstLine(text[from:]))
			}
		}
	}
	return starts
}

func (n needle) standsAt(text []byte) bool {
	if len(text) < len(n.text) {
		return false
	}
	for i, want := range n.text {
		if got := text[i]; got != want && (!n.foldCase || got < 'A' || got > 'Z' || got-'A'+'a' != want) {
			return false
		}
	}
	return true
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}
