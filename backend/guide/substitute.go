package guide

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"drover/backend/intent"
	"drover/backend/run"
)

// maxSubstitutions is the most lines that one request changes without a model having looked at them.
const maxSubstitutions = 40

var (
	assignedNumber = regexp.MustCompile(`^([^#/=:]*(?::\s*\w+\s*)?[:=]\s*)-?\d+(?:\.\d+)?(\s*[,;]?\s*(?:(?:#|//).*)?)$`)
	plainNumber    = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	matchLine      = regexp.MustCompile(`(?m)^(.+?):(\d+): (.*)$`)
)

// substitute makes a change that the request spells out in full, if just one line can be meant. A model asked to
// retype that line would only add mistakes.
func substitute(change intent.Substitution, targets lines) (run.Call, bool) {
	if len(targets) != 1 || change.New == "" {
		return run.Call{}, false
	}
	target := targets[0]
	if change.Old != "" {
		pattern := regexp.MustCompile(change.Pattern())
		isOnce := len(pattern.FindAllStringIndex(target.text, 2)) == 1
		return target.edit(target.text, pattern.ReplaceAllLiteralString(target.text, change.New)), isOnce
	}
	parts := assignedNumber.FindStringSubmatch(target.text)
	if parts == nil || !plainNumber.MatchString(change.New) {
		return run.Call{}, false
	}
	return target.edit(target.text, parts[1]+change.New+parts[2]), true
}

// substituteEverywhere searches for the old text, and in the next step changes every line that has it.
func (g Guide) substituteEverywhere(change intent.Substitution, clause intent.Clause) run.Replied {
	if change.IsTooWide(clause.Text) {
		return g.report(change.Old + ` is an ordinary word that may mean other things elsewhere. Name the file, or say "everywhere".`)
	}
	search := map[string]any{"pattern": "(?-i)" + change.Pattern()}
	named := intent.Paths(strings.NewReplacer(change.Old, "", change.New, "").Replace(clause.Text))
	if read := g.lines().in(named); len(named) == 1 && len(read) > 0 {
		search["path"] = read[0].path
	} else if len(named) == 1 {
		search["path"] = named[0].Name
	}
	if failed := g.failedEdits(); len(failed) > 0 {
		return g.report(failed[0].Result.Text)
	}
	last := g.turn().LastStep()
	if last.Origin == run.ByGrounding || len(last.Calls) != 1 || last.Calls[0].Tool != "grep" {
		return step(call("grep", search))
	}
	result := last.Calls[0].Result
	matches := matchLine.FindAllStringSubmatch(result.Text, -1)
	if len(matches) == 0 {
		return g.report(cmp.Or(g.missingFiles(), change.Old+" was not found, so nothing was changed."))
	}
	if len(matches) > maxSubstitutions || !strings.HasPrefix(result.Summary, strconv.Itoa(len(matches))+" ") {
		return g.report(change.Old + " has " + result.Summary + ", which is too many to change unseen. Name a file or a folder.")
	}
	pattern := regexp.MustCompile(change.Pattern())
	spared := intent.Parse(g.turn().Text).Spared()
	var edits []run.Call
	for _, match := range matches {
		number, _ := strconv.Atoi(match[2])
		found := line{path: match[1], number: number, text: match[3]}
		inScope := len(named) < 2 || len(lines{found}.in(named)) > 0
		if inScope && len(lines{found}.in(spared)) == 0 {
			edits = append(edits, found.edit(found.text, pattern.ReplaceAllLiteralString(found.text, change.New)))
		}
	}
	if len(edits) == 0 {
		return g.report(change.Old + " is only in other files, so nothing was changed.")
	}
	return step(edits...)
}
