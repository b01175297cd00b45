package prompt

import (
	"fmt"
	"regexp"

	"drover/backend/run"
)

var ownTag = regexp.MustCompile(`(?i)<(\s*/?\s*(?:task-notification|job-id|subagent|description|status|result)\s*>)`)

// notifications tells the lead of the jobs' results that a turn carries. Together they take a third of the window at most.
func (c Conversation) notifications(turn *run.Turn) string {
	const leastEach = 100 // tokens
	if len(turn.Results) == 0 || turn != c.Turn() && turn.Seq < c.Keep {
		return ""
	}
	room := c.Turn().Window / 3
	told := turn.Results[:min(len(turn.Results), max(room/leastEach, 1))]
	var texts []string
	for _, result := range told {
		report := Clip(result.Excerpt, room/len(told))
		if result.Indexed {
			report += "\nmemory_recall finds the whole report."
		}
		texts = append(texts, fmt.Sprintf(
			"<task-notification>\n<job-id>%s</job-id>\n<subagent>%s</subagent>\n<description>%s</description>\n<status>%s</status>\n<result>%s</result>\n</task-notification>",
			run.JobPrefix+result.Run, inert(result.Agent), inert(result.Title), result.Status, inert(Paragraphs("["+result.Account+"]", report))))
	}
	if left := len(turn.Results) - len(told); left > 0 {
		texts = append(texts, fmt.Sprintf("%d more jobs ended. The user sees their results.", left))
	}
	return Paragraphs(texts...)
}

// inert keeps a report from closing its notification or posing as another.
func inert(text string) string { return ownTag.ReplaceAllString(text, "&lt;$1") }
