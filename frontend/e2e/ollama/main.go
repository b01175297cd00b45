// Command ollama plays Ollama for the browser tests. Its argument is ollamatest.Options as JSON. It prints the
// addresses of the scripted server and of its controls, and exits when its standard input closes.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"time"

	"drover/backend/llm/ollamatest"
)

// reply is an ollamatest.Reply whose gates have names.
type reply struct {
	ollamatest.Reply
	DelayMs int
	// Hold names the gate before the first chunk, and HoldEnd the one before the last.
	Hold, HoldEnd string
}

// stage is the scripted server and what the controls change about it.
type stage struct {
	script  *ollamatest.Server
	address string

	mu     sync.Mutex
	server *http.Server
	gates  map[string]*ollamatest.Gate
}

func main() {
	var options ollamatest.Options
	if err := json.Unmarshal([]byte(os.Args[1]), &options); err != nil {
		log.Fatal(err)
	}
	s := &stage{script: ollamatest.New(options), address: "127.0.0.1:0", gates: map[string]*ollamatest.Gate{}}
	if err := s.start(); err != nil {
		log.Fatal(err)
	}
	controls := httptest.NewServer(s.controls())
	defer controls.Close()
	fmt.Println("http://"+s.address, controls.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func (s *stage) controls() http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, act func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if err := act(w, r); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		})
	}
	handle("POST /queue", func(_ http.ResponseWriter, r *http.Request) error { return s.queue(r.Body) })
	handle("POST /start", func(http.ResponseWriter, *http.Request) error { return s.start() })
	handle("POST /stop", func(http.ResponseWriter, *http.Request) error { return s.server.Close() })
	handle("POST /release/{gate}", func(_ http.ResponseWriter, r *http.Request) error {
		s.gate(r.PathValue("gate")).Release()
		return nil
	})
	handle("POST /requests", func(w http.ResponseWriter, _ *http.Request) error {
		bodies := []string{}
		for _, request := range s.script.Requests() {
			bodies = append(bodies, string(request.Body))
		}
		return json.NewEncoder(w).Encode(bodies)
	})
	return mux
}

// start serves the script, on the same port as before if it has been stopped.
func (s *stage) start() error {
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: s.script, ReadHeaderTimeout: time.Minute}
	s.address, s.server = listener.Addr().String(), server
	go func() { _ = server.Serve(listener) }()
	return nil
}

func (s *stage) queue(body io.Reader) error {
	var replies []reply
	if err := json.NewDecoder(body).Decode(&replies); err != nil {
		return err
	}
	for _, r := range replies {
		r.Delay = time.Duration(r.DelayMs) * time.Millisecond
		r.Gate, r.FinishGate = s.gate(r.Hold), s.gate(r.HoldEnd)
		s.script.Queue(r.Reply)
	}
	return nil
}

func (s *stage) gate(name string) *ollamatest.Gate {
	if name != "" && s.gates[name] == nil {
		s.gates[name] = ollamatest.NewGate()
	}
	return s.gates[name]
}
