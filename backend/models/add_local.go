package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"drover/backend/llm"
)

const lfsAdvice = "If it came from a git clone, fetch its real contents with `git lfs pull`."

var (
	ggufSuffix   = regexp.MustCompile(`(?i)(-\d{5}-of-(\d{5}))?\.gguf$`)
	quantInTitle = regexp.MustCompile(`(?i)^(.+?)[-._]((?:ud-)?(?:i?q\d(?:_[a-z0-9]+)*|b?f16|f32|mxfp4))$`)
	// inHubCache matches a folder of Hugging Face's own cache, which is named after a commit.
	inHubCache = regexp.MustCompile(`models--[^/]+?--([^/]+)/snapshots/[^/]+$`)
)

func (j *job) addLocal(ctx context.Context) error {
	plan, err := planLocal(j.source.path)
	if err != nil {
		return err
	}
	if plan.quantization != "" {
		if plan.quantization, err = j.quantization(ctx, plan.quantization); err != nil {
			return err
		}
		if err := j.checkConvertible(ctx, plan.path(modelConfig)); err != nil {
			return err
		}
		plan.name = modelName(folderTitle(filepath.Dir(plan.files[0].path)), plan.quantization)
	}
	if plan.name, err = j.freeName(ctx, plan.name); err != nil {
		return err
	}
	j.setModel(plan.name)
	return j.importModel(ctx, plan)
}

// freeName numbers a name that is taken, since an import would otherwise replace an unrelated model.
func (j *job) freeName(ctx context.Context, wanted string) (string, error) {
	name := wanted
	for n := 2; ; n++ {
		if _, err := j.host.Find(ctx, name); errors.Is(err, llm.ErrModelMissing) {
			return name, nil
		} else if err != nil {
			return "", err
		}
		name = strings.Replace(wanted, ":", fmt.Sprintf("-%d:", n), 1)
	}
}

// planLocal lists the files of the model at a path. For safetensors it leaves the name to be set with the quantization.
func planLocal(path string) (importPlan, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return importPlan{}, fmt.Errorf("There is no file or folder at %s. Check the path.", path)
	} else if err != nil {
		return importPlan{}, fmt.Errorf("%s cannot be read: %w.", path, errors.Unwrap(err))
	}
	folder := path
	if !info.IsDir() {
		folder = filepath.Dir(path)
	}
	names := fileNames(folder)
	switch {
	case !info.IsDir() && !isSafetensors(path):
		return planGGUF(folder, []string{filepath.Base(path)})
	case info.IsDir() && slices.ContainsFunc(names, isGGUF):
		return planGGUF(folder, slices.DeleteFunc(names, func(name string) bool { return !isGGUF(name) }))
	case slices.ContainsFunc(names, isSafetensors):
		return planSafetensors(folder, names), nil
	default:
		return importPlan{}, fmt.Errorf("The folder %s holds no GGUF or safetensors weights. Choose the folder that the model's files are in.", path)
	}
}

func planSafetensors(folder string, names []string) importPlan {
	weights := slices.DeleteFunc(names, func(name string) bool { return !isSafetensors(name) })
	standard := func(name string) bool { return strings.HasPrefix(name, "model") }
	if slices.ContainsFunc(weights, standard) { // some folders hold the same weights again in another layout
		weights = slices.DeleteFunc(weights, func(name string) bool { return !standard(name) })
	}
	plan := importPlan{quantization: defaultQuantization}
	for _, name := range slices.Concat(weights, companions) {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil || slices.Contains(weights, name) {
			plan.files = append(plan.files, importFile{name: name, path: filepath.Join(folder, name)})
		}
	}
	return plan
}

// planGGUF takes one model out of the named files, with all its parts and any vision projector among them.
func planGGUF(folder string, names []string) (importPlan, error) {
	models := map[string]string{}
	var projectors []string
	for _, name := range names {
		if len(names) > 1 && strings.Contains(strings.ToLower(name), "mmproj") {
			projectors = append(projectors, name)
		} else {
			models[ggufSuffix.ReplaceAllString(name, "")] = name
		}
	}
	if len(models) != 1 {
		return importPlan{}, fmt.Errorf("The folder %s holds %d models (%s). Give the path of the file that you want.",
			folder, len(models), strings.Join(slices.Sorted(maps.Values(models)), ", "))
	}
	title := slices.Collect(maps.Keys(models))[0]
	parts := []string{models[title]}
	if split := ggufSuffix.FindStringSubmatch(parts[0]); split != nil && split[2] != "" {
		count, _ := strconv.Atoi(split[2]) // five digits
		parts = nil
		for n := 1; n <= count; n++ {
			parts = append(parts, fmt.Sprintf("%s-%05d-of-%s%s", title, n, split[2], filepath.Ext(split[0])))
		}
	}

	var plan importPlan
	for _, name := range append(parts, projectors[:min(1, len(projectors))]...) {
		path := filepath.Join(folder, name)
		if !hasGGUFMagic(path) {
			return importPlan{}, fmt.Errorf("%s is missing, cannot be read or is not a GGUF file. %s", path, lfsAdvice)
		}
		plan.files = append(plan.files, importFile{name: strings.TrimSuffix(name, filepath.Ext(name)) + ".gguf", path: path})
	}
	var tag string
	if found := quantInTitle.FindStringSubmatch(title); found != nil {
		title, tag = found[1], found[2]
	}
	if title == "model" || title == "ggml-model" {
		title = folderTitle(folder)
	}
	plan.name = modelName(title, tag)
	return plan, nil
}

func folderTitle(folder string) string {
	if cached := inHubCache.FindStringSubmatch(filepath.ToSlash(folder)); cached != nil {
		return cached[1]
	}
	return filepath.Base(folder)
}

// fileNames leaves out hidden files, such as the ._ twins that macOS writes. An unreadable folder has none.
func fileNames(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func holdsWeights(folder string) bool {
	return slices.ContainsFunc(fileNames(folder), func(name string) bool { return isGGUF(name) || isSafetensors(name) })
}

func isGGUF(name string) bool        { return strings.EqualFold(filepath.Ext(name), ".gguf") }
func isSafetensors(name string) bool { return filepath.Ext(name) == ".safetensors" }

func hasGGUFMagic(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, 4)
	_, err = io.ReadFull(file, magic)
	return err == nil && string(magic) == "GGUF"
}
