package models

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"drover/backend/llm"
)

var (
	notInRegistry = regexp.MustCompile(`(?i)file does not exist|not found|not GGUF|tag is not available|invalid username or password`)
	offline       = regexp.MustCompile(`(?i)dial tcp|no such host|i/o timeout|connection re(set|fused)|max retries|tls`)
)

// pull has Ollama download a model. Ollama itself resumes one that was interrupted.
func (j *job) pull(ctx context.Context, name string) error {
	j.setModel(model.ParseName(name).DisplayShortest())
	layers := map[string]api.ProgressResponse{}
	var last string
	err := j.host.Client().Pull(ctx, &api.PullRequest{Model: name}, func(update api.ProgressResponse) error {
		last = update.Status
		switch {
		case update.Digest != "":
			layers[update.Digest] = update
			var completed, total int64
			for _, layer := range layers {
				completed, total = completed+layer.Completed, total+layer.Total
			}
			j.progress("Downloading", completed, total)
		case len(layers) > 0:
			j.progress("Verifying", 0, 0)
		}
		return nil
	})
	explained := j.outcome(ctx, last, err)
	switch {
	case err == nil, errors.Is(explained, llm.ErrUnreachable), ctx.Err() != nil:
		return explained
	case notInRegistry.MatchString(err.Error()):
		return j.source.notFound()
	case offline.MatchString(err.Error()):
		return fmt.Errorf("Ollama could not download %s. Check the connection and add it again. Ollama said: %w", name, err)
	case strings.Contains(err.Error(), "newer version of Ollama"):
		return fmt.Errorf("%s needs a newer Ollama. Update it from https://ollama.com/download, or choose another model.", name)
	default:
		return explained
	}
}

// outcome judges a stream of progress, which has only succeeded if its last status says so.
func (j *job) outcome(ctx context.Context, lastStatus string, err error) error {
	if err == nil && lastStatus != "success" {
		return llm.ErrCutStream
	}
	return j.host.Explain(ctx, "", err)
}

func (s source) notFound() error {
	switch {
	case s.repository.id == "":
		return fmt.Errorf("Ollama's library has no model named %s. Check the name and tag at https://ollama.com/library.", s.library)
	case s.library == "":
		return fmt.Errorf("No GGUF or safetensors weights were found at %s. Check the name and the quantization; a private repository needs HF_TOKEN.", s.repository.pullName())
	default:
		return fmt.Errorf("Neither Hugging Face nor Ollama's library has a model named %s. Check the name and tag; a private repository needs HF_TOKEN.", s.library)
	}
}
