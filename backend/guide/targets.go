package guide

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/run"
)

// lines is what the turn has read, by file and in order. A later read of a line replaces an earlier one.
func (g Guide) lines() lines {
	var all lines
	var paths []string
	for _, read := range g.currentReads() {
		page := read.Result.Page
		if !slices.Contains(paths, read.Subject) {
			paths = append(paths, read.Subject)
		}
		for i, text := range prompt.Lines(read) {
			all = append(all, line{read.Subject, page.First + i, text, page.First+i == page.Total})
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b line) int {
		return cmp.Or(slices.Index(paths, a.path)-slices.Index(paths, b.path), a.number-b.number)
	})
	return slices.CompactFunc(all, func(a, b line) bool { return a.path == b.path && a.number == b.number })
}

func (g Guide) currentReads() []*run.CallState {
	var reads []*run.CallState
	for _, step := range g.Conversation.Steps(g.turn()) {
		for _, call := range step.Calls {
			if call.Result.Page != nil {
				reads = append(reads, call)
			}
		}
	}
	return reads
}

// staleFile is the last read of the file that the last call tried to edit, or nil. Its lines may have moved since.
func (g Guide) staleFile() *run.CallState {
	calls := g.turn().Calls()
	if len(calls) == 0 || calls[len(calls)-1].Tool != "edit" || calls[len(calls)-1].Result.Outcome == run.CallDenied {
		return nil
	}
	for _, read := range slices.Backward(g.currentReads()) {
		if read.Subject == calls[len(calls)-1].Subject {
			return read
		}
	}
	return nil
}

// emptyTarget is the path of the one file that was read, if that is empty and so has no line to edit.
func (g Guide) emptyTarget() string {
	if reads := g.currentReads(); len(reads) == 1 && reads[0].Result.Page.Total == 0 && len(g.calls("write")) == 0 {
		return reads[0].Subject
	}
	return ""
}

// missingFiles says which of the files that the request names could not be read.
func (g Guide) missingFiles() string {
	var reasons []string
	for _, call := range g.turn().Calls() {
		if call.Origin == run.ByGrounding && call.Tool == "read" && !call.Succeeded() {
			reasons = append(reasons, call.Result.Text)
		}
	}
	return prompt.Paragraphs(reasons...)
}

// targets is the lines that a change may touch, likeliest first. A small model is given only those that the request's
// words point to, and none if they point nowhere: no edit is better than a guess.
func (g Guide) targets(clause intent.Clause) lines {
	all := g.lines()
	spared := all.in(intent.Parse(g.turn().Text).Spared())
	all = slices.DeleteFunc(all, func(l line) bool { return slices.Contains(spared, l) })
	pointedTo := g.pointedTo(all)
	if !g.Small {
		return slices.Concat(pointedTo, all.focus(g.turn().Text), all).withoutBlanks()
	}
	if len(pointedTo) > 0 {
		return pointedTo
	}
	named := all.in(intent.Paths(clause.Text))
	if len(named) == 0 {
		named = all.in(intent.Paths(g.turn().Text + "\n" + g.turn().Background))
	}
	if len(named) > 0 {
		all = named
	} else if g.missingFiles() != "" {
		return nil
	}
	subject := clause.Text
	if len(intent.Terms(subject)) == 0 || intent.RefersBack(subject) {
		subject = g.turn().Text + "\n" + g.turn().Background
	}
	focus := all.focus(subject)
	isVague := len(focus) == 0 && intent.SubstitutionIn(clause.Text).Old == "" && clause.Kind != intent.Delete
	if len(named) > 0 && isVague || clause.Kind == intent.Insert && len(focus) < 3 && len(named)+len(focus) > 0 {
		focus = append(focus, all...)
	}
	return focus.withoutBlanks()
}

var lineNumber = regexp.MustCompile(`(?i)(?:\bline |\.\w+:)(\d+)`)

// pointedTo is the other lines that the user quoted or numbered in denying the last edit.
func (g Guide) pointedTo(all lines) lines {
	edits := g.calls("edit")
	if len(edits) == 0 {
		return nil
	}
	denied := edits[len(edits)-1]
	var tried struct{ Line int }
	_ = json.Unmarshal(denied.Args, &tried) // then no line is ruled out
	numbers := lineNumber.FindAllStringSubmatch(denied.Objection, -1)
	return slices.DeleteFunc(slices.Clone(all), func(l line) bool {
		inFile := l.path == denied.Subject
		isNumbered := inFile && slices.ContainsFunc(numbers, func(match []string) bool { return match[1] == strconv.Itoa(l.number) })
		return inFile && l.number == tried.Line || !isNumbered && !l.isQuotedIn(denied.Objection)
	}).withoutBlanks()
}

// isQuotedIn reports whether a text holds three of the line's words in a row.
func (l line) isQuotedIn(text string) bool {
	const inARow = 3
	bare := func(text string) []string {
		words := strings.Fields(text)
		for i, word := range words {
			words[i] = strings.Trim(word, "`'\",.;:(){}")
		}
		return slices.DeleteFunc(words, func(word string) bool { return word == "" })
	}
	words, said := bare(l.text), " "+strings.Join(bare(text), " ")+" "
	for i := 0; i+inARow <= len(words); i++ {
		if strings.Contains(said, " "+strings.Join(words[i:i+inARow], " ")+" ") {
			return true
		}
	}
	return false
}
