package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drover/backend/ground"
	"drover/backend/tool"
	"drover/backend/tool/files"
	"drover/backend/workspace"
)

const (
	// maxTries caps the places that the server is asked about, and maxMeanings the symbols of one name that are shown.
	maxTries           = 20
	maxMeanings        = 5
	maxDefinitionLines = 25
	maxLineLength      = 200
)

// meaning is a symbol: where it is defined, and a place that names it.
type meaning struct {
	named   place
	defined location
}

// meanings finds the symbols that the call may mean.
func (q *query) meanings(ctx context.Context) (found []meaning, err error) {
	var places []place
	switch {
	case q.args.Symbol != "":
		places, err = q.placesOf(ctx, q.scope())
	case q.args.Line > 0 && q.args.Column > 0 && !q.within.IsFolder():
		places, err = q.placeAtColumn(q.within.Name)
	default:
		err = errors.New("Give the symbol's name, or else a path, a line and a column.")
	}
	if err != nil {
		return nil, err
	}
	var refusal error
	for _, p := range places[:min(len(places), maxTries)] {
		if len(found) == maxMeanings || len(found) > 0 && (q.args.Line > 0 || p.rank < found[0].named.rank) {
			break
		}
		var defined locations
		if err := q.ask(ctx, "definition", p.file, object{"position": p.at}, &defined); errors.Is(err, errRefused) {
			refusal = cmp.Or(refusal, err)
		} else if err != nil {
			return nil, err
		}
		for _, at := range defined {
			if !slices.ContainsFunc(found, func(m meaning) bool { return m.defined == at }) {
				found = append(found, meaning{p, at})
			}
		}
	}
	if len(found) == 0 {
		return nil, cmp.Or(refusal, fmt.Errorf("The language server knows no %s. Check the name and its letter case, or use grep.",
			cmp.Or(q.args.Symbol, "symbol at that place")))
	}
	return found, nil
}

func (q *query) definition(ctx context.Context) (tool.Result, error) {
	found, err := q.meanings(ctx)
	var lines []string
	for _, m := range found {
		lines = append(lines, q.quote(m.defined))
		source, head := q.linesOf(pathOf(m.defined.URI)), m.defined.Range.Start.Line
		if head < 0 || head >= len(source) {
			continue
		}
		body := source[head+1 : ground.BlockEnd(source, head)]
		if len(body) > maxDefinitionLines {
			body = append(body[:maxDefinitionLines:maxDefinitionLines], fmt.Sprintf("[%d more lines]", len(body)-maxDefinitionLines))
		}
		lines = append(lines, body...)
	}
	return q.result(lines, tool.Count(len(found), "definition", "definitions")), err
}

func (q *query) references(ctx context.Context) (tool.Result, error) {
	found, err := q.meanings(ctx)
	var lines []string
	count := 0
	for _, m := range found {
		var uses locations
		params := object{"position": m.named.at, "context": object{"includeDeclaration": false}}
		if err := q.ask(ctx, "references", m.named.file, params, &uses); err != nil {
			return tool.Result{}, err
		}
		slices.SortFunc(uses, func(a, b location) int {
			return cmp.Or(cmp.Compare(a.URI, b.URI), a.Range.Start.Line-b.Range.Start.Line)
		})
		uses = slices.CompactFunc(uses, func(a, b location) bool { return a.URI == b.URI && a.Range.Start.Line == b.Range.Start.Line })
		lines = append(lines, "Defined at "+q.quote(m.defined), "Used on "+tool.Count(len(uses), "line:", "lines:"))
		if count += len(uses); len(uses) == 0 {
			lines[len(lines)-1] = "It is used nowhere."
		}
		for _, at := range uses {
			lines = append(lines, q.quote(at))
		}
	}
	return q.result(lines, tool.Count(count, "reference", "references")), err
}

// symbols outlines a file, or searches the project's symbols by name.
func (q *query) symbols(ctx context.Context) (tool.Result, error) {
	var lines []string
	var err error
	switch {
	case !q.within.IsFolder():
		var found []symbol
		err = q.ask(ctx, "documentSymbol", q.within.Name, object{}, &found)
		lines = outline(found, "")
	case q.args.Symbol != "":
		lines, err = q.searchSymbols(ctx)
	default:
		err = errors.New("Give the path of a file to list its symbols, or a part of a symbol's name to search for.")
	}
	summary := tool.Count(len(lines), "symbol", "symbols")
	if len(lines) == 0 {
		lines = []string{"The language server found no symbols."}
	}
	return q.result(lines, summary), err
}

// outline goes into types, and not into functions, whose children are their variables.
func outline(symbols []symbol, indent string) (lines []string) {
	for i, s := range symbols {
		if s.Location != nil {
			symbols[i].SelectionRange = s.Location.Range
		}
	}
	slices.SortStableFunc(symbols, func(a, b symbol) int { return a.SelectionRange.Start.Line - b.SelectionRange.Start.Line })
	for _, s := range symbols {
		lines = append(lines, fmt.Sprintf("%s%s %s, line %d", indent, s.kind(), s.Name, s.SelectionRange.Start.Line+1))
		if !slices.Contains([]string{"function", "method", "constructor", "variable", "constant"}, s.kind()) {
			lines = append(lines, outline(s.Children, indent+"  ")...)
		}
	}
	return lines
}

func (q *query) searchSymbols(ctx context.Context) (lines []string, err error) {
	scope := q.scope()
	for _, chosen := range q.servers {
		first := slices.IndexFunc(scope, func(file string) bool { return chosen.id(file) != "" && q.linesOf(file) != nil })
		if first < 0 {
			continue
		}
		var found []symbol
		// Some servers know no project until one of its files is open.
		if err := q.ask(ctx, "documentSymbol", scope[first], object{}, new([]symbol)); err != nil {
			return nil, err
		}
		if err := q.session.call(ctx, "workspace/symbol", object{"query": q.args.Symbol}, &found); err != nil {
			return nil, err
		}
		for _, s := range found {
			if s.Location == nil || !strings.Contains(strings.ToLower(s.Name), strings.ToLower(q.args.Symbol)) {
				continue
			}
			if file, err := q.env.Workspace.Resolve(pathOf(s.Location.URI)); err == nil && file.Inside && !file.Secret && q.covers(file.Name) {
				lines = append(lines, fmt.Sprintf("%s:%d: %s %s", file.Name, s.Location.Range.Start.Line+1, s.kind(), s.Name))
			}
		}
	}
	return lines, nil
}

func (q *query) diagnostics(ctx context.Context) (tool.Result, error) {
	if q.within.IsFolder() {
		return tool.Result{}, errors.New("Give the path of the file to check.")
	}
	current, err := q.sessionFor(ctx, q.within.Name)
	if err != nil {
		return tool.Result{}, err
	}
	found, err := current.diagnose(ctx, q.within.Name)
	slices.SortStableFunc(found, func(a, b diagnostic) int { return a.Range.Start.Line - b.Range.Start.Line })
	var lines []string
	for _, d := range found {
		if d.Severity >= 0 && d.Severity < len(severities) {
			message := strings.Join(strings.Fields(d.Message), " ")
			lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", q.within.Name, d.Range.Start.Line+1, severities[d.Severity], message))
		}
	}
	summary := tool.Count(len(lines), "problem", "problems")
	if len(lines) == 0 {
		lines = []string{"The language server finds no errors or warnings in " + q.within.Name + "."}
	}
	return q.result(lines, summary), err
}

// quote is a location with its line. Of a file that needs approval to read, it gives only the place.
func (q *query) quote(at location) string {
	name, line := cmp.Or(pathOf(at.URI), at.URI), at.Range.Start.Line
	if file, err := q.env.Workspace.Resolve(name); err == nil && file.Withheld {
		return "a file that the project withholds"
	} else if err == nil {
		name = file.Name
	}
	if source := q.linesOf(pathOf(at.URI)); line >= 0 && line < len(source) {
		return fmt.Sprintf("%s:%d: %s", name, line+1, tool.Clip(strings.TrimSpace(source[line]), maxLineLength))
	}
	return fmt.Sprintf("%s:%d", name, line+1)
}

// linesOf is nil for a file that may not or cannot be read.
func (q *query) linesOf(name string) []string {
	if lines, known := q.lines[name]; known {
		return lines
	}
	var lines []string
	if file, err := q.env.Workspace.Resolve(name); err == nil && file.Inside && !file.Secret {
		if raw, err := file.Read(workspace.MaxScanSize); err == nil {
			lines = strings.Split(workspace.Text(raw), "\n")
		}
	}
	q.lines[name] = lines
	return lines
}

func (q *query) result(lines []string, summary string) tool.Result {
	return tool.Result{Text: files.Listing(lines, q.env.OutputLimit, "Narrow the call, or use grep."), Summary: summary}
}
