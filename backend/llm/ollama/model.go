package ollama

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"drover/backend/llm"
)

// Model is an installed model.
type Model struct {
	llm.Info
	Size         int64 // bytes on disk
	Quantization string
	Chat         bool // false for embedding and image models
	Cloud        bool

	// thinkValues holds the booleans and named levels that the model accepts as "think".
	thinkValues []any
	quirks      quirks
	// weights names the file that the model is made from, or is empty.
	weights string
}

// SameName reports whether two names mean one model: letter case, ":latest" and the default registry do not count.
func SameName(a, b string) bool { return canonical(a) == canonical(b) }

func canonical(name string) string {
	return strings.ToLower(model.ParseName(strings.TrimSpace(name)).String())
}

func isCloud(listed api.ListModelResponse) bool {
	tag := strings.ToLower(model.ParseName(listed.Name).Tag)
	return listed.RemoteHost != "" || tag == "cloud" || strings.HasSuffix(tag, "-cloud")
}

var (
	numCtxLine = regexp.MustCompile(`(?m)^num_ctx\s+(\d+)`)
	fromLine   = regexp.MustCompile(`(?m)^FROM .*sha256.*$`)
)

func (h *Host) newModel(listed api.ListModelResponse, shown *description) Model {
	can := func(capability model.Capability) bool { return slices.Contains(shown.Capabilities, capability) }
	facts := architecture(shown.ModelInfo)
	m := Model{
		Info: llm.Info{
			Name:          listed.Name,
			Digest:        listed.Digest,
			Tools:         can(model.CapabilityTools),
			Thinking:      can(model.CapabilityThinking),
			Vision:        can(model.CapabilityVision),
			TrainedWindow: int(facts.number("context_length")),
		},
		Size:         listed.Size,
		Quantization: listed.Details.QuantizationLevel,
		Chat:         can(model.CapabilityCompletion),
		Cloud:        isCloud(listed) || shown.RemoteHost != "",
		quirks:       shown.quirks,
		weights:      fromLine.FindString(shown.Modelfile),
	}
	if isHarmony(listed.Details) || strings.HasPrefix(listed.Details.Family, "qwen35") {
		m.quirks.toolsFirst = true // their formats are built in
	}
	m.Remote = m.Cloud || !h.Local()
	if count, ok := shown.ModelInfo["general.parameter_count"].(float64); ok {
		m.Parameters = int64(count)
	}
	if line := numCtxLine.FindStringSubmatch(shown.Parameters); line != nil {
		m.PreferredWindow, _ = strconv.Atoi(line[1]) // too many digits leave it unset
	}
	if !m.Remote {
		m.MemoryWindow = h.Memory().window(m.Size, facts.cacheBytesPerToken())
	}

	switch {
	case !m.Thinking:
		m.thinkValues = []any{false}
	case shown.Thinking.Valid():
		m.thinkValues = shown.Thinking.Values
	case isHarmony(listed.Details):
		m.thinkValues = []any{"low", "medium", "high"} // older servers do not list a model's levels
	default:
		m.thinkValues = []any{false, true}
	}
	return m
}

// think is the accepted value nearest to a request's effort. A model that cannot stop thinking gets its lowest level
// for "off".
func (m Model) think(request llm.Request) any {
	effort := cmp.Or(request.Effort, llm.EffortOff)
	// Told false, such a model thinks all the same and the server passes that on as its answer, unless a schema stops it.
	if effort == llm.EffortOff && m.quirks.ignoresThink && request.Format == nil {
		effort = llm.EffortLow
	}
	nearest := map[llm.Effort][]any{
		llm.EffortOff:    {false, "low"},
		llm.EffortLow:    {"low", true, "medium"},
		llm.EffortMedium: {"medium", true, "low"},
		llm.EffortHigh:   {"high", "xhigh", true, "medium"},
	}[effort]
	for _, value := range nearest {
		if slices.Contains(m.thinkValues, value) {
			return value
		}
	}
	return m.thinkValues[0]
}

// architecture is the model_info of /api/show, whose keys start with the name of the architecture.
type architecture map[string]any

func (a architecture) value(key string) (any, bool) {
	name, _ := a["general.architecture"].(string)
	value, ok := a[name+"."+key]
	return value, ok
}

func (a architecture) number(key string) int64 {
	value, _ := a.value(key)
	number, _ := value.(float64)
	return int64(number)
}

// cacheBytesPerToken is what one more token of context costs in a 16-bit KV cache, or 0 if unknown.
func (a architecture) cacheBytesPerToken() int64 {
	heads := a.number("attention.head_count")
	if heads == 0 {
		return 0
	}
	cachedHeads := heads
	if _, grouped := a.value("attention.head_count_kv"); grouped {
		cachedHeads = a.number("attention.head_count_kv") // 0 where it differs by layer, as Ollama hides such lists
	}
	headSize := a.number("embedding_length") / heads
	perHead := cmp.Or(a.number("attention.key_length"), headSize) + cmp.Or(a.number("attention.value_length"), headSize)

	// Only layers with full attention grow with the context. Beside a sliding window, half at most have it.
	layers := a.number("block_count")
	if interval := a.number("full_attention_interval"); interval > 0 {
		layers /= interval
	} else if a.number("attention.sliding_window") > 0 {
		layers /= 2
	}
	return layers * cachedHeads * perHead * 2
}
