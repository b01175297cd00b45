package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/pkg/browser"

	"drover/app/client"
)

// lateCancelGrace is how long a cancel is remembered that found no request, which has either ended or not yet begun.
const lateCancelGrace = 10 * time.Second

var webOrMailLink = regexp.MustCompile(`^(?i:https?://|mailto:)[^[:cntrl:]]+$`)

// host is what the bridge needs of the native window.
type host interface {
	pickFolder() (string, error)
	pickNewFile(name string) (string, error)
	copyText(text string) error
}

// Bridge is all that the page can call. Each call arrives on its own goroutine, in no fixed order.
type Bridge struct {
	relay client.Relay
	host  host

	mu       sync.Mutex
	requests map[string]request
}

type request struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func newBridge(relay client.Relay, host host) *Bridge {
	return &Bridge{relay: relay, host: host, requests: map[string]request{}}
}

// Request forwards one API call. The id is the page's name for it, for Cancel.
func (b *Bridge) Request(id, method, path, body string) (client.Response, error) {
	ctx := b.request(id).ctx
	defer b.forget(id)
	response := b.relay.Forward(ctx, method, path, []byte(body))
	return response, ctx.Err()
}

// Cancel aborts a request, even if the cancel overtakes it.
func (b *Bridge) Cancel(id string) {
	b.request(id).cancel()
	time.AfterFunc(lateCancelGrace, func() { b.forget(id) })
}

func (b *Bridge) request(id string) request {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, known := b.requests[id]; !known {
		ctx, cancel := context.WithCancel(context.Background())
		b.requests[id] = request{ctx, cancel}
	}
	return b.requests[id]
}

func (b *Bridge) forget(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.requests, id)
}

// PickFolder shows the system's folder dialog. The path is empty if the user cancels.
func (b *Bridge) PickFolder() (string, error) { return b.host.pickFolder() }

// SaveText asks where to save a text, suggesting the name, and saves it there unless the user cancels.
func (b *Bridge) SaveText(name, text string) error {
	path, err := b.host.pickNewFile(filepath.Base(name))
	if err == nil && path != "" {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		return fmt.Errorf("The file could not be saved (%w). Choose another place.", err)
	}
	return nil
}

// CopyText puts text on the clipboard.
func (b *Bridge) CopyText(text string) error { return b.host.copyText(text) }

// OpenURL opens a web or mail link in the system's browser. It avoids Wails' own call, which refuses ordinary links
// that hold parentheses or a tilde.
func (b *Bridge) OpenURL(link string) error {
	if !webOrMailLink.MatchString(link) {
		return errors.New("Drover opens only web and mail links.")
	}
	if err := browser.OpenURL(link); err != nil {
		return fmt.Errorf("The system's browser did not open (%w). Copy the link instead.", err)
	}
	return nil
}
