package engine

import (
	"slices"
	"time"

	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/view"
)

// Timeline lays out the work on a chat's message, counted from 1, or on its latest for 0.
func (e *Engine) Timeline(id string, number int) (timeline view.Timeline, err error) {
	err = e.withChat(id, func(c *chat) error {
		turns := c.lead().Turns
		if number < 0 || number > len(turns) {
			return notFound("This chat has no message %d. It has %d.", number, len(turns))
		}
		if number == 0 {
			number = len(turns)
		}
		timeline = view.Timeline{Turn: number, Turns: len(turns), Tracks: []view.Track{}}
		if number > 0 {
			c.layOut(&timeline, turns[number-1])
		}
		return nil
	})
	return timeline, err
}

// layOut leaves out what a subagent did when it was followed up, which may be days later.
func (c *chat) layOut(timeline *view.Timeline, message *run.Turn) {
	now := time.Now()
	timeline.Message = prompt.Headline(message.Text, 80)
	var add func(*tracked, *run.Turn)
	add = func(r *tracked, turn *run.Turn) {
		end, phases := turn.EndedAt, r.trail
		if turn.End == nil {
			end, timeline.Working = now, true
		}
		if r.live != nil {
			phases = append(slices.Clip(phases), *r.live)
		}
		timeline.Seconds = max(timeline.Seconds, end.Sub(message.StartedAt).Seconds())
		timeline.Tracks = append(timeline.Tracks, view.NewTrack(r.Head, turn, phases, message.StartedAt, now))
		for _, call := range turn.Calls() {
			if child := c.runs[call.Run]; child != nil && len(child.Turns) > 0 {
				add(child, child.Turns[0])
			}
		}
	}
	add(c.lead(), message)
}
