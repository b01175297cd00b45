// Package ollamatest is a scripted Ollama for tests. It speaks the real HTTP API, and it misbehaves as the real
// server does: it truncates silently unless told not to, reloads a model when a load option changes, and cuts streams.
//
//	server := ollamatest.Start(t, ollamatest.Options{})
//	server.Queue(ollamatest.Calling("read", `{"path":"go.mod"}`), ollamatest.Saying("It is a Go module."))
//	host := ollama.New(server.URL)
package ollamatest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ollama/ollama/api"
)

// The two generations of server. Legacy runs models itself; Current hands them to llama-server, which keeps displaced
// prompts cached, reloads when shift changes, words an overflow differently and delivers calls with the last chunk.
const (
	Legacy  = "0.24.0"
	Current = "0.40.4"
)

// Versions lists the generations, for tests that run against both.
var Versions = []string{Legacy, Current}

// DefaultModel is installed when Options name no models.
var DefaultModel = Model{Name: "scripted:latest", Tools: true}

// Options configure a server.
type Options struct {
	// Version is Current if empty. Any other than Legacy behaves as Current.
	Version string
	// Models are installed from the start. Nil means DefaultModel, and an empty slice means none.
	Models []Model
	// Library holds the models that can be pulled.
	Library []Model
	// NoMLX makes Current refuse safetensors, as it does on a machine without that runner.
	NoMLX bool
	// RoomForOne makes each load evict the model that was in memory.
	RoomForOne bool
}

// Server is an http.Handler that plays Ollama. It is safe for concurrent use.
type Server struct {
	// URL is set by Start.
	URL string

	version string
	library []Model
	noMLX   bool
	crowded bool
	// down makes every connection end without an answer.
	down       atomic.Bool
	warmUpGate atomic.Pointer[Gate]
	routes     *http.ServeMux

	mu       sync.Mutex
	models   []Model
	runners  map[string]*runner
	queue    []Reply
	respond  func(Request) Reply
	requests []Request
	blobs    map[string]bool
	creates  []api.CreateRequest
	counts   Counts
	active   int
}

// Counts is what a server has been made to do.
type Counts struct {
	Loads   int // of a model that was not in memory
	Reloads int // because a load option changed
	Shows   int // calls of /api/show
	// PeakChats is the most replies that were ever under way at once. A cancelled one counts until the server notices.
	PeakChats int
}

// New makes a server for the caller to serve.
func New(options Options) *Server {
	if options.Models == nil {
		options.Models = []Model{DefaultModel}
	}
	s := &Server{
		version: cmp.Or(options.Version, Current),
		library: options.Library,
		noMLX:   options.NoMLX,
		crowded: options.RoomForOne,
		routes:  http.NewServeMux(),
		runners: map[string]*runner{},
		blobs:   map[string]bool{},
	}
	s.Install(options.Models...)
	s.routes.HandleFunc("GET /{$}", func(http.ResponseWriter, *http.Request) {})
	s.routes.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) {
		send(w, map[string]string{"version": s.version})
	})
	s.routes.HandleFunc("GET /api/tags", s.tags)
	s.routes.HandleFunc("GET /api/ps", s.ps)
	s.routes.HandleFunc("POST /api/show", withBody(s.show))
	s.routes.HandleFunc("POST /api/chat", withBody(s.chat))
	s.routes.HandleFunc("POST /api/pull", withBody(s.pull))
	s.routes.HandleFunc("POST /api/create", withBody(s.create))
	s.routes.HandleFunc("DELETE /api/delete", withBody(s.delete))
	s.routes.HandleFunc("HEAD /api/blobs/{digest}", s.hasBlob)
	s.routes.HandleFunc("POST /api/blobs/{digest}", s.putBlob)
	return s
}

// Start serves a new server on loopback until the test ends.
func Start(t testing.TB, options Options) *Server {
	s := New(options)
	listening := httptest.NewServer(s)
	s.URL = listening.URL
	t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.down.Load() {
		panic(http.ErrAbortHandler)
	}
	s.routes.ServeHTTP(w, r)
}

// SetDown has the server answer no new request, as if it had died, or brings it back.
func (s *Server) SetDown(down bool) { s.down.Store(down) }

// Queue adds replies, which answer the next chat requests in order.
func (s *Server) Queue(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, replies...)
}

// Respond sets what answers when the queue is empty. With neither, a chat request fails.
func (s *Server) Respond(respond func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.respond = respond
}

// Requests are the chat requests so far, refused ones included and warm-ups not.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), Request.isWarmUp)
}

// WarmUps are the chat requests so far that asked for a single token.
func (s *Server) WarmUps() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !r.isWarmUp() })
}

// HoldWarmUps has them wait at a gate from now on.
func (s *Server) HoldWarmUps(gate *Gate) { s.warmUpGate.Store(gate) }

// Creates are the accepted requests to create a model.
func (s *Server) Creates() []api.CreateRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.creates)
}

// Counts reports what the server has done so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Unload drops every model from memory, as the end of its keep-alive does.
func (s *Server) Unload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.runners)
}

func (s *Server) legacy() bool { return s.version == Legacy }

func withBody[T any](handle func(http.ResponseWriter, *http.Request, T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body T
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			refuse(w, http.StatusBadRequest, err.Error())
			return
		}
		handle(w, r, body)
	}
}

// send writes one line of JSON at once. A client that has left is noticed through the request's context.
func send(w http.ResponseWriter, value any) {
	_ = json.NewEncoder(w).Encode(value)
	_ = http.NewResponseController(w).Flush()
}

func sendError(w http.ResponseWriter, message string) { send(w, map[string]string{"error": message}) }

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	sendError(w, message)
}
