package ground

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"drover/backend/intent"
)

var (
	leadIn = regexp.MustCompile(`^\s*(//|#[ !]|#$|/?\*|@|--)`)
	closer = regexp.MustCompile(`^\s*([})\]]|end\b)`)
)

var declarationLine = regexp.MustCompile(`^\s*((pub|export|default|async|static|public|private|protected)\s+)*(func|def|class|type|fn|function|interface|struct|enum|impl)\b|^(const|var)\b`)

// Declares reports whether a line starts a function, a type or the like.
func Declares(line string) bool { return declarationLine.MatchString(line) }

// LeadsIn reports whether a line is a comment or a decorator.
func LeadsIn(line string) bool { return leadIn.MatchString(line) }

// BlockEnd is the index after what is indented under the line at head, with its closing bracket.
func BlockEnd(lines []string, head int) int {
	depth, end := indentation(lines[head]), head+1
	for next := end; next < len(lines); next++ {
		switch line := lines[next]; {
		case strings.TrimSpace(line) == "":
		case indentation(line) > depth, indentation(line) == depth && end > head+1 && closer.MatchString(line):
			end = next + 1
		default:
			return end
		}
	}
	return end
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Focus returns the indexes of the lines that a request for a change most likely means, best first: the block that
// defines what it names, or else the lines that match it best. It returns none if nothing matches.
func Focus(lines []string, request string) []int {
	for _, path := range intent.Paths(request) {
		if strings.Contains(path.Name, "/") || !strings.Contains(strings.Join(lines, "\n"), path.Name) {
			request = strings.ReplaceAll(request, path.Name, " ")
		}
	}
	terms := intent.Terms(request)
	found := rank(map[string][]hit{"": hitsIn([]byte(strings.Join(lines, "\n")), terms)}, len(lines), terms)
	if len(found.lines) == 0 {
		return nil
	}
	var focus []int
	spellsOldValue := slices.ContainsFunc(terms, func(term intent.Term) bool { return term.Required })
	if best := found.lines[0]; best.defines != 0 || Declares(lines[best.line]) && !spellsOldValue {
		for line := best.line; line < BlockEnd(lines, best.line); line++ {
			focus = append(focus, line)
		}
		scoreOf := func(line int) float64 {
			if at := slices.IndexFunc(found.lines, func(l scoredLine) bool { return l.line == line }); at >= 0 {
				return found.lines[at].score
			}
			return 0
		}
		slices.SortStableFunc(focus, func(a, b int) int { return cmp.Compare(scoreOf(b), scoreOf(a)) })
		return focus
	}
	for _, match := range found.lines {
		if match.score >= runnerUpShare*found.lines[0].score {
			focus = append(focus, match.line)
		}
	}
	return focus
}
