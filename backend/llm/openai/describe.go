package openai

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"drover/backend/config"
	"drover/backend/llm"
)

const (
	// unknownWindow is the least that servers start with. More would risk a cut by those that make it silently.
	unknownWindow = 4096
	cloudWindow   = 128_000
)

// model is one that the host serves.
type model struct {
	llm.Info
	// dialect is the provider, or the one that a server of no named kind turned out to be.
	dialect string
}

// listed is an entry of /models, with the fields in which the various servers give a window.
type listed struct {
	ID            string `json:"id"`
	OwnedBy       string `json:"owned_by"`
	MaxModelLen   int    `json:"max_model_len"`
	ContextLength int    `json:"context_length"`
	ContextWindow int    `json:"context_window"`
	Meta          struct {
		Parameters int64 `json:"n_params"`
	} `json:"meta"`
}

var (
	notForChat     = regexp.MustCompile(`(?i)embed|rerank|whisper|tts|dall-e|imagen|gpt-image|moderation|transcribe`)
	sizeInName     = regexp.MustCompile(`(?i)[-_:/](\d+(?:\.\d+)?)b(?:$|[-_.:])`)
	openAIReasoner = regexp.MustCompile(`^(o\d|gpt-[5-9])`)
)

// Models lists the chat models, with what the list alone tells of them.
func (h *Host) Models(ctx context.Context) ([]llm.Info, error) {
	entries, err := h.list(ctx)
	models := make([]llm.Info, len(entries))
	for i, entry := range entries {
		models[i] = h.newModel(entry).Info
	}
	return models, err
}

func (h *Host) list(ctx context.Context) ([]listed, error) {
	var listing struct {
		Data []listed `json:"data"`
	}
	err := h.get(ctx, h.URL()+"/models", &listing)
	return slices.DeleteFunc(listing.Data, func(entry listed) bool { return notForChat.MatchString(entry.ID) }), err
}

// Describe implements llm.Host. It asks a cloud nothing, so that none is contacted before the user has agreed.
func (h *Host) Describe(ctx context.Context, name string) (llm.Info, error) {
	m, err := h.find(ctx, name)
	if err == nil {
		h.known.Store(m.Name, m)
	}
	return m.Info, err
}

func (h *Host) recall(ctx context.Context, name string) (model, error) {
	if known, ok := h.known.Load(name); ok {
		return known.(model), nil
	}
	return h.find(ctx, name)
}

func (h *Host) find(ctx context.Context, name string) (model, error) {
	if h.place.Provider.Cloud {
		if name == "" {
			return model{}, llm.Fail(llm.ErrNoModel, "The host %s has many models. Name the one to use.", h.Name())
		}
		_, err := h.key()
		return h.newModel(listed{ID: name}), err
	}
	entries, err := h.list(ctx)
	if err != nil {
		return model{}, err
	}
	at := slices.IndexFunc(entries, func(entry listed) bool { return name == "" || strings.EqualFold(entry.ID, name) })
	if at < 0 { // llama.cpp calls a model by its file
		at = slices.IndexFunc(entries, func(entry listed) bool {
			return strings.EqualFold(strings.TrimSuffix(path.Base(entry.ID), ".gguf"), name)
		})
	}
	if at < 0 {
		return model{}, h.missing(cmp.Or(name, "that can chat"))
	}
	m := h.newModel(entries[at])
	switch m.dialect {
	case config.LlamaCpp:
		h.askLlamaCpp(ctx, &m)
	case config.LMStudio:
		h.askLMStudio(ctx, &m)
	}
	return m, ctx.Err()
}

// newModel assumes tools and sight where the server does not say. A model that lacks them makes it refuse the request.
func (h *Host) newModel(entry listed) model {
	m := model{dialect: h.place.Provider.ID, Info: llm.Info{
		Name: entry.ID, Digest: h.URL() + " " + entry.ID, Parameters: entry.Meta.Parameters, Tools: true, Vision: true, Remote: !h.Local(),
	}}
	if h.place.Provider.Cloud {
		m.Name = strings.TrimPrefix(m.Name, "models/")
		m.Thinking = m.dialect == config.Google || m.dialect == config.OpenAI && openAIReasoner.MatchString(m.Name)
		m.setWindow(cmp.Or(h.place.ContextWindow, cloudWindow))
		return m
	}
	m.dialect = cmp.Or(map[string]string{"llamacpp": config.LlamaCpp, "vllm": config.VLLM}[entry.OwnedBy], m.dialect)
	if size := sizeInName.FindStringSubmatch(entry.ID); size != nil && m.Parameters == 0 {
		billions, _ := strconv.ParseFloat(size[1], 64) // the pattern admits only a number
		m.Parameters = int64(billions * 1e9)
	}
	m.setWindow(h.window(cmp.Or(entry.MaxModelLen, entry.ContextLength, entry.ContextWindow)))
	return m
}

// window is the user's figure, but never more than the server's own.
func (h *Host) window(reported int) int {
	if given := h.place.ContextWindow; given > 0 && reported > 0 {
		return min(given, reported)
	}
	return cmp.Or(h.place.ContextWindow, max(reported, 0), unknownWindow)
}

func (m *model) setWindow(tokens int) { m.TrainedWindow, m.PreferredWindow = tokens, tokens }

func (h *Host) root() string { return strings.TrimSuffix(h.URL(), "/v1") }

// askLlamaCpp adds what /props tells, if it can be reached. The window there is that of one slot.
func (h *Host) askLlamaCpp(ctx context.Context, m *model) {
	var props struct {
		Slot struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision bool }
		Template   map[string]bool `json:"chat_template_caps"`
	}
	if h.get(ctx, h.root()+"/props?autoload=false&model="+url.QueryEscape(m.Name), &props) != nil || props.Slot.Window == 0 {
		return
	}
	m.setWindow(h.window(props.Slot.Window))
	tools, told := props.Template["supports_tools"]
	m.Tools, m.Vision = tools || !told, props.Modalities.Vision
}

// askLMStudio adds what its own API tells. A model that is not loaded has no window yet.
func (h *Host) askLMStudio(ctx context.Context, m *model) {
	var facts struct {
		Type   string
		Window int `json:"loaded_context_length"`
	}
	if h.get(ctx, h.root()+"/api/v0/models/"+url.PathEscape(m.Name), &facts) == nil && facts.Type != "" {
		m.setWindow(h.window(facts.Window))
		m.Vision = facts.Type == "vlm"
	}
}
