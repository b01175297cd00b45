package config

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/policy"
)

var (
	modes         = map[string]policy.Mode{"readonly": policy.ReadOnly, "ask": policy.Ask, "auto": policy.Auto}
	searchEngines = map[string]SearchEngine{"duckduckgo": DuckDuckGo, "searxng": SearXNG, "ollama": OllamaSearch}
	guidances     = map[string]Guidance{
		"auto": GuidanceAuto, "on": GuidanceOn, "true": GuidanceOn, "yes": GuidanceOn,
		"off": GuidanceOff, "false": GuidanceOff, "no": GuidanceOff,
	}
	efforts = map[string]llm.Effort{
		"off": llm.EffortOff, "false": llm.EffortOff, "no": llm.EffortOff, "0": llm.EffortOff,
		"disabled": llm.EffortOff, "none": llm.EffortOff,
		"low": llm.EffortLow, "minimal": llm.EffortLow,
		"medium": llm.EffortMedium, "med": llm.EffortMedium, "default": llm.EffortMedium, "hide": llm.EffortMedium,
		"on": llm.EffortMedium, "true": llm.EffortMedium, "yes": llm.EffortMedium, "1": llm.EffortMedium,
		"enabled": llm.EffortMedium,
		"high":    llm.EffortHigh, "xhigh": llm.EffortHigh, "max": llm.EffortHigh,
	}
)

// ParseEffort reads how hard a model should think, in Drover's, ollama-agent's or omp's words.
func ParseEffort(f document.Field) (llm.Effort, error) {
	return document.Choice(f, efforts, "off, low, medium or high")
}

// ParseTemperature reads a sampling temperature.
func ParseTemperature(f document.Field) (*float64, error) { return number(0, 5)(f) }

// parseConcurrency reads how many runs may be at work at once.
func parseConcurrency(f document.Field) (int, error) { return f.Int(1, 64) }

// parseTruncation reads how many characters of a report are kept.
func parseTruncation(f document.Field) (int, error) { return f.Int(100, 1_000_000) }

func parseWebAddress(f document.Field) (string, error) {
	text, err := f.Text()
	if address, bad := url.Parse(text); err != nil || bad != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", f.Expected("an address that begins with http:// or https://")
	}
	return text, nil
}

func parseTopK(f document.Field) (*int, error) {
	value, err := f.Int(-1, 1_000_000)
	return &value, err
}

const maxNameBytes = 400

// parseModelName reads the name of a model.
func parseModelName(f document.Field) (string, error) {
	name, err := f.Text()
	if err != nil || len(name) > maxNameBytes || len(strings.Fields(name)) > 1 {
		return "", f.Expected("the name of a model, such as qwen3:8b")
	}
	return name, nil
}

const (
	smallestWindow = 256
	largestWindow  = 1 << 24
)

var windowSize = regexp.MustCompile(`^(\d{1,8}|\d{1,2}(?:[,_]\d{3}){2}|\d{1,3}[,_]\d{3}) ?(k?)$`)

// ParseWindow reads a context size: a number of tokens, a number of 1,024s such as 32k, max, or 0 to inherit.
func ParseWindow(f document.Field) (Window, error) {
	text := strings.ToLower(strings.TrimSpace(f.Node.Value))
	switch text {
	case "0", "auto", "inherit":
		return 0, nil
	case "max":
		return MaxWindow, nil
	}
	if match := windowSize.FindStringSubmatch(text); match != nil {
		tokens, _ := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(match[1])) // the pattern admits only digits
		if match[2] == "k" {
			tokens *= 1024
		}
		if tokens >= smallestWindow && tokens <= largestWindow {
			return Window(tokens), nil
		}
	}
	return 0, f.Expected("0, max, or a number of tokens from 256 to 16777216, such as 16384")
}

// Value is the window as a settings file spells it: a number, or "max".
func (w Window) Value() any {
	if w == MaxWindow {
		return "max"
	}
	return int(w)
}

// parseAddress reads a server's address. As in OLLAMA_HOST, a bare host means HTTP on Ollama's port.
func parseAddress(f document.Field) (string, error) {
	text, err := f.Text()
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	address, parseErr := url.Parse(text)
	if err != nil || parseErr != nil || len(text) > maxNameBytes || address.Hostname() == "" ||
		(address.Scheme != "http" && address.Scheme != "https") || strings.HasSuffix(address.Host, ":") {
		if strings.Contains(text, "@") { // the usual message would quote a password
			return "", document.Flawf(f.Line, "%s is not a valid address. In a password, write / as %%2F, # as %%23 and ? as %%3F.", f.Key)
		}
		return "", f.Expected("an address such as http://localhost:11434")
	}
	if bare && address.Port() == "" {
		address.Host += ":11434"
	}
	return strings.TrimSuffix(strings.TrimRight(address.String(), "/"), "/v1"), nil
}
