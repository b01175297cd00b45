package models

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"drover/backend/shellenv"
)

const (
	// stallLimit is how long the hub may send nothing.
	stallLimit = 2 * time.Minute
	// fruitlessAttempts is how many tries in a row may add nothing to a file.
	fruitlessAttempts = 3
	maxIndexBytes     = 64 << 20
)

// errAbsent stands for a missing file and for a missing or private repository, which the hub does not tell apart.
var errAbsent = errors.New("the hub has no such file")

var errHubUnreachable = errors.New("Hugging Face could not be reached")

// hub reads one Hugging Face repository. It asks for files by name, because mirrors often cannot list them.
type hub struct {
	repository
	endpoint, token string
}

func newHub(from repository, environ []string) hub {
	environ = userEnviron(environ)
	endpoint := strings.TrimRight(cmp.Or(shellenv.Get(environ, "HF_ENDPOINT"), "https://huggingface.co"), "/")
	return hub{repository: from, endpoint: endpoint, token: strings.TrimSpace(shellenv.Get(environ, "HF_TOKEN"))}
}

// hubFile is one version of a file.
type hubFile struct {
	name   string
	size   int64
	etag   string
	digest string // empty if the hub gives none
}

func (h hub) request(ctx context.Context, method, name string, offset int64) (*http.Response, error) {
	address, err := url.JoinPath(h.endpoint, h.id, "resolve", url.PathEscape(h.revision), url.PathEscape(name))
	var request *http.Request
	if err == nil {
		request, err = http.NewRequestWithContext(ctx, method, address, nil)
	}
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is not a web address. Correct it or unset it.")
	}
	request.Header.Set("Accept-Encoding", "identity")
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token) // net/http drops it on a redirect to another domain
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w (%w). Check the connection and add the model again.", errHubUnreachable, errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	response.Body.Close()
	switch {
	case response.Header.Get("X-Error-Code") == "GatedRepo":
		return nil, fmt.Errorf("%s is gated. Accept its terms at https://huggingface.co/%[1]s, set HF_TOKEN to your access token, and add it again.", h.id)
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, response.StatusCode):
		return nil, errAbsent
	default:
		return nil, fmt.Errorf("Hugging Face answered %s for %s. Try again in a while.", response.Status, name)
	}
}

var sha256Text = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (h hub) stat(ctx context.Context, name string) (hubFile, error) {
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	response, err := h.request(ctx, http.MethodHead, name, 0)
	if err != nil {
		return hubFile{}, err
	}
	response.Body.Close()
	if response.ContentLength < 0 {
		return hubFile{}, fmt.Errorf("The hub at %s does not say how large %s is, so it cannot be downloaded safely.", response.Request.URL.Host, name)
	}
	file := hubFile{name: name, size: response.ContentLength, etag: response.Header.Get("ETag")}

	// The checksum of a large file is in the hub's own answer. The store that it redirects to has tags of another kind.
	for response.Request.Response != nil {
		response = response.Request.Response
	}
	if tag := strings.Trim(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("ETag")), `"`); sha256Text.MatchString(tag) {
		file.digest = "sha256:" + tag
	}
	return file, nil
}

// safetensors lists the weights and the files that go with them, or fails with errAbsent if there are no weights.
func (h hub) safetensors(ctx context.Context) (weights, small []hubFile, err error) {
	names, err := h.shards(ctx)
	if errors.Is(err, errAbsent) {
		names, err = []string{"model.safetensors"}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		file, err := h.stat(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		weights = append(weights, file)
	}
	for _, name := range companions {
		if file, err := h.stat(ctx, name); err == nil {
			small = append(small, file)
		} else if !errors.Is(err, errAbsent) {
			return nil, nil, err
		}
	}
	return weights, small, nil
}

func (h hub) shards(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	response, err := h.request(ctx, http.MethodGet, shardIndex, 0)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var index struct {
		WeightMap map[string]string `json:"weight_map"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxIndexBytes)).Decode(&index)
	shards := slices.Compact(slices.Sorted(maps.Values(index.WeightMap)))
	if err != nil || len(shards) == 0 || slices.ContainsFunc(shards, func(name string) bool { return strings.ContainsAny(name, `/\`) }) {
		return nil, fmt.Errorf("The list of weights in %s (%s) cannot be read. Try a GGUF repository of this model.", h.id, shardIndex)
	}
	return shards, nil
}

// fetch completes the copy of a file at a path, from wherever an earlier try stopped.
func (h hub) fetch(ctx context.Context, file hubFile, path string, progress *meter) error {
	copied, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer copied.Close()
	var furthest int64
	for before, fruitless := progress.completed, 0; ; fruitless++ {
		have, seekErr := copied.Seek(0, io.SeekEnd)
		progress.advance(before + have - progress.completed)
		if have > furthest {
			furthest, fruitless = have, 0
		}
		switch {
		case seekErr != nil:
			return seekErr
		case have >= file.size:
			return copied.Close()
		case fruitless == fruitlessAttempts:
			return fmt.Errorf("The download of %s broke off (%w). Add the model again to go on from where it stopped.", file.name, cmp.Or(err, io.ErrUnexpectedEOF))
		}
		select {
		case <-time.After(time.Duration(fruitless) * retryPause):
			err = h.append(ctx, file.name, copied, have, progress)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var retryPause = time.Second

func (h hub) append(ctx context.Context, name string, copied *os.File, offset int64, progress *meter) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("nothing arrived for two minutes")) })
	defer stall.Stop()

	response, err := h.request(ctx, http.MethodGet, name, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent { // a server that ignores the range sends what is here already
		if _, err := io.CopyN(watchdog{stall}, response.Body, offset); err != nil {
			return err
		}
	}
	_, err = io.Copy(io.MultiWriter(copied, progress, watchdog{stall}), response.Body)
	return err
}

// watchdog puts off a timer for as long as it is written to.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(bytes []byte) (int, error) {
	w.Reset(stallLimit)
	return len(bytes), nil
}
