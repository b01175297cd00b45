package config

import (
	"slices"

	"drover/backend/config/document"
)

// Provider is a kind of model server, with what is usual for it.
type Provider struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// BaseURL is empty where there is no usual one.
	BaseURL     string `json:"base_url,omitempty"`
	KeyVariable string `json:"api_key_env,omitempty"`
	Cloud       bool   `json:"cloud,omitempty" doc:"A company's service, and not a server of the user's own."`
}

// The providers that are spoken to in a way of their own.
const (
	Ollama    = "ollama"
	LlamaCpp  = "llama_cpp"
	VLLM      = "vllm"
	LMStudio  = "lm_studio"
	OpenAI    = "openai"
	Anthropic = "anthropic"
	Google    = "google"
	Mistral   = "mistral"
)

// Providers lists every kind of host. All but Ollama speak OpenAI's chat API.
var Providers = []Provider{
	{ID: Ollama, Label: "Ollama"},
	{ID: LlamaCpp, Label: "llama.cpp", BaseURL: "http://127.0.0.1:8080/v1"},
	{ID: VLLM, Label: "vLLM", BaseURL: "http://127.0.0.1:8000/v1"},
	{ID: LMStudio, Label: "LM Studio", BaseURL: "http://127.0.0.1:1234/v1"},
	{ID: "custom_openai", Label: "Other OpenAI-compatible"},
	{OpenAI, "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", true},
	{Anthropic, "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", true},
	{Google, "Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", true},
	{Mistral, "Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", true},
	{"inception", "Inception", "https://api.inceptionlabs.ai/v1", "INCEPTION_API_KEY", true},
	{"proxyai", "ProxyAI", "https://codegpt-api.carlrobert.ee/v2", "PROXYAI_API_KEY", true},
}

var providerAliases = map[string]string{"codegpt": "proxyai", "gemini": Google, "llama.cpp": LlamaCpp, "openaicompatible": "custom_openai"}

func findProvider(word string) (Provider, bool) {
	if id, isAlias := providerAliases[document.Fold(word)]; isAlias {
		word = id
	}
	if at := slices.IndexFunc(Providers, func(p Provider) bool { return sameWord(p.ID, word) }); at >= 0 {
		return Providers[at], true
	}
	return Provider{}, false
}

func sameWord(a, b string) bool { return document.Fold(a) == document.Fold(b) }
