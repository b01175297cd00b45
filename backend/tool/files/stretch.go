package files

import (
	"bytes"
	"regexp/syntax"
	"unicode/utf8"
)

// stretch is a run of characters of one class, such as that of [0-9]{4}. It stands in for a needle in a pattern that
// has no literal.
type stretch struct {
	members [256]bool
	length  int
	// commonness grows with the share of ordinary text that the class matches.
	commonness int
}

// requiredStretch returns the most telling stretch that every match holds, or nil.
func requiredStretch(tree *syntax.Regexp) (best *stretch) {
	switch tree.Op {
	case syntax.OpCharClass:
		return stretchOf(tree.Rune)
	case syntax.OpRepeat:
		if best = requiredStretch(tree.Sub[0]); tree.Min == 0 {
			return nil
		} else if tree.Sub[0].Op == syntax.OpCharClass {
			best.length = tree.Min
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if s := requiredStretch(part); best == nil || s != nil && s.length*best.commonness > best.length*s.commonness {
				best = s
			}
		}
	default:
	}
	return best
}

// stretchOf takes a class as pairs of bounds. One that reaches past ASCII gets every byte that is not ASCII.
func stretchOf(bounds []rune) *stretch {
	s := &stretch{length: 1}
	for b := range s.members {
		for i := 0; i < len(bounds); i += 2 {
			s.members[b] = s.members[b] || bounds[i] <= rune(b) && rune(b) <= bounds[i+1] || b >= utf8.RuneSelf && bounds[i+1] >= utf8.RuneSelf
		}
		if s.members[b] = s.members[b] && b != '\n'; s.members[b] && b < utf8.RuneSelf {
			s.commonness += 1 + len(commonestFirst) - rarity(byte(b))
		}
	}
	return s
}

// appendLines appends the offset of each line that holds the stretch. It checks from the far end, and so skips ahead.
func (s *stretch) appendLines(starts []int, text []byte) []int {
	for from := 0; from+s.length <= len(text); {
		at := from + s.length - 1
		for at >= from && s.members[text[at]] {
			at--
		}
		if at < from {
			starts = append(starts, bytes.LastIndexByte(text[:from], '\n')+1)
			at = from + len(firstLine(text[from:]))
		}
		from = at + 1
	}
	return starts
}
