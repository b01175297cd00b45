//go:build linux && window

package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const releaseTags = "desktop,production,webkit2_41"

var (
	release = built("release", "1", releaseTags)
	// inspectable differs from a release only in leaving WebKit's debugging port open.
	inspectable = built("inspectable", "1", releaseTags+",inspector")
)

// window is the real window on a display of its own. It is read through WebKit's inspector, and worked with real
// clicks and keys.
type window struct {
	*process
	display, inspector string
	socket             *websocket.Conn
	target             string
	calls              int
}

func startDisplay(t *testing.T) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1440x860x24", "-nolisten", "tcp", "-noreset")
	announcement, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		assert.NoError(t, server.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, server.Wait())
	})
	number, err := bufio.NewReader(announcement).ReadString('\n')
	require.NoError(t, err)
	return ":" + strings.TrimSpace(number)
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// launch starts a build of the window, and waits until it shows.
func (u *user) launch(build func() (string, error)) *window {
	u.t.Helper()
	var err error
	u.program, err = build()
	require.NoError(u.t, err)
	w := &window{display: startDisplay(u.t), inspector: freeAddress(u.t)}
	w.process = u.command()
	w.Env = append(w.Env, "DISPLAY="+w.display, "WEBKIT_INSPECTOR_HTTP_SERVER="+w.inspector, "NO_AT_BRIDGE=1", "DBUS_SESSION_BUS_ADDRESS=disabled:")
	w.WaitDelay = time.Second // WebKit's helpers hold its output open
	w.start()
	require.Eventually(u.t, func() bool {
		_, pageHasCalled := u.engine()
		return pageHasCalled && w.xdotool("search", "--onlyvisible", "--name", "^Drover$") == nil
	}, patience, 10*tick)
	return w
}

func (u *user) openWindow() *window {
	u.t.Helper()
	w := u.launch(inspectable)
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+w.inspector+"/socket/1/1/WebPage", nil)
	require.NoError(u.t, err)
	response.Body.Close()
	u.t.Cleanup(func() { socket.Close() })
	w.socket = socket
	for w.target == "" {
		if target := w.receive().Params.TargetInfo; target.Type == "page" {
			w.target = target.TargetID
		}
	}
	w.shows("body", "scripted")
	return w
}

func (w *window) xdotool(args ...string) error {
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), "DISPLAY="+w.display)
	return command.Run()
}

type inspectorEvent struct {
	Params struct {
		Message    string
		TargetInfo struct{ TargetID, Type string }
	}
}

func (w *window) receive() (event inspectorEvent) {
	w.t.Helper()
	require.NoError(w.t, w.socket.SetReadDeadline(time.Now().Add(patience)))
	require.NoError(w.t, w.socket.ReadJSON(&event))
	return event
}

// evaluate returns the value of an expression as text.
func (w *window) evaluate(expression string) string {
	w.t.Helper()
	w.calls++
	call, err := json.Marshal(map[string]any{
		"id": w.calls, "method": "Runtime.evaluate", "params": map[string]string{"expression": "String(" + expression + ")"},
	})
	require.NoError(w.t, err)
	require.NoError(w.t, w.socket.WriteJSON(map[string]any{
		"id": w.calls, "method": "Target.sendMessageToTarget", "params": map[string]string{"targetId": w.target, "message": string(call)},
	}))
	for {
		var answer struct {
			ID     int
			Result struct{ Result struct{ Value string } }
		}
		if json.Unmarshal([]byte(w.receive().Params.Message), &answer) == nil && answer.ID == w.calls {
			return answer.Result.Result.Value
		}
	}
}

// find waits for an element that holds a text, and returns the place of its middle.
func (w *window) find(selector, text string) (x, y string) {
	w.t.Helper()
	expression := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.innerText.includes(%q))
		.map(e => e.getBoundingClientRect()).filter(r => r.width > 0)
		.map(r => Math.round(r.x + r.width / 2) + " " + Math.round(r.y + r.height / 2))[0]`, selector, text)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * tick) {
		if x, y, found := strings.Cut(w.evaluate(expression), " "); found {
			return x, y
		}
	}
	require.Failf(w.t, "not shown", "No %s holds %q. The window reads:\n%s", selector, text, w.evaluate("document.body.innerText"))
	return "", ""
}

func (w *window) shows(selector, text string) {
	w.t.Helper()
	w.find(selector, text)
}

func (w *window) click(selector, text string) {
	w.t.Helper()
	x, y := w.find(selector, text)
	require.NoError(w.t, w.xdotool("mousemove", x, y, "click", "1"))
}

func (w *window) send(message string) {
	w.t.Helper()
	w.click(composer, "")
	require.NoError(w.t, w.xdotool("type", message))
	require.NoError(w.t, w.xdotool("key", "Return"))
}
