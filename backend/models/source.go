package models

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/types/model"
)

const maxSourceBytes = 4096

// source is where a model comes from. A bare owner/name sets both repository and library, as either may have it.
type source struct {
	library    string // a name that Ollama can pull
	repository repository
	path       string
}

// repository is a model on Hugging Face. Its tag is a quantization or the name of a GGUF file.
type repository struct{ id, revision, tag string }

var (
	pastedCommand = regexp.MustCompile(`^ollama\s+(run|pull)\s+`)
	hubAddress    = regexp.MustCompile(`(?i)^(https?://)?(www\.)?(hf\.co|huggingface\.co)/`)
	libraryPage   = regexp.MustCompile(`(?i)^(https?://)?(www\.)?ollama\.com/(library/)?`)
	repositoryID  = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?$`)
)

func parseSource(text string) (source, error) {
	if len(text) > maxSourceBytes {
		return source{}, refuse("That is too long to be a model's name, address or path.")
	}
	text = strings.Trim(pastedCommand.ReplaceAllString(strings.TrimSpace(text), ""), `"'`)
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(text), "~/"); inHome {
		userHome, err := os.UserHomeDir()
		return source{path: filepath.Join(userHome, rest)}, err
	}
	switch {
	case text == "":
		return source{}, refuse("Say which model to add: a name from ollama.com/library, a Hugging Face repository, or the path of a GGUF file or a folder.")
	case filepath.IsAbs(text):
		return source{path: filepath.Clean(text)}, nil
	case hubAddress.MatchString(text):
		return parseHubAddress(text)
	case strings.HasPrefix(text, "."), isGGUF(text) && !strings.Contains(text, ":"):
		return source{}, refuse("Give the whole path of %s, from the top folder.", text)
	case libraryPage.MatchString(text):
		text = strings.TrimSuffix(strings.TrimSuffix(libraryPage.ReplaceAllString(text, ""), "/"), "/tags")
	case repositoryID.MatchString(text):
		parts := repositoryID.FindStringSubmatch(text)
		return source{library: text, repository: repository{id: parts[1], revision: "main", tag: parts[2]}}, nil
	}
	if strings.Contains(text, "://") || !model.ParseName(text).IsValid() {
		return source{}, refuse("%q is not a model that Drover can add. Give a name such as qwen3.5:9b, a Hugging Face repository such as hf.co/owner/name, or the path of a GGUF file or a folder.", text)
	}
	return source{library: text}, nil
}

// parseHubAddress reads owner/name[:tag], and the address of the repository's page or of one of its files.
func parseHubAddress(text string) (source, error) {
	malformed := refuse("%s does not name a model. A Hugging Face repository looks like hf.co/owner/name.", text)
	address, err := url.Parse("/" + hubAddress.ReplaceAllString(text, ""))
	if err != nil {
		return source{}, malformed
	}
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	parts := repositoryID.FindStringSubmatch(strings.Join(segments[:min(2, len(segments))], "/"))
	if parts == nil || slices.Contains(segments, "..") || segments[0] == "datasets" || segments[0] == "spaces" || segments[0] == "collections" {
		return source{}, malformed
	}
	found := repository{id: parts[1], revision: "main", tag: parts[2]}
	if len(segments) >= 4 && (segments[2] == "tree" || segments[2] == "blob" || segments[2] == "resolve") {
		found.revision = cmp.Or(strings.Trim(segments[3], "."), found.revision)
	}
	if file := cmp.Or(address.Query().Get("show_file_info"), path.Join(segments[min(4, len(segments)):]...)); isGGUF(file) {
		found.tag = path.Base(file)
	}
	return source{repository: found}, nil
}

// pullName is the name under which Ollama pulls a GGUF repository.
func (r repository) pullName() string {
	return strings.TrimSuffix("hf.co/"+r.id+":"+r.tag, ":")
}

// Anchor makes a source absolute if it means a file or folder under the working directory, and leaves any other alone.
func Anchor(text string) string {
	info, err := os.Stat(text)
	explicit := strings.HasPrefix(text, ".") || isGGUF(text) && !strings.Contains(text, ":") && !hubAddress.MatchString(text)
	if explicit || err == nil && (!info.IsDir() && hasGGUFMagic(text) || info.IsDir() && holdsWeights(text)) {
		if absolute, err := filepath.Abs(text); err == nil {
			return absolute
		}
	}
	return text
}

var notInName = regexp.MustCompile(`[^a-z0-9._]+`)

// modelName makes a valid Ollama name out of a repository's or a file's.
func modelName(title, tag string) string {
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "-"), "-._")
	return cmp.Or(name[:min(len(name), 70)], "model") + ":" + cmp.Or(strings.ToLower(tag), "latest")
}
