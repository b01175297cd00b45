//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"drover/backend/llm/ollamatest"
	"drover/backend/run"
	"drover/backend/view"
)

const (
	usualPace = 60 // tokens a second
	panes     = 8
	// working is there for as long as a turn lasts.
	working = `document.querySelector('[aria-label="Composer"] [aria-keyshortcuts="Escape"]')`
)

func (w *window) openNewChat() view.Chat {
	const title = "Measured chat"
	w.find(composer, "")
	chat := w.newChat(title)
	w.click(chatList+" button", title)
	w.find(transcript, "")
	return chat
}

// turn sends a message, and returns when the page shows that it has been answered.
func (w *window) turn(chat view.Chat, number int, meanwhile func()) {
	message := fmt.Sprintf("Go on with part %d yourself.", number)
	w.send(chat, message)
	meanwhile()
	read[bool](w, fmt.Sprintf(`(!%s && [...document.querySelectorAll('[aria-label="Your message"]')].at(-1)?.textContent.includes(%q)) || undefined`, working, message))
}

// tokenToScreen times from Ollama's writing a token to the end of the paint that first holds it.
func tokenToScreen(u *user, scale int) (figures []figure) {
	pace, seconds := usualPace*scale, map[int]int{1: 10, 10: 4}[scale]
	u.model.setPace(pace)
	gate := ollamatest.NewGate()
	u.model.Respond(func(ollamatest.Request) ollamatest.Reply {
		return ollamatest.Reply{Content: prose(pace * seconds), Gate: gate}
	})
	u.inspect(u.drover, func(w *window) {
		chat := w.openNewChat()
		w.evaluate("probe.watchTokens()")
		w.turn(chat, 0, func() {
			u.pause(time.Second)
			waiting := w.cpu("CPU while the model reads", func() { u.pause(3 * time.Second) })
			gate.Release()
			figures = []figure{waiting, w.cpu("CPU while it writes", func() { u.pause(time.Duration(seconds) * time.Second) })}
		})
		u.pause(200 * time.Millisecond)
		lags := u.model.lags(read[[][2]int64](w, "probe.tokens"))
		figures = slices.Insert(figures, 0, p95(fmt.Sprintf("Token to the screen at %d a second", pace), lags, 50))
	})
	return figures
}

// lags are the milliseconds that each numbered token took, given the newest token and the time of each paint.
func (m *model) lags(paints [][2]int64) (lags []float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for number, sent := range m.sent {
		first := slices.IndexFunc(paints, func(paint [2]int64) bool { return paint[0] >= int64(number) })
		if first < 0 {
			check(fmt.Errorf("Token %d was never shown.", number))
		}
		lags = append(lags, float64(paints[first][1]-sent.UnixMilli()))
	}
	return lags
}

// eightPanes has eight subagents write reports of 2,000 tokens at once while the user types. At ten times the pace, it
// takes ten such turns.
func eightPanes(u *user, scale int) (figures []figure) {
	const reportTokens = 2000
	pace := 200 * scale
	u.model.setPace(pace)
	u.model.Respond(delegating(prose(reportTokens)))
	u.inspect(u.drover, func(w *window) {
		chat := w.openNewChat()
		w.click(composer, "")
		w.evaluate("probe.watchFrames()")
		keys := func(count int) { w.typeText(strings.Repeat("typing on ", count)[:count]) }
		keys(60)
		idleFrames, idleKeys := read[[]float64](w, "probe.frames.splice(0)"), read[[]float64](w, "probe.keys.splice(0)")
		var cpu figure
		for number := range scale {
			w.turn(chat, number, func() {
				read[bool](w, fmt.Sprintf(`document.querySelectorAll('[aria-label$=" pane"] .streaming').length === %d || undefined`, panes))
				w.evaluate("probe.frames.length = probe.keys.length = 0")
				cpu = w.cpu("CPU meanwhile", func() { keys(170 / scale) })
				w.evaluate("(probe.kept ??= []).push([probe.frames.splice(0), probe.keys.splice(0)])")
			})
		}
		what := fmt.Sprintf("%d panes at %d tokens a second each: ", panes, pace)
		figures = []figure{
			p95(what+"frame time", read[[]float64](w, "probe.kept.flatMap(turn => turn[0])"), 0).against(percentile(idleFrames, 95), 1.5),
			p95(what+"key to paint", read[[]float64](w, "probe.kept.flatMap(turn => turn[1])"), 0).against(percentile(idleKeys, 95), 0),
			cpu,
		}
	})
	return figures
}

// delegating has the lead hand out a task for each pane, and each subagent read a file and report.
func delegating(report string) func(ollamatest.Request) ollamatest.Reply {
	var tasks []map[string]string
	for number := range panes {
		tasks = append(tasks, map[string]string{"subagent_type": "explorer", "prompt": fmt.Sprintf("Describe part %d.", number)})
	}
	batch := string(must(json.Marshal(map[string]any{"tasks": tasks})))
	return func(request ollamatest.Request) ollamatest.Reply {
		isLead, called := slices.Contains(request.ToolNames(), run.BatchTool), request.Last().Role == "tool"
		switch {
		case isLead && !called:
			return ollamatest.Calling(run.BatchTool, batch)
		case isLead || len(request.Tools) == 0:
			return ollamatest.Saying("That is all.")
		case !called:
			return ollamatest.Calling("read", `{"path":"notes.txt"}`)
		default:
			return ollamatest.Saying(report)
		}
	}
}

// hoursOfStreaming has one chat, open in the window, take an hour's tokens in replies of 1,000.
func hoursOfStreaming(u *user, hours int) (figures []figure) {
	const replyTokens = 1000
	tokens, pace := hours*3600*usualPace, usualPace*60
	if *realTime {
		pace = usualPace
	}
	u.model.setPace(pace)
	u.model.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if len(request.Tools) == 0 {
			return ollamatest.Saying("The user asked about a queue.") // the summary of a compaction
		}
		return ollamatest.Saying(prose(replyTokens))
	})
	baseline := u.emptyMemory()
	u.inspect(u.drover, func(w *window) {
		chat := w.openNewChat()
		elapsed := timed(func() {
			for number := range tokens / replyTokens {
				w.turn(chat, number, func() { u.pause(replyTokens * time.Second / time.Duration(pace)) })
			}
		})
		u.pause(settling)
		what := fmt.Sprintf("Memory after %d tokens, streamed in %.0f s", tokens, elapsed/1000)
		figures = []figure{w.memory(what).against(baseline, 2)}
	})
	return figures
}
