package models

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

const (
	defaultQuantization = "q8_0"
	unquantized         = "f16"
	modelConfig         = "config.json"
	shardIndex          = "model.safetensors.index.json"
)

// companions are the files beside safetensors weights that Ollama may read.
var companions = []string{
	modelConfig, "generation_config.json", shardIndex,
	"tokenizer.json", "tokenizer.model", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
	"chat_template.jinja", "preprocessor_config.json", "modules.json", "1_Pooling/config.json",
}

// mlxQuantizations maps what Ollama can quantize safetensors to, in GGUF's terms, to the nearest in MLX's.
var mlxQuantizations = map[string]string{"q8_0": "int8", "q4_k_m": "int4", "q4_k_s": "int4", unquantized: unquantized}

// quantization puts a wanted quantization in the server's terms. Current servers keep safetensors for MLX instead of
// converting them to GGUF.
func (j *job) quantization(ctx context.Context, wanted string) (string, error) {
	forMLX, known := mlxQuantizations[strings.ToLower(wanted)]
	if !known {
		return "", fmt.Errorf("Ollama cannot quantize safetensors weights to %s. Choose q8_0, q4_K_M, q4_K_S or f16, or use a GGUF repository.", wanted)
	}
	if strings.Contains(j.firstObjection(ctx, api.CreateRequest{Quantize: defaultQuantization}), "unsupported quantize type") {
		return forMLX, nil
	}
	return strings.ToLower(wanted), nil
}

var cannotConvert = regexp.MustCompile(`(?i)unsupported .*architecture|MLX runtime`)

// checkConvertible asks whether the server can use a kind of model, so that gigabytes are not moved in vain. It offers
// the model's configuration with a single weight.
func (j *job) checkConvertible(ctx context.Context, configPath string) error {
	config, err := os.ReadFile(configPath)
	if err != nil {
		return errors.New("The safetensors weights have no config.json beside them, so this is not a whole model. An adapter must be merged into its base model first.")
	}
	const header = `{"weight":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}`
	oneWeight := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+"\x00\x00\x00\x00"...)

	digests := map[string]string{}
	for name, content := range map[string][]byte{modelConfig: config, "model.safetensors": oneWeight} {
		digests[name] = fmt.Sprintf("sha256:%x", sha256.Sum256(content))
		if err := j.host.Client().CreateBlob(ctx, digests[name], bytes.NewReader(content)); err != nil {
			return j.host.Explain(ctx, "", err)
		}
	}
	if objection := j.firstObjection(ctx, api.CreateRequest{Files: digests}); cannotConvert.MatchString(objection) {
		return fmt.Errorf("This Ollama cannot import these safetensors weights (%s). Add a GGUF version of the model instead: most are in Ollama's library, or on Hugging Face with GGUF in their name.", objection)
	}
	return nil
}

// firstObjection is what the server first finds wrong with a request to create a model, as it has no other way to say
// what it supports. The request has a broken template, which is checked last, so no model comes of it.
func (j *job) firstObjection(ctx context.Context, request api.CreateRequest) string {
	request.Model, request.Template = "drover-probe", "{{"
	return fmt.Sprint(j.host.Client().Create(ctx, &request, func(api.ProgressResponse) error { return nil }))
}

// wholeSafetensors reports whether a file holds all that its header promises. Ollama 0.24 trusts the header's length.
func wholeSafetensors(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var headerSize int64
	var tensors map[string]struct {
		Offsets [2]int64 `json:"data_offsets"`
	}
	info, err := file.Stat()
	if err != nil || binary.Read(file, binary.LittleEndian, &headerSize) != nil || json.NewDecoder(io.LimitReader(file, headerSize)).Decode(&tensors) != nil {
		return false
	}
	room := info.Size() - 8 - headerSize
	for _, tensor := range tensors {
		if tensor.Offsets[1] > room {
			return false
		}
	}
	return room >= 0
}
