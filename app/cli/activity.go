package cli

import (
	"fmt"
	"slices"
	"time"

	"drover/backend/view"
)

type rowKey struct {
	run   string
	index int
}

type progress int

const (
	unseen progress = iota
	begun
	finished
)

// activity turns a changing transcript into lines, each printed once.
type activity struct {
	screen *screen
	shown  map[rowKey]progress
}

// show prints what is new in a run, with each subagent's lines under the call that started it.
func (a *activity) show(runs transcript, run view.Run) {
	for _, item := range run.Items {
		key := rowKey{run.ID, item.Index}
		switch {
		case a.shown[key] == finished:
			continue
		case item.Call != nil:
			a.shown[key] = a.showCall(runs, run.Agent, item.Call, a.shown[key])
			continue
		case item.Reply != nil:
			a.screen.reply(run.ID, item.Reply.Text)
		case item.Notice != nil:
			a.screen.line(noticeLine(run.Agent, item.Notice))
		case item.End != nil:
			a.screen.line(receiptLines(run.Agent, item.End))
		}
		a.shown[key] = finished
	}
}

func (a *activity) showCall(runs transcript, agent string, call *view.Call, before progress) progress {
	if call.Status == "pending" {
		return before
	}
	if before == unseen {
		a.screen.line(callLine(agent, call))
	}
	if child := runs[call.Run]; child.Job == "" {
		a.show(runs, child)
	}
	if !settled(call) {
		return begun
	}
	if !speaksForItself(runs, call) {
		a.screen.line(outcomeLine(agent, call))
	}
	return finished
}

// showLive shows the text being written, or else what the newest run is waiting for.
func (a *activity) showLive(runs transcript, ids []string) {
	var wait string
	for _, id := range slices.Backward(ids) {
		live := runs[id].Live
		if live == nil || runs[id].Job != "" {
			continue
		}
		if a.screen.stream(id, live.Text) {
			return
		}
		if wait == "" {
			wait = activityLine("…", runs[id].Agent, fmt.Sprint(live.Label, " ", time.Since(live.Since).Truncate(time.Second)))
		}
	}
	a.screen.wait(wait)
}
