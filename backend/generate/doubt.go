package generate

import (
	"regexp"
	"slices"

	"drover/backend/intent"
)

var (
	namesPlace = regexp.MustCompile(`(?i)file|folder|\bsav|\w[./]\w`)
	saysRun    = regexp.MustCompile(`(?i)^(then )?(run|execute) `)
)

// doubt holds a small model's labels against its own English. Such a model translates better than it labels: it takes
// "explain how it saves" for an edit, and "write a poem" for a new file. No part gains a write tool here.
func doubt(parts []part) (checked []part) {
	for _, p := range parts {
		request := intent.Parse(p.Part)
		onlyAsks := !slices.ContainsFunc(request, func(c intent.Clause) bool { return c.Kind != intent.Question && c.Kind != intent.Prohibition })
		switch {
		case !onlyAsks || !request.Has(intent.Question):
		case p.Takes == "edit":
			p.Takes = "read"
		case p.Takes == "create" && !namesPlace.MatchString(p.Part):
			p.Takes = "talk"
		}
		checked = append(checked, p)
		for _, clause := range request {
			if clause.Kind == intent.Command && saysRun.MatchString(clause.Text) {
				checked = append(checked, part{clause.Text, "run"})
			}
		}
	}
	return checked
}
