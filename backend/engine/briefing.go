package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"drover/backend/config"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
)

const briefingRequest = "These background jobs ended, and the user sees their reports. Say in a sentence or two what came of them, and start nothing new."

// startBriefing begins a turn for the results that are due, if the lead is free to.
func (e *Engine) startBriefing(c *chat) {
	lead := c.lead()
	if c.idle != nil || c.held || c.isIncognito() || lead.Unlisted || len(lead.Undelivered) == 0 {
		return
	}
	// Only the latest turn can be resumed or retried, so one that failed stays the latest until the user has seen to it.
	if turn := lead.Turn(); turn != nil && !turn.Briefing && turn.End.Status == run.Failed {
		return
	}
	due := lead.Briefable()
	if settings, err := config.Load(e.options.Home); len(due) == 0 || err != nil || !settings.Background.AutoResume {
		return
	}
	err := e.start(c, run.Asked{ID: newID(), Text: briefingRequest, Briefing: true, Results: due})
	if err != nil && !errors.Is(err, errInterrupted) {
		slog.Warn("a briefing did not start, so its results wait for the next turn", "error", err)
	}
}

// brief closes a guided lead's briefing in Drover's words. Its model would only retell the reports, and get them wrong.
func (r *runner) brief(context.Context) (bool, error) {
	turn := r.turn()
	if !turn.Briefing || !turn.Guided {
		return false, nil
	}
	var lines []string
	for _, result := range turn.Results {
		if result.Status != run.Completed {
			lines = append(lines, fmt.Sprintf("%s did not finish “%s”. %s", result.Agent, result.Title, result.Account))
		}
	}
	if finished := len(turn.Results) - len(lines); finished > 0 {
		lines = append([]string{tool.Count(finished, "job", "jobs") + " finished."}, lines...)
	}
	return true, r.appendStep(run.Replied{Text: prompt.Paragraphs(lines...)})
}
