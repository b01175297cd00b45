package models

import (
	"slices"

	"drover/backend/llm/ollama"
)

// ModelSuggestion is a model from Ollama's library that calls tools well.
type ModelSuggestion struct {
	Name        string `json:"name"`
	Size        int64  `json:"size" doc:"Roughly the bytes to download."`
	Summary     string `json:"summary"`
	Recommended bool   `json:"recommended,omitempty" doc:"The best one for this machine."`
	Slow        bool   `json:"slow,omitempty" doc:"It runs here, but not at full speed."`
}

// library is ordered by preference: the first that suits a machine is recommended.
var library = []ModelSuggestion{
	{Name: "qwen3.6:27b", Size: 17e9, Summary: "The strongest of these at coding and long tasks."},
	{Name: "qwen3.6:35b", Size: 24e9, Summary: "Strong at coding and fast for its size, since it uses few of its weights at a time."},
	{Name: "qwen3.5:9b", Size: 6.6e9, Summary: "A good all-rounder that leaves room for a long context."},
	{Name: "gpt-oss:20b", Size: 14e9, Summary: "A quick reasoner that always thinks before it acts."},
	{Name: "qwen3.5:4b", Size: 3.4e9, Summary: "Small and quick, and still handles tools."},
	{Name: "qwen3.5:2b", Size: 2.7e9, Summary: "For machines with little memory. Best kept to simple tasks."},
}

const (
	// forUnknownMachine fits the commonest GPUs.
	forUnknownMachine = "qwen3.5:9b"
	// largestRecommendedOnCPU keeps a first chat brisk on a machine with no GPU.
	largestRecommendedOnCPU = 4e9
)

// suggest lists the models that a machine can hold, with the recommended one first. The smallest is always offered.
func suggest(memory ollama.Memory) []ModelSuggestion {
	unknown := memory == (ollama.Memory{})
	var offered []ModelSuggestion
	for i, model := range library {
		if unknown || memory.Holds(model.Size) || i == len(library)-1 {
			model.Slow = !unknown && !memory.Suits(model.Size)
			offered = append(offered, model)
		}
	}
	best := slices.IndexFunc(offered, func(model ModelSuggestion) bool {
		if unknown {
			return model.Name == forUnknownMachine
		}
		return !model.Slow && (memory.GPU > 0 || model.Size <= largestRecommendedOnCPU)
	})
	if best < 0 {
		best = len(offered) - 1
	}
	offered[best].Recommended = true

	rank := func(model ModelSuggestion) int {
		switch {
		case model.Recommended:
			return 0
		case !model.Slow:
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(offered, func(a, b ModelSuggestion) int { return rank(a) - rank(b) })
	return offered
}
