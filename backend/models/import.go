package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

const (
	defaultQuantization = "q8_0"
	unquantized         = "f16"
	ggufAdvice          = "Add a GGUF version of the model instead: most are in Ollama's library, or on Hugging Face with GGUF in their name."
)

// companions are the files beside safetensors weights that Ollama may read.
var companions = []string{
	"config.json", "generation_config.json", shardIndex,
	"tokenizer.json", "tokenizer.model", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
	"chat_template.jinja", "preprocessor_config.json", "modules.json", "1_Pooling/config.json",
}

// mlxQuantizations maps what Ollama can quantize safetensors to, in GGUF's terms, to the nearest in MLX's.
var mlxQuantizations = map[string]string{"q8_0": "int8", "q4_k_m": "int4", "q4_k_s": "int4", unquantized: unquantized}

var cannotConvert = regexp.MustCompile(`(?i)unsupported .*architecture|MLX`)

// importPlan is a model that Ollama is to make from files.
type importPlan struct {
	name         string
	quantization string // empty for GGUF, which is taken as it is
	files        []importFile
}

type importFile struct {
	name, path string
	digest     string // what it must hash to, if known
}

func (p importPlan) path(name string) string {
	if i := slices.IndexFunc(p.files, func(file importFile) bool { return file.name == name }); i >= 0 {
		return p.files[i].path
	}
	return ""
}

// quantization puts a wanted quantization in the server's terms. Current servers keep safetensors for MLX instead of
// converting them to GGUF, and a request to create a model from nothing shows which kind this one is.
func (j *job) quantization(ctx context.Context, wanted string) (string, error) {
	wanted = strings.ToLower(wanted)
	forMLX, known := mlxQuantizations[wanted]
	if !known {
		return "", fmt.Errorf("Ollama cannot quantize safetensors weights to %s. Choose q8_0, q4_K_M, q4_K_S or f16, or use a GGUF repository.", wanted)
	}
	err := j.host.Client().Create(ctx, &api.CreateRequest{Model: "drover-probe", Quantize: defaultQuantization}, func(api.ProgressResponse) error { return nil })
	if err != nil && strings.Contains(err.Error(), "unsupported quantize type") {
		return forMLX, nil
	}
	return wanted, nil
}

func (j *job) importModel(ctx context.Context, plan importPlan) error {
	if plan.quantization != "" && plan.path("config.json") == "" {
		return errors.New("The safetensors weights have no config.json beside them, so this is not a whole model. An adapter must be merged into its base model first.")
	}
	digests, err := j.upload(ctx, plan.files)
	if err != nil {
		return err
	}
	request := &api.CreateRequest{Model: plan.name, Files: digests}
	if plan.quantization != unquantized {
		request.Quantize = plan.quantization
	}
	if err := j.create(ctx, request); err != nil {
		if cannotConvert.MatchString(err.Error()) {
			return fmt.Errorf("This Ollama cannot import these safetensors weights. %s %w", ggufAdvice, err)
		}
		return err
	}
	return j.ensureTemplate(ctx, plan)
}

func (j *job) create(ctx context.Context, request *api.CreateRequest) error {
	j.progress("Importing", 0, 0)
	var last string
	err := j.host.Client().Create(ctx, request, func(update api.ProgressResponse) error {
		last = update.Status
		if strings.HasPrefix(update.Status, "quantizing") {
			j.progress("Quantizing", update.Completed, update.Total)
		}
		return nil
	})
	return j.outcome(ctx, last, err)
}

// upload hands Ollama the files that it lacks, and returns the digest of each by its name.
func (j *job) upload(ctx context.Context, files []importFile) (map[string]string, error) {
	var total int64
	for _, file := range files {
		info, err := os.Stat(file.path)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w.", file.path, errors.Unwrap(err))
		}
		total += info.Size()
	}
	digests := map[string]string{}
	verifying := &meter{ctx: ctx, job: j, step: "Verifying", total: total}
	for _, file := range files {
		hash := sha256.New()
		err := read(file.path, func(content io.Reader) error {
			_, err := io.Copy(io.MultiWriter(hash, verifying), content)
			return err
		})
		if err != nil {
			return nil, err
		}
		digests[file.name] = fmt.Sprintf("sha256:%x", hash.Sum(nil))
		if file.digest != "" && file.digest != digests[file.name] {
			return nil, fmt.Errorf("The download of %s is damaged. Add the model again to download it afresh.", file.name)
		}
	}
	copying := &meter{ctx: ctx, job: j, step: "Copying to Ollama", total: total}
	for _, file := range files {
		err := read(file.path, func(content io.Reader) error {
			present, err := j.host.Client().HeadBlob(ctx, digests[file.name])
			if err == nil && !present {
				err = j.host.Client().CreateBlob(ctx, digests[file.name], io.TeeReader(content, copying))
			}
			return j.host.Explain(ctx, "", err)
		})
		if err != nil {
			return nil, err
		}
	}
	return digests, nil
}

func read(path string, use func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w.", path, errors.Unwrap(err))
	}
	defer file.Close()
	return use(file)
}
