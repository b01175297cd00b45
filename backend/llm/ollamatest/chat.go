package ollamatest

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
)

const defaultWindow = 4096

// runner is a model in memory.
type runner struct {
	loadOptions string
	window      int
	cached      []string // prompts
	stuck       bool
}

// turn is a request that the server has taken on.
type turn struct {
	Request
	model  Model
	runner *runner
	window int
	loaded bool
	stuck  bool
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request, body json.RawMessage) {
	request := Request{Body: body}
	if err := json.Unmarshal(body, &request.ChatRequest); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	_, _ = io.Copy(io.Discard, r.Body) // only then does the context end when the client leaves
	if len(request.Messages) == 0 && request.KeepAlive != nil && request.KeepAlive.Duration == 0 {
		s.unload(w, request.Model)
		return
	}
	t, refusal := s.admit(request)
	switch {
	case refusal != nil:
		refuse(w, refusal.StatusCode, refusal.ErrorMessage)
	case t.stuck:
		defer s.occupy()()
		<-r.Context().Done()
	case len(t.Messages) == 0:
		send(w, api.ChatResponse{Model: t.Model, Done: true, DoneReason: "load"})
	case t.isWarmUp():
		s.play(r.Context(), w, t, Reply{Gate: s.warmUpGate.Load(), CutOff: true})
	default:
		reply, scripted := s.nextReply(t.Request)
		if !scripted {
			refuse(w, http.StatusInternalServerError, "no reply is scripted for this request")
			return
		}
		s.play(r.Context(), w, t, reply)
	}
}

func (s *Server) unload(w http.ResponseWriter, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, installed := find(s.models, name)
	if !installed {
		refuse(w, http.StatusNotFound, notFound(name))
		return
	}
	if s.active == 0 { // a model that is answering stays
		delete(s.runners, m.Name)
	}
	send(w, api.ChatResponse{Model: name, Done: true, DoneReason: "unload"})
}

// admit records a request, checks it, loads its model and fits it to the window.
func (s *Server) admit(request Request) (*turn, *api.StatusError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &turn{Request: request}
	defer func() { s.requests = append(s.requests, t.Request) }()

	var installed bool
	t.model, installed = find(s.models, t.Model)
	switch {
	case !installed:
		return nil, &api.StatusError{StatusCode: http.StatusNotFound, ErrorMessage: notFound(t.Model)}
	case t.model.Embedding:
		return nil, badRequest("%q does not support chat", t.Model)
	case len(t.Tools) > 0 && !t.model.Tools:
		return nil, badRequest("registry.ollama.ai/library/%s does not support tools", t.model.Name)
	case t.Think.Bool() && !t.model.Thinking:
		return nil, badRequest("%q does not support thinking", t.Model)
	case s.legacy() && api.ValidateLegacyThinking(t.Think) != nil:
		return nil, badRequest("%v", api.ValidateLegacyThinking(t.Think))
	}

	s.load(t)
	for tokens(t.prompt()) > t.window && (t.Truncate == nil || *t.Truncate) {
		oldest := slices.IndexFunc(t.Messages, func(m api.Message) bool { return m.Role != "system" })
		if oldest < 0 || oldest == len(t.Messages)-1 {
			oldest = 0 // what is left is cut from the front, so the system prompt goes
		}
		if len(t.Messages) <= 1 {
			break
		}
		t.Messages = slices.Delete(t.Messages, oldest, oldest+1)
		t.Dropped++
	}
	t.PromptTokens = tokens(t.prompt())
	if t.PromptTokens > t.window {
		if t.Truncate != nil && !*t.Truncate {
			return nil, badRequest("%s", s.overflow(t))
		}
		t.PromptTokens = t.window
	}
	s.useCache(t)
	return t, nil
}

// occupy counts a request as being worked on until leave is first called. That must come before the response's last
// line, or a client that sends its next request at once would seem to overlap with itself.
func (s *Server) occupy() (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active++
	s.counts.PeakChats = max(s.counts.PeakChats, s.active)
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.active--
	})
}

func badRequest(format string, args ...any) *api.StatusError {
	return &api.StatusError{StatusCode: http.StatusBadRequest, ErrorMessage: fmt.Sprintf(format, args...)}
}

func (s *Server) overflow(t *turn) string {
	if s.legacy() {
		return "the input length exceeds the context length"
	}
	return fmt.Sprintf(`{"error":{"code":400,"message":"request (%[1]d tokens) exceeds the available context size (%[2]d tokens)",`+
		`"type":"exceed_context_size_error","n_prompt_tokens":%[1]d,"n_ctx":%[2]d}}`, t.PromptTokens, t.window)
}

func (s *Server) load(t *turn) {
	asked := cmp.Or(t.Window(), t.model.PreferredWindow, defaultWindow)
	t.window = min(asked, t.model.TrainedWindow)
	options := []any{t.window, t.Shift == nil || *t.Shift}
	if s.legacy() {
		options = []any{asked}
	}
	for _, name := range []string{"num_batch", "num_gpu", "main_gpu", "use_mmap", "num_thread"} {
		options = append(options, t.Options[name])
	}
	wanted := &runner{loadOptions: fmt.Sprint(options), window: t.window}

	switch present := s.runners[t.model.Name]; {
	case present == nil:
		s.counts.Loads++
		if s.crowded {
			clear(s.runners)
		}
	case present.loadOptions != wanted.loadOptions:
		s.counts.Reloads++
	default:
		t.runner, t.stuck = present, present.stuck
		return
	}
	s.runners[t.model.Name], t.runner, t.loaded = wanted, wanted, true
}

func (s *Server) useCache(t *turn) {
	prompt := t.prompt()
	for _, earlier := range t.runner.cached {
		shared := 0
		for shared < min(len(prompt), len(earlier)) && prompt[shared] == earlier[shared] {
			shared++
		}
		t.CachedTokens = max(t.CachedTokens, min(shared/4, t.PromptTokens))
	}
	if s.legacy() {
		t.runner.cached = nil
	}
	t.runner.cached = append(t.runner.cached, prompt)
}

func (s *Server) nextReply(request Request) (Reply, bool) {
	s.mu.Lock()
	queue, respond := s.queue, s.respond
	if len(queue) > 0 {
		s.queue = queue[1:]
	}
	s.mu.Unlock()
	switch {
	case len(queue) > 0:
		return queue[0], true
	case respond != nil:
		return respond(request), true
	default:
		return Reply{}, false
	}
}

// generate turns a reply into the messages of its chunks, as far as the request's limits let it run.
func (s *Server) generate(t *turn, reply *Reply) (chunks []api.Message, generated int) {
	if s.legacy() && t.model.Thinking && t.Think != nil && !t.Think.Bool() {
		reply.Content = cmp.Or(reply.Unconstrained, reply.Content)
	}
	var text strings.Builder
	emit := func(cost string, message api.Message) {
		next := tokens(text.String() + cost)
		overLimit := t.option("num_predict") > 0 && next > t.option("num_predict")
		overWindow := t.Shift != nil && !*t.Shift && t.PromptTokens+next > t.window
		if reply.CutOff = reply.CutOff || overLimit || overWindow; !overLimit && !overWindow {
			chunks, generated = append(chunks, message), next
		}
		text.WriteString(cost)
	}
	for word := range strings.SplitAfterSeq(reply.Thinking, " ") {
		if word != "" {
			emit(word, api.Message{Thinking: word})
		}
	}
	for word := range strings.SplitAfterSeq(reply.Content, " ") {
		if word != "" {
			emit(word, api.Message{Content: word})
		}
	}
	for index, call := range reply.Calls {
		encoded, err := call.encode("call_"+strings.ToLower(rand.Text()[:8]), index)
		if err != nil {
			reply.Fault = ParserError
			break
		}
		emit(call.Name+call.Args, api.Message{ToolCalls: []api.ToolCall{encoded}})
	}
	if reply.Fault == SwallowedCall {
		generated += 20
	}
	return chunks, generated
}

func (s *Server) play(ctx context.Context, w http.ResponseWriter, t *turn, reply Reply) {
	leave := s.occupy()
	defer leave()
	if !reply.Gate.pass(ctx) {
		return
	}
	if reply.Fault == Overflow {
		leave()
		refuse(w, http.StatusBadRequest, s.overflow(t))
		return
	}
	chunks, generated := s.generate(t, &reply)
	done := s.doneChunk(t, generated, reply.CutOff)
	streamed := false
	for _, message := range chunks {
		if !pause(ctx, reply.Delay) {
			return
		}
		if len(message.ToolCalls) > 0 && !s.legacy() {
			done.Message.ToolCalls = append(done.Message.ToolCalls, message.ToolCalls...)
			continue
		}
		message.Role, streamed = "assistant", true
		send(w, api.ChatResponse{Model: t.Model, Message: message})
	}
	if !reply.FinishGate.pass(ctx) {
		return
	}

	leave()
	report := func(message string) {
		if !streamed {
			w.WriteHeader(http.StatusInternalServerError)
		}
		sendError(w, message)
	}
	switch reply.Fault {
	case CutStream:
	case DroppedConnection:
		_, _ = io.WriteString(w, `{"model":"`)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case RunnerCrash:
		report("model runner has unexpectedly stopped, this may be due to resource limitations or an internal error")
	case ParserError, StuckSlot:
		s.mu.Lock()
		t.runner.stuck = reply.Fault == StuckSlot && s.legacy()
		s.mu.Unlock()
		report("failed to parse JSON: invalid character '}' looking for beginning of value")
	default:
		send(w, done)
	}
}

func (s *Server) doneChunk(t *turn, generated int, cutOff bool) api.ChatResponse {
	done := api.ChatResponse{Model: t.Model, Message: api.Message{Role: "assistant"}, Done: true, DoneReason: "stop"}
	done.PromptEvalCount = t.PromptTokens
	done.PromptEvalDuration = time.Duration(t.PromptTokens-t.CachedTokens) * time.Millisecond
	done.EvalCount = generated
	done.EvalDuration = time.Duration(generated) * 20 * time.Millisecond
	if cutOff {
		done.DoneReason = "length"
	}
	if t.loaded {
		done.LoadDuration = time.Second
	}
	if !s.legacy() {
		done.PromptEvalCachedCount = &t.CachedTokens
	}
	return done
}
