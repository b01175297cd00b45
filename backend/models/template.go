package models

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/fs/gguf"
	"github.com/ollama/ollama/types/model"
	"golang.org/x/mod/semver"
)

// firstWithJinja is the release from which Ollama runs a GGUF file's own chat template.
const firstWithJinja = "v0.30.0"

// chatFormat is a common way to mark the turns of a conversation. Its template offers no tools: Drover guides such a
// model, which works better than a guess at how it was trained to write calls.
type chatFormat struct {
	template string
	stop     []string // the first also recognizes the format in a model's own template
}

var chatFormats = []chatFormat{
	{
		"{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n",
		[]string{"<|im_start|>", "<|im_end|>"},
	},
	{
		"{{ range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n",
		[]string{"<|start_header_id|>", "<|eot_id|>"},
	},
	{
		"{{ range .Messages }}<start_of_turn>{{ if eq .Role \"assistant\" }}model{{ else }}user{{ end }}\n{{ .Content }}<end_of_turn>\n{{ end }}<start_of_turn>model\n",
		[]string{"<start_of_turn>", "<end_of_turn>"},
	},
}

// ensureTemplate gives a chat template to an imported model for which Ollama found none. Such a model would be sent
// bare text, and would continue it instead of answering.
func (j *job) ensureTemplate(ctx context.Context, plan importPlan) error {
	shown, err := j.host.Client().Show(ctx, &api.ShowRequest{Model: plan.name})
	if err != nil {
		return j.host.Explain(ctx, plan.name, err)
	}
	bare := slices.Contains([]string{"", "{{ .Prompt }}"}, strings.TrimSpace(shown.Template)) && !strings.Contains(shown.Modelfile, "\nRENDERER ")
	if !bare || !slices.Contains(shown.Capabilities, model.CapabilityCompletion) {
		return nil
	}
	version, err := j.host.Version(ctx)
	if err != nil {
		return err
	}
	own := plan.ownTemplate()
	if own != "" && plan.quantization == "" && semver.Compare("v"+version, firstWithJinja) >= 0 {
		return nil
	}
	for _, format := range chatFormats {
		if strings.Contains(own, format.stop[0]) {
			return j.create(ctx, &api.CreateRequest{Model: plan.name, From: plan.name, Template: format.template, Parameters: map[string]any{"stop": format.stop}})
		}
	}
	j.note("This model has no chat template that Ollama can use, so it may continue your text instead of answering. An instruct model from Ollama's library will do better.")
	return nil
}

// ownTemplate is the Jinja template that came with the model, or empty if none can be read.
func (p importPlan) ownTemplate() string {
	if p.quantization == "" {
		file, err := gguf.Open(p.files[0].path)
		if err != nil {
			return ""
		}
		defer file.Close()
		return file.KeyValue("tokenizer.chat_template").String()
	}
	if template, err := os.ReadFile(p.path("chat_template.jinja")); err == nil {
		return string(template)
	}
	var tokenizer struct {
		ChatTemplate json.RawMessage `json:"chat_template"` // a string, or a list of named ones
	}
	content, err := os.ReadFile(p.path("tokenizer_config.json"))
	if err != nil || json.Unmarshal(content, &tokenizer) != nil {
		return ""
	}
	return string(tokenizer.ChatTemplate)
}
