package ollama

import (
	"context"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

// pipes is a listener in memory, on which a test's clock can run ahead.
type pipes struct {
	net.Listener
	dialled chan net.Conn
}

func (p pipes) Accept() (net.Conn, error) {
	if connection, open := <-p.dialled; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p.dialled); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestAnHourOfSilenceBeforeOrInAReplyEndsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scripted, listener := ollamatest.New(ollamatest.Options{}), pipes{dialled: make(chan net.Conn)}
		scripted.Queue(ollamatest.Reply{Content: "At last.", Calls: []ollamatest.Call{{Name: "write"}}, Delay: time.Hour})
		server := &http.Server{Handler: scripted}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		usual := http.DefaultTransport.(*http.Transport)
		transport := usual.Clone()
		transport.Proxy, transport.DialContext = nil, func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener.dialled <- far
			return near, nil
		}
		http.DefaultTransport = transport
		defer func() { http.DefaultTransport = usual }()
		began := time.Now()

		reply, err := New("http://slow.test").Chat(t.Context(), asking("Go"), nil)

		require.NoError(t, err)
		assert.Len(t, reply.Calls, 1)
		assert.GreaterOrEqual(t, time.Since(began), 3*time.Hour)
		assert.Len(t, scripted.Requests(), 1)
	})
}
