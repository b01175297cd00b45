//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"time"

	"drover/backend/engine"
)

const (
	launches = 7
	// settling lets start-up end. watching covers one of the page's looks at Ollama.
	settling, watching = 6 * time.Second, 15 * time.Second
)

// launch times from starting the process, with no engine running, until the X server's framebuffer holds the pixels
// of the newest chat's title and of the composer with the focus in it.
func launch(u *user, _ int) []figure {
	drover := u.finishedLook(u.drover, func(w *window) []image.Rectangle {
		box := w.find(composer+":focus", "")
		box.Min.X += 20 // past the caret, which blinks
		return []image.Rectangle{box, w.find(chatList+" button", chatTitle(0))}
	})
	empty := u.finishedLook(u.empty, func(w *window) []image.Rectangle { return []image.Rectangle{w.find("h1", "")} })
	var ours, baseline []float64
	for range launches {
		ours, baseline = append(ours, u.timeLaunch(u.drover, drover)), append(baseline, u.timeLaunch(u.empty, empty))
	}
	what := fmt.Sprintf("Launch to a usable window, %d chats", u.history.chats)
	return []figure{median(what, ours, 0).against(percentile(baseline, 50), 1.5)}
}

// finishedLook opens a program, and returns a test of whether some areas of the screen look as they then did.
func (u *user) finishedLook(program string, areasOf func(*window) []image.Rectangle) (shown func() bool) {
	check(u.display.Xdotool("mousemove", "700", "20"))
	u.inspect(program, func(w *window) {
		areas := areasOf(w)
		u.pause(500 * time.Millisecond)
		look := func() (pixels [][]byte) {
			for _, area := range areas {
				pixels = append(pixels, u.display.Pixels(area))
			}
			return pixels
		}
		finished := look()
		shown = func() bool { return slices.EqualFunc(look(), finished, bytes.Equal) }
	})
	return shown
}

func (u *user) timeLaunch(program string, shown func() bool) float64 {
	u.await("the last window still shows", func() bool { return !shown() })
	u.pause(200 * time.Millisecond)
	var w *window
	defer func() { w.close() }()
	return timed(func() {
		w = u.start(program)
		u.await("the window is not usable", shown)
	})
}

func idle(u *user, _ int) []figure {
	rest := func(program string) (memory, cpu figure) {
		w := u.start(program)
		defer w.close()
		u.pause(settling)
		cpu = w.cpu("CPU, idle", func() { u.pause(watching) })
		return w.memory(fmt.Sprintf("Memory, idle, %d chats", u.history.chats)), cpu
	}
	memory, cpu := rest(u.drover)
	return []figure{memory.against(u.emptyMemory(), 1.5), cpu}
}

// emptyMemory is the empty app's, alone on the display, so that it shares its libraries with no other window.
func (u *user) emptyMemory() float64 {
	w := u.start(u.empty)
	defer w.close()
	u.pause(settling)
	return w.memory("").Value
}

// commands times whole processes. Listing agents needs no engine, so a command that does is timed beside it.
func commands(u *user, _ int) []figure {
	list := func(what string) float64 { return timed(func() { check(u.command(u.drover, what, "list").Run()) }) }
	var agentsStopped, modelsStopped, agentsRunning, modelsRunning []float64
	for range 11 {
		agentsStopped = append(agentsStopped, list("agents"))
		u.quit()
		modelsStopped = append(modelsStopped, list("models"))
		agentsRunning = append(agentsRunning, list("agents"))
		modelsRunning = append(modelsRunning, list("models"))
		u.quit()
	}
	return []figure{
		median("drover agents list, engine stopped", agentsStopped, 100),
		median("drover agents list, engine running", agentsRunning, 100),
		median("drover models list, engine stopped", modelsStopped, 0),
		median("drover models list, engine running", modelsRunning, 0),
	}
}

// openChat clicks on a chat that the engine has not loaded, and waits for its last message.
func openChat(u *user, _ int) []figure {
	var inWindow, api []float64
	for range 3 {
		u.inspect(u.drover, func(w *window) {
			inWindow = append(inWindow, w.response(func() { w.click(chatList+" button", chatTitle(0)) }, transcript, rareWord))
		})
		api = append(api, u.timeCall("/api/feed?from=-24&chat="+chatID(0), nil))
	}
	what := fmt.Sprintf("Open a chat of %d messages, ", u.history.messages)
	return []figure{median(what+"click to paint", inWindow, 200), median(what+"API", api, 200)}
}

// search times from the last key, so the search box's wait for more typing is included.
func search(u *user, _ int) []figure {
	var inWindow, api []float64
	for range 3 {
		u.inspect(u.drover, func(w *window) {
			w.click(chatList+" input", "")
			inWindow = append(inWindow, w.response(func() { w.typeText(rareWord) }, chatList, "That is a "+rareWord))
		})
		var hits []engine.ChatHit
		api = append(api, u.timeCall("/api/chats/search?query="+rareWord, &hits))
		if len(hits) != 1 {
			check(errors.New("The search did not find the one chat."))
		}
	}
	what := fmt.Sprintf("Search %d messages, ", u.history.chats*u.history.messages)
	return []figure{median(what+"last key to paint", inWindow, 500), median(what+"API", api, 500)}
}

// timeCall times the first such call to a new engine.
func (u *user) timeCall(path string, out any) float64 {
	check(u.command(u.drover, "models", "list").Run())
	defer u.quit()
	return timed(func() { u.call(http.MethodGet, path, nil, out) })
}
