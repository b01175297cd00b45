package ground

import (
	"context"
	"slices"
	"strings"

	"drover/backend/prompt"
	"drover/backend/workspace"
)

// passage is the lines of a file from start up to end, counted from 0. With no end it is the whole file.
type passage struct {
	path       string
	start, end int
}

const (
	maxPassages = 3
	// runnerUpShare is how near to the best line's score another must come to be shown too.
	runnerUpShare = 0.7
	// tinyFileTokens is the size under which a file is shown whole.
	tinyFileTokens = 150
	maxBlockLines  = 60
	maxLeadInLines = 8
	contextLines   = 3
)

type file struct {
	path  string
	lines []string
}

// load returns no lines for a file that cannot be scanned, such as a secret one.
func load(ctx context.Context, folder *workspace.Workspace, path string) (file, error) {
	loaded := file{path: path}
	err := folder.Scan(ctx, []string{path}, func(_ string, text []byte) {
		loaded.lines = strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	})
	return loaded, err
}

func (f file) tokens(start, end int) int {
	return prompt.Tokens(strings.Join(f.lines[start:end], "\n"))
}

func (f file) passage(start, end int) passage {
	return passage{f.path, max(start, 0), min(end, len(f.lines))}
}

// passages picks the best lines, each with what it takes to understand it, within a budget of tokens.
func (m matches) passages(ctx context.Context, folder *workspace.Workspace, budget int) ([]passage, error) {
	const leastUseful = 60 // tokens
	var picked []passage
	var defined termSet
	for _, match := range m.lines {
		if len(picked) == maxPassages || budget < leastUseful {
			break
		}
		// Each name of the request gets its definition, however it ranks.
		if match.score < runnerUpShare*m.lines[0].score && match.defines&^defined == 0 {
			continue
		}
		defined |= match.defines
		if slices.ContainsFunc(picked, func(p passage) bool { return p.path == match.path && p.start <= match.line && match.line < p.end }) {
			continue
		}
		source, err := load(ctx, folder, match.path)
		if err != nil {
			return nil, err
		}
		if match.line < len(source.lines) {
			share := budget
			if len(picked) == 0 && match.defines == 0 {
				share /= 2 // a best guess leaves room for the next
			}
			p := source.around(match.line, share)
			picked, budget = append(picked, p), budget-source.tokens(p.start, p.end)
		}
	}
	return merge(picked), nil
}

// widenBest shows the file of the best passage whole, if it fits the budget.
func widenBest(ctx context.Context, folder *workspace.Workspace, picked []passage, budget int) ([]passage, error) {
	if len(picked) == 0 {
		return nil, nil
	}
	best, err := load(ctx, folder, picked[0].path)
	if err != nil || best.tokens(0, len(best.lines)) > budget {
		return picked, err
	}
	return slices.Insert(slices.DeleteFunc(picked, func(p passage) bool { return p.path == best.path }), 0, passage{path: best.path}), nil
}

// merge joins passages that touch, keeping the order in which files were picked.
func merge(picked []passage) []passage {
	var merged []passage
	for _, p := range picked {
		at := slices.IndexFunc(merged, func(q passage) bool { return q.path == p.path && p.start <= q.end+1 && q.start <= p.end+1 })
		if at < 0 {
			merged = append(merged, p)
		} else {
			merged[at].start, merged[at].end = min(merged[at].start, p.start), max(merged[at].end, p.end)
		}
	}
	return merged
}

// around is a line with its block and the comment above that, shrunk towards the line until it fits the budget.
func (f file) around(line, budget int) passage {
	if f.tokens(0, len(f.lines)) <= min(tinyFileTokens, budget) {
		return f.passage(0, len(f.lines))
	}
	head := f.headOf(line)
	start, end := head, max(min(BlockEnd(f.lines, head), head+maxBlockLines), line+1)
	for start > 0 && head-start < maxLeadInLines && LeadsIn(f.lines[start-1]) {
		start--
	}
	if start = min(start, line); end-start <= 2 {
		start, end = start-contextLines, end+contextLines
	}
	p := f.passage(start, end)
	for p.end-p.start > 1 && f.tokens(p.start, p.end) > budget {
		if p.end-1-line > 2*(line-p.start) {
			p.end--
		} else {
			p.start++
		}
	}
	return p
}

// headOf is the declaration that a line belongs to: the one that it is, comments on or lies close inside.
func (f file) headOf(line int) int {
	const reach = 25
	head := line
	for head+1 < len(f.lines) && head-line < reach && LeadsIn(f.lines[head]) {
		head++
	}
	if Declares(f.lines[head]) {
		return head
	}
	depth := indentation(f.lines[line])
	for above := line - 1; above >= max(0, line-reach) && depth > 0; above-- {
		if strings.TrimSpace(f.lines[above]) != "" && indentation(f.lines[above]) < depth {
			if depth = indentation(f.lines[above]); depth == 0 || Declares(f.lines[above]) {
				return above
			}
		}
	}
	return line
}
