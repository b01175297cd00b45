package openai_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/llm/openai"
)

const key = "sk-0123456789"

// fake answers each path with a fixed text, and a chat with a status and a body.
type fake struct {
	*httptest.Server
	pages  map[string]string
	status int
	reply  string
	// seen holds the requests so far, and body that of the last chat.
	seen []*http.Request
	body string
}

func serve(t *testing.T, reply string) *fake {
	f := &fake{pages: map[string]string{"/v1/models": `{"data":[{"id":"m"}]}`}, status: http.StatusOK, reply: reply}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.seen = append(f.seen, r)
		page, exists := f.pages[r.URL.Path]
		if r.URL.Path == "/v1/chat/completions" {
			body, _ := io.ReadAll(r.Body)
			f.body, page = string(body), f.reply
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(f.status)
		} else if !exists {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(f.Close)
	return f
}

// as is the fake under a provider's name. No test uses a provider's own address.
func (f *fake) as(provider string) *openai.Host {
	return openai.New(f.place(provider), func(string) (string, error) { return key, nil })
}

func (f *fake) place(provider string) config.Host {
	place, _ := config.Settings{}.FindHost(provider)
	place.Name, place.BaseURL, place.KeyVariable = "box", f.URL+"/v1", "BOX_KEY"
	return place
}

func deltas(finish string, each ...string) string {
	var text strings.Builder
	for _, delta := range each {
		fmt.Fprintf(&text, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
	}
	if finish != "" {
		fmt.Fprintf(&text, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":%q}]}\n\n", finish)
		text.WriteString("data: {\"choices\":[],\"usage\":{\"prompt_tokens\":30,\"completion_tokens\":5}}\n\ndata: [DONE]\n\n")
	}
	return text.String()
}

func asking(text string) llm.Request {
	return llm.Request{Model: "m", Window: 4096, MaxTokens: 50, Messages: []llm.Message{{Role: llm.User, Content: text}}}
}

func TestThinkingAndTextAreToldApartHoweverTheyArrive(t *testing.T) {
	for _, stream := range []string{
		deltas("stop", `{"role":"assistant","content":null}`, `{"reasoning_content":"Hm."}`, `{"content":"Yes, "}`, `{"content":"a<b."}`),
		strings.Repeat(": still reading\n\n", 1000) + deltas("stop", `{"reasoning":"Hm."}`, `{"content":"Yes, a<b."}`),
		deltas("stop", `{"content":"<th"}`, `{"content":"ink>Hm.</"}`, `{"content":"think>\n"}`, `{"content":"Yes, a<b."}`),
		deltas("stop", `{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]}]}`, `{"content":"Yes, a<b."}`),
	} {
		var streamed llm.Delta
		reply, err := serve(t, stream).as("vllm").Chat(t.Context(), asking("Is it?"), func(delta llm.Delta) {
			streamed = llm.Delta{Content: streamed.Content + delta.Content, Thinking: streamed.Thinking + delta.Thinking}
		})
		require.NoError(t, err)
		assert.Equal(t, llm.Delta{Content: "Yes, a<b.", Thinking: "Hm."}, streamed)
		assert.Equal(t, streamed, llm.Delta{Content: reply.Content, Thinking: reply.Thinking})
		assert.Equal(t, []int{30, 5}, []int{reply.Usage.PromptTokens, reply.Usage.OutputTokens})
	}
}

func calling(head, name, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]}`, head, name, arguments)
}

func TestCallsArePutTogetherFromPiecesOrTakenWhole(t *testing.T) {
	for _, stream := range [][]string{
		{calling(`"index":0,"id":"a",`, "read", `{"pa`), calling(`"index":1,"id":"b",`, "ls", ""), calling(`"index":0,`, "", `th":"x"}`)},
		{calling(`"index":0,"id":"a",`, "read", `{"path":"x"}`), calling(`"index":0,"id":"b",`, "ls", "{}")},
		{calling("", "read", `{"path":"x"}`), calling("", "ls", "{}")},
	} {
		reply, err := serve(t, deltas("tool_calls", stream...)).as("vllm").Chat(t.Context(), asking("Look."), nil)
		require.NoError(t, err)
		require.Len(t, reply.Calls, 2)
		assert.Equal(t, `read{"path":"x"} ls{}`, fmt.Sprintf("%s%s %s%s", reply.Calls[0].Name, reply.Calls[0].Args, reply.Calls[1].Name, reply.Calls[1].Args))
	}

	reply, err := serve(t, deltas("length", calling("", "write", `{"path":"x","con`))).as("vllm").Chat(t.Context(), asking("Write."), nil)
	require.NoError(t, err)
	assert.True(t, reply.CutOff)
	assert.Empty(t, reply.Calls)
}

func TestEachFailureHasItsKindAndNoneShowsTheKey(t *testing.T) {
	refusal := func(message string) string { return fmt.Sprintf(`{"error":{"message":%q}}`, message) }
	half := deltas("", `{"content":"Half"}`)
	for _, c := range []struct {
		status int
		reply  string
		want   error
	}{
		{200, half, llm.ErrCutStream},
		{200, half + "data: [DONE]\n\n", llm.ErrCutStream},
		{200, half + `data: {"choi`, llm.ErrCutStream},
		{200, deltas("abort", `{"content":"Half"}`), llm.ErrCutStream},
		{200, deltas("tool_calls", calling("", "read", `{"path":`)), llm.ErrMalformedCall},
		{200, half + "data: " + refusal("Failed to parse input at pos 3") + "\n\n", llm.ErrMalformedCall},
		{400, refusal("This model's maximum context length is 4096 tokens."), llm.ErrOverflow},
		{400, `{"object":"error","message":"prompt is too long"}`, llm.ErrOverflow},
		{401, refusal("Incorrect API key provided: " + key), llm.ErrKey},
		{404, refusal("The model `m` does not exist."), llm.ErrModelMissing},
		{429, refusal("Slow down"), llm.ErrBusy},
		{503, refusal("Loading model"), llm.ErrUnreachable},
		{429, `{"error":{"message":"No credit","code":"insufficient_quota"}}`, nil},
		{200, deltas("content_filter"), nil},
		{307, "", nil},
	} {
		f := serve(t, c.reply)
		f.status = c.status
		reply, err := f.as("vllm").Chat(t.Context(), asking("Go."), nil)
		require.Error(t, err, c.reply)
		assert.Zero(t, reply)
		assert.NotContains(t, err.Error(), key)
		for _, kind := range []error{llm.ErrCutStream, llm.ErrMalformedCall, llm.ErrOverflow, llm.ErrKey, llm.ErrModelMissing, llm.ErrBusy, llm.ErrUnreachable} {
			assert.Equal(t, errors.Is(kind, c.want), errors.Is(err, kind), "%v from %s", err, c.reply)
		}
		assert.Equal(t, "/v1/chat/completions", f.seen[len(f.seen)-1].URL.Path, "no redirect is followed")
	}
}

func TestAPromptThatTheServerCutInSilenceIsAnOverflow(t *testing.T) {
	_, err := serve(t, deltas("stop", `{"content":"Sure."}`)).as("lm_studio").Chat(t.Context(), asking(strings.Repeat("word ", 100)), nil)
	assert.ErrorIs(t, err, llm.ErrOverflow)
}

func TestAStoppedServerIsUnreachable(t *testing.T) {
	f := serve(t, "")
	host := f.as("vllm")
	require.NoError(t, host.Ping(t.Context()))
	f.Close()
	assert.ErrorIs(t, host.Ping(t.Context()), llm.ErrUnreachable)
}

func TestWhatIsSentIsWhatEncodeShows(t *testing.T) {
	f := serve(t, deltas("stop", `{"content":"ok"}`))
	host, request := f.as("vllm"), asking("See?")
	request.Messages[0].Images = [][]byte{[]byte("\x89PNG\r\n\x1a\n")}
	request.Messages = append(request.Messages,
		llm.Message{Role: llm.Assistant, Thinking: "Hm.", Calls: []llm.Call{{ID: "call_1", Name: "ls"}}}, llm.Message{Role: llm.Tool, CallID: "call_1"})
	request.Tools = []llm.ToolSpec{{Name: "ls", Parameters: json.RawMessage(`{"properties":{"z":{},"a":{}}}`)}}
	request.Sampling = llm.Sampling{Temperature: new(0.0), TopK: new(20), RepeatPenalty: new(1.1)}

	_, err := host.Chat(t.Context(), request, nil)
	require.NoError(t, err)

	encoded, err := host.Encode(request)
	require.NoError(t, err)
	assert.Equal(t, string(encoded), f.body)
	assert.Equal(t, "Bearer "+key, f.seen[len(f.seen)-1].Header.Get("Authorization"))
	for _, part := range []string{
		`"temperature":0,`, `"top_k":20`, `"repetition_penalty":1.1`, `"enable_thinking":false`, `"max_tokens":50`, `{"z":{},"a":{}}`,
		`"url":"data:image/png;base64,iVBORw0KGgo="`, `"reasoning_content":"Hm."`, `{"role":"tool","content":"",`,
	} {
		assert.Contains(t, f.body, part)
	}
	assert.Regexp(t, `"id":"\w{9}".*"tool_call_id":"\w{9}"`, f.body)
}

func TestACloudIsSentOnlyWhatItTakes(t *testing.T) {
	request := asking("Go.")
	request.Effort, request.Sampling = llm.EffortHigh, llm.Sampling{Temperature: new(0.5), TopK: new(20)}
	request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Calls: []llm.Call{{Name: "ls"}}})
	for _, c := range []struct{ provider, model, has, lacks string }{
		{"openai", "gpt-5", `"max_completion_tokens":8242,"reasoning_effort":"high"`, "temperature"},
		{"openai", "gpt-4.1", `"temperature":0.5`, "reasoning_effort"},
		{"mistral", "devstral", `"max_tokens":50`, "stream_options"},
		{"google", "gemini-3-pro", "thought_signature", "top_k"},
	} {
		request.Model = c.model
		body, err := serve(t, "").as(c.provider).Encode(request)
		require.NoError(t, err)
		assert.Contains(t, string(body), c.has)
		assert.NotContains(t, string(body), c.lacks)
	}
}

func TestACloudIsToldASchemaInWords(t *testing.T) {
	f, request := serve(t, deltas("stop", "{\"content\":\"```json\\n7\\n```\"}")), asking("How many?")
	request.Format = json.RawMessage(`{"type":"integer"}`)
	reply, err := f.as("anthropic").Chat(t.Context(), request, nil)
	require.NoError(t, err)
	assert.JSONEq(t, "7", reply.Content)
	assert.Contains(t, f.body, `\"type\":\"integer\"`)
}

func TestDescribingACloudsModelNeedsItsKeyAndContactsNothing(t *testing.T) {
	f := serve(t, "")
	info, err := f.as("openai").Describe(t.Context(), "gpt-5")
	require.NoError(t, err)
	assert.True(t, info.Remote)

	_, err = openai.New(f.place("openai"), func(name string) (string, error) { return "", errors.New(name + " is not set.") }).Describe(t.Context(), "gpt-5")
	assert.ErrorIs(t, err, llm.ErrKey)
	assert.ErrorContains(t, err, "BOX_KEY is not set")
	assert.Empty(t, f.seen)
}

func TestAModelsWindowIsTheServersOrElseTheUsersOrElseSmall(t *testing.T) {
	for _, c := range []struct {
		provider, entry string
		given, want     int
	}{
		{"vllm", `,"max_model_len":32768`, 0, 32768},
		{"vllm", `,"max_model_len":32768`, 65536, 32768},
		{"vllm", "", 65536, 65536},
		{"vllm", "", 0, 4096},
		{"vllm", `,"owned_by":"llamacpp"`, 0, 2048},
		{"lm_studio", "", 0, 8192},
	} {
		f := serve(t, "")
		f.pages["/v1/models"] = `{"data":[{"id":"nomic-embed"},{"id":"Qwen3-1.7B.gguf"` + c.entry + `}]}`
		f.pages["/props"] = `{"default_generation_settings":{"n_ctx":2048}}`
		f.pages["/api/v0/models/Qwen3-1.7B.gguf"] = `{"type":"llm","loaded_context_length":8192}`
		place := f.place(c.provider)
		place.KeyVariable, place.ContextWindow = "", c.given
		host := openai.New(place, nil)

		for _, name := range []string{"", "qwen3-1.7b"} {
			info, err := host.Describe(t.Context(), name)
			require.NoError(t, err)
			assert.Equal(t, c.want, info.TrainedWindow, c)
			assert.EqualValues(t, 1.7e9, info.Parameters)
			assert.False(t, info.Remote)
		}
		_, err := host.Describe(t.Context(), "other")
		assert.ErrorIs(t, err, llm.ErrModelMissing)
	}
}
