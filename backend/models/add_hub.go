package models

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drover/backend/llm"
)

// abandonedAfter is how long an interrupted download is kept for resuming.
const abandonedAfter = 7 * 24 * time.Hour

// addFromHub imports a repository's safetensors, and leaves any other kind to Ollama's own download.
func (j *job) addFromHub(ctx context.Context) error {
	from := newHub(j.source.repository, j.environ)
	if strings.Contains(strings.ToLower(from.id+from.tag), "gguf") && j.source.library == "" {
		return j.pull(ctx, from.pullName())
	}
	j.progress("Looking it up", 0, 0)
	weights, small, err := from.safetensors(ctx)
	switch {
	case err == nil:
		return j.importFromHub(ctx, from, weights, small)
	case errors.Is(err, errHubUnreachable) && j.source.library != "":
		if j.pull(ctx, j.source.library) == nil {
			return nil
		}
		return err
	case !errors.Is(err, errAbsent):
		return err
	}
	if j.source.library != "" {
		if _, err := from.stat(ctx, ".gitattributes"); err != nil { // every repository has this file
			return j.pull(ctx, j.source.library)
		}
	}
	return j.pull(ctx, from.pullName())
}

func (j *job) importFromHub(ctx context.Context, from hub, weights, small []hubFile) error {
	quantization, err := j.quantization(ctx, cmp.Or(from.tag, defaultQuantization))
	if err != nil {
		return err
	}
	plan := importPlan{name: modelName(path.Base(from.id), quantization), quantization: quantization}
	j.setModel(plan.name)
	if _, err := j.host.Find(ctx, plan.name); err == nil {
		j.note(fmt.Sprintf("%s was installed already. To download it afresh, remove it first.", plan.name))
		return nil
	}

	folder := filepath.Join(j.manager.downloadsFolder(), key(j.host.URL(), from.endpoint, from.repository))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	resumable := true
	defer func() {
		if !resumable || errors.Is(context.Cause(ctx), errCancelled) {
			_ = os.RemoveAll(folder) // removeAbandoned has another try
		}
	}()

	progress := &meter{ctx: ctx, job: j, step: "Downloading"}
	for _, file := range slices.Concat(weights, small) {
		progress.total += file.size
	}
	fetch := func(files []hubFile) error {
		for _, file := range files {
			// A copy is named after its version, so that a file which has changed on the hub is never resumed.
			part := importFile{name: file.name, path: filepath.Join(folder, key(file)), digest: file.digest}
			plan.files = append(plan.files, part)
			if err := from.fetch(ctx, file, part.path, progress); err != nil {
				return err
			}
		}
		return nil
	}
	if err := fetch(small); err != nil {
		return err
	}
	if err := j.checkConvertible(ctx, plan.path(modelConfig)); err != nil {
		resumable = ctx.Err() != nil
		return err
	}
	if err := fetch(weights); err != nil {
		return err
	}
	err = j.importModel(ctx, plan)
	resumable = err != nil && (ctx.Err() != nil || errors.Is(err, llm.ErrUnreachable) || errors.Is(err, llm.ErrCutStream))
	return err
}

func key(parts ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, parts...))) }

// removeAbandoned frees the space of downloads that nobody came back for. What it cannot remove stays for next time.
func removeAbandoned(downloads string) {
	folders, _ := os.ReadDir(downloads)
	for _, folder := range folders {
		if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(downloads, folder.Name()))
		}
	}
}
