package warm

import (
	"slices"
	"sync"

	"drover/backend/llm"
)

// remembered is how many conversations a server that keeps displaced prompts is trusted to hold.
const remembered = 6

// History is the latest requests that went to a host, and so what its cache should hold. Its zero value is ready for use.
type History struct {
	mu   sync.Mutex
	sent []sent // oldest first
}

type sent struct {
	conversation string
	llm.Request
}

// Note records a conversation's latest request. One for which the model had to be loaded found its cache empty.
func (h *History) Note(conversation string, request llm.Request, loadedModel bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sent = slices.DeleteFunc(h.sent, func(s sent) bool {
		return s.Model == request.Model && (loadedModel || s.conversation == conversation)
	})
	h.sent = append(slices.Delete(h.sent, 0, max(0, len(h.sent)+1-remembered)), sent{conversation, request})
}

// Forget drops the text of the conversations that have been deleted.
func (h *History) Forget(isDeleted func(conversation string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sent = slices.DeleteFunc(h.sent, func(s sent) bool { return isDeleted(s.conversation) })
}

// Held is how far a request's start is in the cache. That is not known of a model that something else has loaded.
func (h *History) Held(request llm.Request, cache llm.Cache) (tokens int, isKnown bool) {
	if cache.Window == 0 {
		return 0, true
	}
	h.mu.Lock()
	latest := slices.Clone(h.sent)
	h.mu.Unlock()
	prefix := Of(request, cache.ToolsFirst)
	for _, s := range slices.Backward(latest) {
		if s.Model == request.Model && (!isKnown || cache.KeepsDisplaced) {
			tokens, isKnown = max(tokens, prefix.Shared(Of(s.Request, cache.ToolsFirst))), true
		}
	}
	return tokens, isKnown
}
