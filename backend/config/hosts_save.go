package config

// HostEntry is a host as it is written. What is zero is left to the provider.
type HostEntry struct {
	Provider      string  `json:"provider" yaml:"provider,omitempty"`
	BaseURL       string  `json:"base_url,omitempty" yaml:"base_url,omitempty"`
	Slots         int     `json:"slots,omitempty" yaml:"slots,omitempty" doc:"How many requests it is sent at once."`
	ContextWindow int     `json:"context_window,omitempty" yaml:"context_window,omitempty"`
	KeyVariable   string  `json:"api_key_env,omitempty" yaml:"api_key_env,omitempty"`
	InputPrice    float64 `json:"input_price,omitempty" yaml:"input_price,omitempty" doc:"For a million tokens."`
	OutputPrice   float64 `json:"output_price,omitempty" yaml:"output_price,omitempty" doc:"For a million tokens."`
}
