//go:build linux && window

package tests

import (
	"image"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/tests/webkit"
)

const releaseTags = "desktop,production,webkit2_41"

var (
	release = built("release", "1", releaseTags)
	// inspectable differs from a release only in leaving WebKit's debugging port open.
	inspectable = built("inspectable", "1", releaseTags+",inspector")
)

// window is the real window on a display of its own.
type window struct {
	*process
	display, inspector string
	screen             *webkit.Display
	page               *webkit.Page
}

// launch starts a build of the window, and waits until it shows.
func (u *user) launch(build func() (string, error)) *window {
	u.t.Helper()
	var err error
	u.program, err = build()
	require.NoError(u.t, err)
	screen, err := webkit.StartDisplay(u.t.TempDir())
	require.NoError(u.t, err)
	u.t.Cleanup(func() { assert.NoError(u.t, screen.Close()) })
	inspector, err := webkit.NewInspector()
	require.NoError(u.t, err)
	w := &window{process: u.command(), display: screen.Name, inspector: string(inspector), screen: screen}
	w.Env = append(append(screen.Environ(), inspector.Variable()), w.Env...)
	w.WaitDelay = time.Second // WebKit's helpers hold its output open
	w.start()
	require.Eventually(u.t, func() bool {
		_, running := u.engine()
		return running && w.xdotool("search", "--onlyvisible", "--name", "^Drover$") == nil
	}, patience, 10*tick)
	return w
}

func (u *user) openWindow() *window {
	u.t.Helper()
	w := u.launch(inspectable)
	var err error
	w.page, err = webkit.Inspector(w.inspector).Attach()
	require.NoError(u.t, err)
	u.t.Cleanup(func() { w.page.Close() })
	w.shows("body", "scripted")
	return w
}

func (w *window) xdotool(args ...string) error { return w.screen.Xdotool(args...) }

// evaluate returns the value of an expression as text.
func (w *window) evaluate(expression string) string {
	w.t.Helper()
	value, err := w.page.Evaluate(expression)
	require.NoError(w.t, err)
	return value
}

// shows waits for an element that holds a text, and returns its place.
func (w *window) shows(selector, text string) image.Rectangle {
	w.t.Helper()
	area, err := w.page.Find(selector, text)
	require.NoError(w.t, err)
	return area
}

func (w *window) click(selector, text string) {
	w.t.Helper()
	require.NoError(w.t, w.screen.Click(w.shows(selector, text)))
}

func (w *window) send(message string) {
	w.t.Helper()
	w.click(composer, "")
	require.NoError(w.t, w.xdotool("type", message))
	require.NoError(w.t, w.xdotool("key", "Return"))
}
