package lsp

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"drover/backend/ground"
)

// place is where a symbol's name is written. Models cannot count columns, so Drover finds the places for them.
type place struct {
	file string
	at   position
	rank rank
}

// rank says how likely a place is to mean the symbol that was asked for.
type rank int

const (
	inComment rank = iota
	use
	// local is a declaration that is indented: a method or a field, but more often a variable.
	local
	declaration
	// qualified is a declaration with the qualifier on its line, as Total's is for "Cart.Total".
	qualified
	// spelledOut has the name with its qualifier.
	spelledOut
)

var identifier = regexp.MustCompile(`[\pL\pN_$]+`)

// placesOf lists the places of a symbol such as "total" or "Cart.Total", likeliest first.
func (q *query) placesOf(ctx context.Context, files []string) ([]place, error) {
	withoutArguments, _, _ := strings.Cut(strings.TrimLeft(q.args.Symbol, "("), "(")
	parts := identifier.FindAllString(withoutArguments, -1)
	if len(parts) == 0 {
		return nil, fmt.Errorf("%q is not a name. Give one such as total or Cart.total.", q.args.Symbol)
	}
	name, qualifier := parts[len(parts)-1], ""
	if len(parts) > 1 && strings.ContainsAny(q.args.Symbol, ".:#") {
		qualifier = parts[len(parts)-2]
	}
	var mu sync.Mutex
	var places []place
	err := q.env.Workspace.Scan(ctx, files, func(file string, text []byte) {
		belongs := bytes.Contains(text, []byte(qualifier)) || strings.Contains(path.Base(file), qualifier)
		if belongs && bytes.Contains(text, []byte(name)) {
			found := placesIn(file, string(text), name, qualifier)
			mu.Lock()
			defer mu.Unlock()
			places = append(places, found...)
		}
	})
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(q.distance(a)-q.distance(b), int(b.rank-a.rank), cmp.Compare(a.file, b.file), a.at.Line-b.at.Line, a.at.Character-b.at.Character)
	})
	return places, err
}

// distance is how far a place lies from the line that the call gave, if it gave one.
func (q *query) distance(p place) int {
	if q.args.Line <= 0 {
		return 0
	}
	return max(p.at.Line+1-q.args.Line, q.args.Line-p.at.Line-1)
}

func placesIn(file, text, name, qualifier string) (places []place) {
	const longestLine = 2000 // a longer one is minified
	for number, line := range strings.Split(text, "\n") {
		if len(line) > longestLine || !strings.Contains(line, name) {
			continue
		}
		for _, word := range identifier.FindAllStringIndex(line, -1) {
			if line[word[0]:word[1]] == name {
				places = append(places, place{file, positionAfter(number, line[:word[0]]), rankOf(line, word[0], qualifier)})
			}
		}
	}
	return places
}

func rankOf(line string, at int, qualifier string) rank {
	before := line[:at]
	words := identifier.FindAllString(before, -1)
	switch {
	case ground.LeadsIn(line):
		return inComment
	case qualifier != "" && len(words) > 0 && words[len(words)-1] == qualifier && strings.HasSuffix(strings.TrimRight(before, ".:"), qualifier):
		return spelledOut
	case !ground.InDeclaredName([]byte(before), []byte(line[at:])):
		return use
	case slices.Contains(words, qualifier):
		return qualified
	case ground.Declares(line) || strings.TrimLeft(line, " \t") == line:
		return declaration
	default:
		return local
	}
}

// placeAtColumn is the place of a call that gives no name.
func (q *query) placeAtColumn(file string) ([]place, error) {
	lines := q.linesOf(file)
	if q.args.Line > len(lines) {
		return nil, fmt.Errorf("%s has no line %d. Give the symbol's name instead.", file, q.args.Line)
	}
	line := []rune(lines[q.args.Line-1])
	return []place{{file, positionAfter(q.args.Line-1, string(line[:min(q.args.Column-1, len(line))])), use}}, nil
}
