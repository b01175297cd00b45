package ollamatest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/format"
	"github.com/ollama/ollama/types/model"
)

// Model is a model that the server has or can pull.
type Model struct {
	Name      string
	Tools     bool
	Thinking  bool
	Vision    bool
	Embedding bool
	Cloud     bool

	Family          string // "llama" if empty
	Parameters      int64  // 8 billion if zero
	Size            int64  // 1 GB if zero
	TrainedWindow   int    // 32,768 if zero
	PreferredWindow int    // the num_ctx of its Modelfile
	Template        string
	// OnCPU is how many bytes of the loaded model are not on the GPU.
	OnCPU int64
	// ThinkValues are the values of think that Current advertises.
	ThinkValues []any
	// Architecture adds to model_info, under the family's prefix. Without it the cost of a context is unknown, which
	// keeps tests independent of the machine's memory.
	Architecture map[string]any

	// PullDelay comes before each of a pull's ten steps, and PullGate holds it halfway.
	PullDelay time.Duration
	PullGate  *Gate
}

// Install adds models, or replaces those of the same name.
func (s *Server) Install(models ...Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range models {
		m = m.withDefaults()
		s.models = append(slices.DeleteFunc(s.models, named(m.Name)), m)
	}
}

func (m Model) withDefaults() Model {
	m.Name = model.ParseName(m.Name).DisplayShortest()
	m.Family = cmp.Or(m.Family, "llama")
	m.Parameters = cmp.Or(m.Parameters, 8e9)
	m.Size = cmp.Or(m.Size, 1e9)
	m.TrainedWindow = cmp.Or(m.TrainedWindow, 32768)
	return m
}

func named(name string) func(Model) bool {
	return func(m Model) bool { return model.ParseName(m.Name).EqualFold(model.ParseName(name)) }
}

func find(models []Model, name string) (Model, bool) {
	if i := slices.IndexFunc(models, named(name)); i >= 0 {
		return models[i], true
	}
	return Model{}, false
}

func notFound(name string) string { return fmt.Sprintf("model '%s' not found", name) }

func (m Model) digest() string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, m))) }

func (m Model) remoteHost() string {
	if m.Cloud {
		return "https://ollama.com:443"
	}
	return ""
}

func (m Model) details() api.ModelDetails {
	return api.ModelDetails{Format: "gguf", Family: m.Family, ParameterSize: format.HumanNumber(uint64(m.Parameters)), QuantizationLevel: "Q4_K_M"}
}

func (m Model) capabilities() []model.Capability {
	if m.Embedding {
		return []model.Capability{model.CapabilityEmbedding}
	}
	capabilities := []model.Capability{model.CapabilityCompletion}
	if m.Tools {
		capabilities = append(capabilities, model.CapabilityTools)
	}
	if m.Thinking {
		capabilities = append(capabilities, model.CapabilityThinking)
	}
	if m.Vision {
		capabilities = append(capabilities, model.CapabilityVision)
	}
	return capabilities
}

func (s *Server) tags(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listing := api.ListResponse{Models: []api.ListModelResponse{}}
	for _, m := range s.models {
		listed := api.ListModelResponse{Name: m.Name, Model: m.Name, Size: m.Size, Digest: m.digest(), Details: m.details(), RemoteHost: m.remoteHost()}
		if !s.legacy() {
			listed.Capabilities = m.capabilities()
		}
		listing.Models = append(listing.Models, listed)
	}
	send(w, listing)
}

func (s *Server) ps(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	running := api.ProcessResponse{Models: []api.ProcessModelResponse{}}
	for _, m := range s.models {
		if loaded := s.runners[m.Name]; loaded != nil {
			running.Models = append(running.Models, api.ProcessModelResponse{
				Name: m.Name, Model: m.Name, Digest: m.digest(), Size: m.Size, SizeVRAM: m.Size - m.OnCPU, ContextLength: loaded.window,
			})
		}
	}
	send(w, running)
}

func (s *Server) show(w http.ResponseWriter, _ *http.Request, request api.ShowRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Shows++
	m, installed := find(s.models, request.Model)
	if !installed {
		refuse(w, http.StatusNotFound, notFound(request.Model))
		return
	}
	shown := api.ShowResponse{
		Details:      m.details(),
		Capabilities: m.capabilities(),
		RemoteHost:   m.remoteHost(),
		Template:     cmp.Or(m.Template, "{{ .Prompt }}"),
		ModelInfo: map[string]any{
			"general.architecture":       m.Family,
			"general.parameter_count":    m.Parameters,
			m.Family + ".context_length": m.TrainedWindow,
		},
	}
	for key, value := range m.Architecture {
		shown.ModelInfo[m.Family+"."+key] = value
	}
	if m.PreferredWindow > 0 {
		shown.Parameters = fmt.Sprintf("%-30s %d", "num_ctx", m.PreferredWindow)
	}
	if len(m.ThinkValues) > 0 && !s.legacy() {
		shown.Thinking = &model.Thinking{Values: m.ThinkValues, Default: m.ThinkValues[0]}
	}
	send(w, shown)
}

func (s *Server) delete(w http.ResponseWriter, _ *http.Request, request api.DeleteRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, installed := find(s.models, request.Model)
	if !installed {
		refuse(w, http.StatusNotFound, notFound(request.Model))
		return
	}
	s.models = slices.DeleteFunc(s.models, named(m.Name))
	delete(s.runners, m.Name)
}

func (s *Server) pull(w http.ResponseWriter, r *http.Request, request api.PullRequest) {
	_, _ = io.Copy(io.Discard, r.Body) // only then does the context end when the client leaves
	send(w, api.ProgressResponse{Status: "pulling manifest"})
	m, exists := find(s.library, request.Model)
	if !exists {
		sendError(w, "pull model manifest: file does not exist")
		return
	}
	m = m.withDefaults()
	for step := range int64(10) {
		if step == 5 && !m.PullGate.pass(r.Context()) || !pause(r.Context(), m.PullDelay) {
			return
		}
		send(w, api.ProgressResponse{Status: "pulling " + m.digest()[:12], Digest: "sha256:" + m.digest(), Total: m.Size, Completed: m.Size * (step + 1) / 10})
	}
	send(w, api.ProgressResponse{Status: "verifying sha256 digest"})
	s.Install(m)
	send(w, api.ProgressResponse{Status: "success"})
}

func (s *Server) hasBlob(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.blobs[r.PathValue("digest")] {
		w.WriteHeader(http.StatusNotFound)
	}
}

func (s *Server) putBlob(w http.ResponseWriter, r *http.Request) {
	hash := sha256.New()
	if _, err := io.Copy(hash, r.Body); err != nil || fmt.Sprintf("sha256:%x", hash.Sum(nil)) != r.PathValue("digest") {
		refuse(w, http.StatusBadRequest, "digest mismatch")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blobs[r.PathValue("digest")] = true
	w.WriteHeader(http.StatusCreated)
}

func (s *Server) create(w http.ResponseWriter, _ *http.Request, request api.CreateRequest) {
	created, refusal := s.admitCreate(request)
	if refusal != "" {
		refuse(w, http.StatusBadRequest, refusal)
		return
	}
	send(w, api.ProgressResponse{Status: "writing manifest"})
	s.Install(created)
	send(w, api.ProgressResponse{Status: "success"})
}

func (s *Server) admitCreate(request api.CreateRequest) (created Model, refusal string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !model.ParseName(request.Model).IsValid() {
		return Model{}, "invalid model name"
	}
	// Current no longer converts safetensors to GGUF, and knows only the quantizations of MLX.
	if !s.legacy() && strings.Contains(request.Quantize, "_") {
		return Model{}, fmt.Sprintf("unsupported quantize type %q: supported types are int4, int8, nvfp4, mxfp4, mxfp8", request.Quantize)
	}
	created, derived := find(s.models, request.From)
	if !derived && len(request.Files) == 0 {
		return Model{}, "neither 'from' or 'files' was specified"
	}
	for _, name := range slices.Sorted(maps.Keys(request.Files)) {
		if !s.blobs[request.Files[name]] {
			return Model{}, "blob not found for " + name
		}
		if s.noMLX && !s.legacy() && strings.HasSuffix(name, ".safetensors") {
			return Model{}, "MLX runtime is not available"
		}
	}
	if _, err := template.New("").Parse(request.Template); err != nil {
		return Model{}, "template error: " + err.Error()
	}
	created.Name = request.Model
	created.Template = cmp.Or(request.Template, created.Template)
	created.Tools = strings.Contains(created.Template, ".Tools")
	s.creates = append(s.creates, request)
	return created, ""
}
