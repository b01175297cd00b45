package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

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

func (j *job) importModel(ctx context.Context, plan importPlan) error {
	digests, err := j.upload(ctx, plan.files)
	if err != nil {
		return err
	}
	request := &api.CreateRequest{Model: plan.name, Files: digests}
	if plan.quantization != unquantized {
		request.Quantize = plan.quantization
	}
	if err := j.create(ctx, request); err != nil {
		if strings.Contains(err.Error(), "EOF") {
			return fmt.Errorf("A file of this model is incomplete or damaged, so get it again. %w", err)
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
		if isSafetensors(file.name) && !wholeSafetensors(file.path) {
			return nil, fmt.Errorf("%s is incomplete or is not a safetensors file. %s", file.name, lfsAdvice)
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
