package generate

import (
	"regexp"
	"slices"

	"drover/backend/intent"
)

var (
	namesPlace   = regexp.MustCompile(`(?i)file|folder|\bsav|\w[./]\w`)
	namesCommand = regexp.MustCompile(`(?i)\b(run|execut|start|launch|command|shell|terminal|script|build|compil|install|deploy|test|lint|git\b)`)
	namesFiles   = regexp.MustCompile(`(?i)\b(code|files?|project|repository|our)\b`)
	saysNo       = regexp.MustCompile(`(?i)\b(no|not|never|without|avoid|offline)\b|n['’]t\b`)
	// saysChange adds to the orders that intent knows the verbs that describe a job, in any form.
	saysChange = regexp.MustCompile(`(?i)(^|[,;] |\b(and|then|to|that) )(add|appl[iy]|chang|clean|convert|correct|delet|document|edit|fix|format|` +
		`implement|improv|insert|keep|maintain|migrat|modif|optimi[sz]|refactor|remov|renam|repair|replac|resolv|rewrit|simplif|translat|updat|upgrad|writ)`)
	// inMessage marks work on text that comes with the request, which needs no file.
	inMessage = regexp.MustCompile(`(?i)\bpast(e[sd]?|ing)\b|\b(I|you|the user) (type|send|give)s?\b`)
	saysRun   = regexp.MustCompile(`(?i)^(then )?(run|execute) `)
)

// doubt holds a small model's labels against its own English. Such a model translates better than it labels: it takes
// "explain how it saves" for an edit and "write a poem" for a new file, and gives one label to a part that needs two.
// No part gains edit or write here.
func doubt(parts []part) (checked, doubted []part) {
	for _, p := range parts {
		request := intent.Parse(p.Part)
		onlyAsks := request.Has(intent.Question) &&
			!slices.ContainsFunc(request, func(c intent.Clause) bool { return c.Kind != intent.Question && c.Kind != intent.Prohibition })
		switch {
		case (p.Takes == "edit" || p.Takes == "create") && inMessage.MatchString(p.Part) && !namesPlace.MatchString(p.Part):
			doubted, p.Takes = append(doubted, p), "talk"
		case p.Takes == "edit" && (onlyAsks || !request.Changes() && !saysChange.MatchString(p.Part)):
			doubted, p.Takes = append(doubted, p), "read"
		case (p.Takes == "no run" || p.Takes == "no web") && !saysNo.MatchString(p.Part):
			p.Takes = "talk"
		case p.Takes == "create" && !request.Changes() && !namesPlace.MatchString(p.Part),
			p.Takes == "run" && !namesCommand.MatchString(p.Part):
			doubted, p.Takes = append(doubted, p), "talk"
		}
		checked = append(checked, p)
		if needFor(p.Takes).bans == nil && (namesFiles.MatchString(p.Part) || len(intent.Paths(p.Part)) > 0) {
			checked = append(checked, part{p.Part, "read"})
		}
		for _, clause := range request {
			if clause.Kind == intent.Command && saysRun.MatchString(clause.Text) {
				checked = append(checked, part{clause.Text, "run"})
			}
		}
	}
	return checked, doubted
}
