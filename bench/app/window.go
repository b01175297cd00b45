//go:build linux

package main

import (
	_ "embed" // for the probe
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"drover/tests/webkit"
)

const (
	composer   = `textarea[aria-label="Message"]`
	chatList   = `[aria-label="Chat history"]`
	transcript = `[aria-label="Transcript"]`
)

//go:embed probe.js
var probe string

// window is Drover's or the empty app's. It has a page only if it was opened for inspection.
type window struct {
	*user
	process *exec.Cmd
	page    *webkit.Page
}

// start launches a program as a user would, with no inspector.
func (u *user) start(program string, environ ...string) *window {
	w := &window{user: u, process: u.command(program)}
	w.process.Env = slices.Concat(u.environ, u.display.Environ(), environ)
	w.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(w.process.Start())
	return w
}

// inspect runs a function on a window whose page has the probe in it.
func (u *user) inspect(program string, use func(*window)) {
	inspector := must(webkit.NewInspector())
	w := u.start(program, inspector.Variable())
	defer w.close()
	u.await("the window has not shown", func() bool {
		u.pause(100 * time.Millisecond)
		return u.display.Xdotool("search", "--onlyvisible", "--name", "^(Drover|Empty)$") == nil
	})
	u.pause(time.Second) // the empty app shows before it has a page
	w.page = must(inspector.Attach())
	defer w.page.Close()
	w.evaluate(strings.TrimSuffix(strings.TrimSpace(probe), ";"))
	use(w)
}

// close ends the window with WebKit's helpers, and the engine.
func (w *window) close() {
	check(syscall.Kill(-w.process.Process.Pid, syscall.SIGKILL))
	_ = w.process.Wait() // it was killed
	w.quit()
}

func (w *window) evaluate(expression string) { must(w.page.Evaluate(expression)) }

func (w *window) find(selector, text string) image.Rectangle {
	return must(w.page.Find(selector, text))
}

func (w *window) click(selector, text string) { check(w.display.Click(w.find(selector, text))) }

func (w *window) typeText(text string) { check(w.display.Xdotool("type", "--delay", "100", text)) }

func read[T any](w *window, expression string) (value T) {
	check(w.page.Await(expression, &value))
	return value
}

// response is the milliseconds from an action's last click or key until the frame in which a text is painted.
func (w *window) response(act func(), selector, text string) float64 {
	w.evaluate(fmt.Sprintf("probe.expect(%q, %q)", selector, text))
	act()
	return read[float64](w, "probe.response")
}

// processes are the window, WebKit's helpers and the engine.
func (w *window) processes() []*process.Process {
	family := []*process.Process{must(process.NewProcess(int32(w.process.Process.Pid)))}
	for i := 0; i < len(family); i++ {
		family = append(family, must(family[i].Children())...)
	}
	return family
}

// memory is the proportional set size of all its processes.
func (w *window) memory(what string) figure {
	total := figure{What: what, Unit: "MiB"}
	var parts []string
	for _, p := range w.processes() {
		size := float64((*must(p.MemoryMaps(true)))[0].Pss) / 1024
		name := must(p.Name())
		if slices.Contains(must(p.CmdlineSlice()), "engine") {
			name = "engine"
		}
		total.Value, parts = total.Value+size, append(parts, fmt.Sprintf("%s %.0f", name, size))
	}
	total.Note = strings.Join(parts, ", ")
	return total
}

// cpu is the share of one core that all its processes use meanwhile.
func (w *window) cpu(what string, meanwhile func()) figure {
	family := w.processes()
	used := func() (milliseconds float64) {
		for _, p := range family {
			times := must(p.Times())
			milliseconds += (times.User + times.System) * 1000
		}
		return milliseconds
	}
	before := used()
	elapsed := timed(meanwhile)
	return figure{What: what, Value: 100 * (used() - before) / elapsed, Unit: "% of a core", Note: fmt.Sprintf("over %.0f s", elapsed/1000)}
}
