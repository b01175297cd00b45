//go:build linux

package webkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net"
	"time"

	"github.com/gorilla/websocket"
)

// patience bounds every wait, so that a hang fails instead of stalling.
const (
	patience = time.Minute
	tick     = 50 * time.Millisecond
)

// Inspector is the address at which WebKit is asked to open its debugging port.
type Inspector string

// NewInspector picks a free one.
func NewInspector() (Inspector, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return Inspector(listener.Addr().String()), listener.Close()
}

// Variable asks for it in a window's environment.
func (i Inspector) Variable() string { return "WEBKIT_INSPECTOR_HTTP_SERVER=" + string(i) }

// Page is the page in a window. It is not safe for concurrent use.
type Page struct {
	socket *websocket.Conn
	target string
	calls  int
}

// Attach connects to the page of a window that already shows.
func (i Inspector) Attach() (*Page, error) {
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+string(i)+"/socket/1/1/WebPage", nil)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	p := &Page{socket: socket}
	for p.target == "" {
		event, err := p.receive()
		if err != nil {
			return nil, errors.Join(err, p.Close())
		}
		if target := event.Params.TargetInfo; target.Type == "page" {
			p.target = target.TargetID
		}
	}
	return p, nil
}

// Close leaves the window as it is.
func (p *Page) Close() error { return p.socket.Close() }

type inspectorEvent struct {
	Params struct {
		Message    string
		TargetInfo struct{ TargetID, Type string }
	}
}

func (p *Page) receive() (event inspectorEvent, err error) {
	if err = p.socket.SetReadDeadline(time.Now().Add(patience)); err == nil {
		err = p.socket.ReadJSON(&event)
	}
	return event, err
}

// Evaluate returns the value of an expression as text.
func (p *Page) Evaluate(expression string) (string, error) {
	p.calls++
	call, _ := json.Marshal(map[string]any{ // plain data
		"id": p.calls, "method": "Runtime.evaluate", "params": map[string]string{"expression": "String(" + expression + ")"},
	})
	err := p.socket.WriteJSON(map[string]any{
		"id": p.calls, "method": "Target.sendMessageToTarget", "params": map[string]string{"targetId": p.target, "message": string(call)},
	})
	for err == nil {
		var event inspectorEvent
		var answer struct {
			ID     int
			Result struct {
				Result    struct{ Value, Description string }
				WasThrown bool
			}
		}
		if event, err = p.receive(); json.Unmarshal([]byte(event.Params.Message), &answer) != nil || answer.ID != p.calls {
			continue
		}
		if answer.Result.WasThrown {
			return "", fmt.Errorf("%s threw %s", expression, answer.Result.Result.Description)
		}
		return answer.Result.Result.Value, nil
	}
	return "", err
}

// Await waits until an expression is no longer undefined, and decodes its value.
func (p *Page) Await(expression string, value any) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(tick) {
		encoded, err := p.Evaluate("JSON.stringify(" + expression + ")")
		if err != nil {
			return err
		}
		if encoded != "undefined" {
			return json.Unmarshal([]byte(encoded), value)
		}
	}
	shown, err := p.Evaluate("document.body.innerText")
	return errors.Join(fmt.Errorf("Nothing came of %s. The window reads:\n%s", expression, shown), err)
}

// Find waits for a visible element that holds a text, and returns its place on the screen.
func (p *Page) Find(selector, text string) (image.Rectangle, error) {
	const menuBar = "(outerHeight - innerHeight)"
	var edges [4]int
	err := p.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.innerText.includes(%q))
		.map(e => e.getBoundingClientRect()).filter(r => r.width > 0)
		.map(r => [r.left, r.top + %[3]s, r.right, r.bottom + %[3]s].map(Math.round))[0]`, selector, text, menuBar), &edges)
	return image.Rect(edges[0], edges[1], edges[2], edges[3]), err
}
