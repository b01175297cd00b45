package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"

	"drover/backend/agent"
)

// What every contender works within, on the main test model.
const (
	window   = 8192
	replyCap = 1024
	// loopLimit is how often a rival may make one call with one result. At temperature 0 it then goes on until the
	// time is up, so it is stopped there and judged by what it has done.
	loopLimit = 3
)

// relay passes a rival's requests to Ollama at temperature 0, as Drover's are, and notes which subagents made them.
type relay struct {
	server http.Server
	mu     sync.Mutex
	seen   outcome
	log    io.Writer
	// exchanges counts each reply together with what came of it.
	exchanges map[string]int
	giveUp    func()
	firstPath string
	first     map[string]any
}

func startRelay(socket string, agents []agent.Definition, log io.Writer, giveUp func()) (*relay, error) {
	target, err := ollamaURL()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	r := &relay{log: log, exchanges: map[string]int{}, giveUp: giveUp}
	r.server.Handler = &httputil.ReverseProxy{FlushInterval: -1, ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }, Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(target)
		var request map[string]any
		if p.In.Method != http.MethodPost || json.NewDecoder(p.In.Body).Decode(&request) != nil {
			return
		}
		request["temperature"] = 0 // the OpenAI-style API would use 1
		body, _ := json.Marshal(request)
		p.Out.Body, p.Out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		r.keepFirst(p.In.URL.Path, request)
		r.note(body, agents)
	}}
	go r.server.Serve(listener) //nolint:errcheck // it ends with close
	return r, nil
}

func (r *relay) keepFirst(path string, request map[string]any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.first == nil && request["messages"] != nil {
		r.firstPath, r.first = path, request
	}
}

// repeatFirst sends the run's first request again, for one token. The relay must be closed.
func (r *relay) repeatFirst(ctx context.Context) error {
	r.first["max_tokens"] = 1
	delete(r.first, "max_completion_tokens")
	if options, native := r.first["options"].(map[string]any); native {
		options["num_predict"] = 1
	}
	body, _ := json.Marshal(r.first) // it was decoded from JSON
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, ollamaAddress()+r.firstPath, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func (r *relay) note(body []byte, agents []agent.Definition) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen.Usage.Requests++
	var request struct {
		Messages []struct {
			Content   any
			ToolCalls []struct{ Function any } `json:"tool_calls"`
		}
	}
	if json.Unmarshal(body, &request) == nil && len(request.Messages) > 2 {
		exchange := fmt.Sprint(request.Messages[len(request.Messages)-2:])
		fmt.Fprintf(r.log, "%.300s\n", exchange)
		if r.exchanges[exchange]++; r.exchanges[exchange] == loopLimit {
			r.giveUp()
		}
	}
	for _, a := range agents {
		if opening, _, _ := strings.Cut(a.Instructions, ". "); bytes.Contains(body, []byte(opening)) && !slices.Contains(r.seen.subagents(), a.Name) {
			r.seen.Runs = append(r.seen.Runs, struct{ Agent string }{a.Name})
		}
	}
}

func (r *relay) close() outcome {
	_ = r.server.Close() // the rival is gone
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.seen
}
