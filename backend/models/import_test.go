package models

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

const patience, tick = time.Minute, 5 * time.Millisecond

var legacy = ollamatest.Options{Version: ollamatest.Legacy}

func init() { retryPause = 0 }

// weights is a safetensors file of 8,000 bytes.
func weights(filler byte) string {
	header := fmt.Sprintf("%-92s", `{"w":{"dtype":"U8","shape":[7900],"data_offsets":[0,7900]},"__metadata__":{"format":"pt"}}`)
	return "\x5c\x00\x00\x00\x00\x00\x00\x00" + header + strings.Repeat(string(filler), 7900)
}

func safetensorsFiles() map[string]string {
	return map[string]string{
		"model.safetensors":     weights(1),
		"config.json":           "{}",
		"tokenizer_config.json": `{"chat_template":"{{ '<|im_start|>' + role }}{% if tools %}{% endif %}"}`,
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

// fakeHub serves the files of Org/Tiny-Chat by name. interfere may answer a request for the weights instead.
type fakeHub struct {
	environ string

	mu        sync.Mutex
	interfere func(http.ResponseWriter, *http.Request) bool
}

func startHub(t *testing.T, files map[string]string) *fakeHub {
	hub := &fakeHub{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/Org/Tiny-Chat/resolve/main/")
		content, exists := files[name]
		if !exists {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		hub.mu.Lock()
		interfere := hub.interfere
		hub.mu.Unlock()
		if name != "model.safetensors" || interfere == nil || !interfere(w, r) {
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
		}
	}))
	t.Cleanup(server.Close)
	hub.environ = "HF_ENDPOINT=" + server.URL
	return hub
}

func (h *fakeHub) onWeights(interfere func(http.ResponseWriter, *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.interfere = interfere
}

func sendHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "8000")
	fmt.Fprint(w, weights(1)[:4000])
	w.(http.Flusher).Flush()
}

func importedFiles(server *ollamatest.Server) []string {
	return slices.Sorted(maps.Keys(server.Creates()[0].Files))
}

func leftovers(m *Manager) []os.DirEntry {
	entries, _ := os.ReadDir(m.downloadsFolder())
	return entries
}

func TestASafetensorsRepositoryIsImportedWithAChatTemplateAndNoTools(t *testing.T) {
	for version, want := range map[string]string{ollamatest.Legacy: "q8_0", ollamatest.Current: "int8"} {
		m, server := setUp(t, ollamatest.Options{Version: version, Models: []ollamatest.Model{}})
		hub := startHub(t, safetensorsFiles())
		download := add(t, m, "Org/Tiny-Chat", hub.environ)
		require.Equal(t, Done, download.State, download.Message)

		assert.Equal(t, "tiny-chat:"+want, download.Model)
		assert.Equal(t, []string{"config.json", "model.safetensors", "tokenizer_config.json"}, importedFiles(server))
		assert.Equal(t, want, server.Creates()[0].Quantize)
		assert.Contains(t, server.Creates()[1].Template, "<|im_start|>assistant")
		assert.Contains(t, server.Creates()[1].Parameters["stop"], "<|im_end|>")
		assert.False(t, overview(t, m).Models[0].Tools)
		assert.Empty(t, leftovers(m))

		assert.Contains(t, add(t, m, "hf.co/Org/Tiny-Chat", hub.environ).Message, "installed already")
		assert.Len(t, server.Creates(), 2)
	}
}

func TestShardsAreFoundThroughTheirIndex(t *testing.T) {
	m, server := setUp(t, legacy)
	hub := startHub(t, map[string]string{
		"config.json": "{}", "model-1.safetensors": weights(1), "model-2.safetensors": weights(2),
		shardIndex: `{"weight_map":{"a":"model-1.safetensors","b":"model-2.safetensors","c":"model-1.safetensors"}}`,
	})
	download := add(t, m, "hf.co/Org/Tiny-Chat:F16", hub.environ)
	assert.Equal(t, "tiny-chat:f16", download.Model)
	assert.Contains(t, download.Message, "no chat template")
	assert.Equal(t, []string{"config.json", "model-1.safetensors", "model-2.safetensors", shardIndex}, importedFiles(server))
	assert.Empty(t, server.Creates()[0].Quantize)
}

func TestABrokenDownloadGoesOnFromWhereItStopped(t *testing.T) {
	for _, honoursRange := range []bool{true, false} {
		m, _ := setUp(t, legacy)
		hub := startHub(t, safetensorsFiles())
		hub.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				sendHalf(w)
			}
			return r.Method == http.MethodGet
		})
		assert.Contains(t, add(t, m, "Org/Tiny-Chat", hub.environ).Message, "broke off")

		hub.onWeights(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				assert.Equal(t, "bytes=4000-", r.Header.Get("Range"))
			}
			if !honoursRange {
				r.Header.Del("Range")
			}
			return false
		})
		resumed := add(t, m, "Org/Tiny-Chat", hub.environ)
		assert.Equal(t, Done, resumed.State, resumed.Message)
	}
}

func TestADamagedDownloadIsDiscarded(t *testing.T) {
	m, server := setUp(t, legacy)
	hub := startHub(t, safetensorsFiles())
	hub.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights(2)))
		return true
	})
	assert.Contains(t, add(t, m, "Org/Tiny-Chat", hub.environ).Message, "damaged")
	assert.Empty(t, server.Creates())
	assert.Empty(t, leftovers(m))
}

func TestCancellingFreesTheDiskButQuittingKeepsWhatArrived(t *testing.T) {
	for kept, stop := range []func(*Manager, string){(*Manager).Cancel, func(m *Manager, _ string) { m.Close() }} {
		m, _ := setUp(t, legacy)
		hub := startHub(t, safetensorsFiles())
		hub.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				sendHalf(w)
				<-r.Context().Done()
			}
			return r.Method == http.MethodGet
		})
		started, err := m.Add(t.Context(), "Org/Tiny-Chat", []string{hub.environ})
		require.NoError(t, err)
		require.Eventually(t, func() bool { return m.Downloads()[0].Completed >= 4000 }, patience, tick)
		stop(m, started.ID)
		assert.Len(t, leftovers(m), kept)
	}
}

func TestWeightsThatOllamaCannotUseAreNotDownloaded(t *testing.T) {
	m, _ := setUp(t, ollamatest.Options{NoMLX: true})
	hub := startHub(t, safetensorsFiles())
	hub.onWeights(func(_ http.ResponseWriter, r *http.Request) bool {
		assert.Equal(t, http.MethodHead, r.Method)
		return false
	})
	assert.Contains(t, add(t, m, "Org/Tiny-Chat", hub.environ).Message, "Add a GGUF version")
	assert.Empty(t, leftovers(m))
}

func TestAGatedRepositoryNeedsTheToken(t *testing.T) {
	m, _ := setUp(t, legacy)
	hub := startHub(t, safetensorsFiles())
	hub.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
		refused := r.Header.Get("Authorization") != "Bearer mine"
		if refused {
			w.Header().Set("X-Error-Code", "GatedRepo")
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refused
	})
	assert.Contains(t, add(t, m, "Org/Tiny-Chat", hub.environ).Message, "set HF_TOKEN")
	assert.Equal(t, Done, add(t, m, "Org/Tiny-Chat", hub.environ, "HF_TOKEN=mine").State)
}

func TestOllamaPullsWhatIsNotSafetensors(t *testing.T) {
	m, _ := setUp(t, ollamatest.Options{Library: []ollamatest.Model{{Name: "hf.co/Org/Tiny-Chat:Q4_K_M"}, {Name: "hf.co/Org/Big-GGUF"}, {Name: "someone/tuned:7b"}}})
	hub := startHub(t, map[string]string{".gitattributes": ""})
	for source, want := range map[string]string{
		"Org/Tiny-Chat:Q4_K_M":                "hf.co/Org/Tiny-Chat:Q4_K_M",
		"https://huggingface.co/Org/Big-GGUF": "hf.co/Org/Big-GGUF:latest",
		"someone/tuned:7b":                    "someone/tuned:7b",
	} {
		download := add(t, m, source, hub.environ)
		assert.Equal(t, Done, download.State, download.Message)
		assert.Equal(t, want, download.Model)
	}
	assert.Contains(t, add(t, m, "no/where", hub.environ).Message, "Neither Hugging Face nor Ollama's library")
	assert.Equal(t, Done, add(t, m, "someone/tuned:7b", "HF_ENDPOINT="+vacantURL()).State, "the library works where the hub is blocked")
}

func TestLocalFilesAreImportedUnderASensibleName(t *testing.T) {
	for _, c := range []struct {
		files      []string
		path, name string
		imported   []string
	}{
		{[]string{"My Model.Q4_K_M.GGUF"}, "My Model.Q4_K_M.GGUF", "my-model:q4_k_m", []string{"My Model.Q4_K_M.gguf"}},
		{[]string{"tuned/ggml-model-f16.gguf", "tuned/._ggml-model-f16.gguf"}, "tuned", "tuned:f16", []string{"ggml-model-f16.gguf"}},
		{[]string{"a-00001-of-00002.gguf", "a-00002-of-00002.gguf"}, "a-00002-of-00002.gguf", "a:latest", []string{"a-00001-of-00002.gguf", "a-00002-of-00002.gguf"}},
		{[]string{"eye.gguf", "mmproj-f16.gguf"}, "", "eye:latest", []string{"eye.gguf", "mmproj-f16.gguf"}},
		{[]string{"scripted.gguf"}, "scripted.gguf", "scripted-2:latest", []string{"scripted.gguf"}},
		{
			[]string{"models--Org--Tiny/snapshots/12fd/model.safetensors", "models--Org--Tiny/snapshots/12fd/config.json", "models--Org--Tiny/snapshots/12fd/notes.json"},
			"models--Org--Tiny/snapshots/12fd", "tiny:q8_0", []string{"config.json", "model.safetensors"},
		},
	} {
		files := map[string]string{}
		for _, name := range c.files {
			if files[name] = "GGUF" + name; isSafetensors(name) {
				files[name] = weights(1)
			}
		}
		folder := writeFiles(t, files)
		m, server := setUp(t, legacy)
		download := add(t, m, filepath.Join(folder, c.path))
		require.Equal(t, Done, download.State, download.Message)
		assert.Equal(t, c.name, download.Model)
		assert.Equal(t, c.imported, importedFiles(server))
		assert.FileExists(t, filepath.Join(folder, c.files[0]), "the user's files stay")
	}
}

func TestALocalPathThatHoldsNoOneModelSaysWhy(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"two/a.gguf": "GGUF", "two/b.gguf": "GGUF", "pointer.gguf": "version https://git-lfs", "empty/notes.txt": "",
		"split-00001-of-00002.gguf": "GGUF", "adapter/adapter_model.safetensors": "",
		"cut/config.json": "{}", "cut/model.safetensors": weights(1)[:7999], "clone/config.json": "{}", "clone/model.safetensors": "version https://git-lfs",
	})
	m, server := setUp(t, legacy)
	for path, want := range map[string]string{
		"gone": "no file or folder", "two": "2 models (a.gguf, b.gguf)", "pointer.gguf": "git lfs pull", "empty": "no GGUF or safetensors",
		"split-00001-of-00002.gguf": "split-00002-of-00002.gguf is missing", "adapter": "no config.json", "cut": "incomplete", "clone": "git lfs pull",
	} {
		assert.Contains(t, add(t, m, filepath.Join(folder, path)).Message, want)
	}
	assert.Empty(t, server.Creates())
}
