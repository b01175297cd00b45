package models

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
)

const (
	progressInterval = 250 * time.Millisecond
	keptFinished     = 20
)

// errCancelled is the cause of a download that the user stopped, as opposed to one that the engine's exit interrupted.
var errCancelled = errors.New("the download was cancelled")

// DownloadState says how far a download has come. A cancelled one leaves the list.
type DownloadState string

// The states of a download.
const (
	Downloading DownloadState = "running"
	Done        DownloadState = "done"
	Failed      DownloadState = "failed"
)

// Download is a model being added, or one that was lately.
type Download struct {
	ID        string        `json:"id"`
	Source    string        `json:"source"`
	Model     string        `json:"model,omitempty" doc:"The name that it is installed under, once known."`
	State     DownloadState `json:"state" enum:"running,done,failed"`
	Step      string        `json:"step" doc:"What is happening, such as Downloading."`
	Completed int64         `json:"completed" doc:"Bytes of this step."`
	Total     int64         `json:"total" doc:"Bytes of this step, or 0 if it cannot be measured."`
	Message   string        `json:"message,omitempty" doc:"Why it failed, or something to know about the added model."`
}

// job is the work behind a Download, which the manager's lock guards.
type job struct {
	manager *Manager
	host    *ollama.Host
	source  source
	environ []string
	cancel  context.CancelCauseFunc
	stopped chan struct{}

	download  Download
	published time.Time
}

// Add begins to add a model in the background. A source that is being added already gives the same download.
func (m *Manager) Add(ctx context.Context, text string, environ []string) (Download, error) {
	from, err := parseSource(text)
	if err != nil {
		return Download{}, err
	}
	host, _, err := m.host(environ)
	if err != nil {
		return Download{}, err
	}
	if err := m.EnsureRunning(ctx, environ...); err != nil {
		return Download{}, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	same := func(j *job) bool {
		return j.host == host && (j.source == from || from.repository.id != "" && j.source.repository == from.repository)
	}
	if i := slices.IndexFunc(m.jobs, same); i >= 0 && m.jobs[i].download.State == Downloading {
		return m.jobs[i].download, nil
	}
	m.jobs = slices.DeleteFunc(m.jobs, same)
	if oldest := slices.IndexFunc(m.jobs, func(j *job) bool { return j.download.State != Downloading }); oldest >= 0 && len(m.jobs) >= keptFinished {
		m.jobs = slices.Delete(m.jobs, oldest, oldest+1)
	}

	j := &job{manager: m, host: host, source: from, environ: environ, stopped: make(chan struct{})}
	j.download = Download{ID: strings.ToLower(rand.Text()[:10]), Source: strings.TrimSpace(text), State: Downloading, Step: "Starting"}
	ctx, j.cancel = context.WithCancelCause(m.ctx)
	m.jobs = append(m.jobs, j)
	m.unclaimed.Store(j.download.ID, j)
	m.workers.Go(func() { j.run(ctx) })
	m.feed.Publish(feed.Models)
	return j.download, nil
}

// Cancel stops a download if it runs, and takes it off the list. An unknown id is off the list already.
func (m *Manager) Cancel(id string) {
	j := m.job(id)
	if j == nil {
		return
	}
	j.cancel(errCancelled)
	<-j.stopped
	m.forget(j)
}

// Await waits for a download to end, and returns it as it ended.
func (m *Manager) Await(ctx context.Context, id string) (Download, error) {
	j := m.job(id)
	if j == nil {
		return Download{}, errCancelled
	}
	select {
	case <-j.stopped:
		return j.download, nil
	case <-ctx.Done():
		return Download{}, ctx.Err()
	}
}

// Busy reports whether a download is running.
func (m *Manager) Busy() bool {
	return slices.ContainsFunc(m.Downloads(), func(d Download) bool { return d.State == Downloading })
}

// Downloads lists those that run and the latest that ended, oldest first.
func (m *Manager) Downloads() []Download {
	m.mu.Lock()
	defer m.mu.Unlock()
	downloads := make([]Download, len(m.jobs))
	for i, j := range m.jobs {
		downloads[i] = j.download
	}
	return downloads
}

func (m *Manager) job(id string) *job {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.jobs, func(j *job) bool { return j.download.ID == id }); i >= 0 {
		return m.jobs[i]
	}
	return nil
}

func (m *Manager) forget(gone *job) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.jobs = slices.DeleteFunc(m.jobs, func(j *job) bool { return j == gone })
	m.feed.Publish(feed.Models)
}

func (j *job) run(ctx context.Context) {
	defer close(j.stopped)
	defer j.cancel(nil)
	err := j.add(ctx)
	if errors.Is(err, llm.ErrCutStream) {
		err = errors.New("Ollama stopped before the model was added. Add it again to go on from where it was.")
	}
	if err != nil && ctx.Err() != nil {
		j.manager.forget(j)
		return
	}
	j.update(func(d *Download) {
		d.State, d.Step, d.Completed, d.Total = Done, "Added", 0, 0
		if err != nil {
			d.State, d.Step, d.Message = Failed, "Failed", err.Error()
		}
	})
}

func (j *job) add(ctx context.Context) error {
	switch {
	case j.source.path != "":
		return j.addLocal(ctx)
	case j.source.repository.id != "":
		return j.addFromHub(ctx)
	default:
		return j.pull(ctx, j.source.library)
	}
}

// update changes the download. A mere advance of its byte count is announced a few times a second at most.
func (j *job) update(change func(*Download)) {
	j.manager.mu.Lock()
	defer j.manager.mu.Unlock()
	before := j.download
	change(&j.download)
	before.Completed = j.download.Completed
	if before != j.download || time.Since(j.published) >= progressInterval {
		j.published = time.Now()
		j.manager.feed.Publish(feed.Models)
	}
}

func (j *job) progress(step string, completed, total int64) {
	j.update(func(d *Download) { d.Step, d.Completed, d.Total = step, completed, total })
}

func (j *job) setModel(name string) { j.update(func(d *Download) { d.Model = name }) }
func (j *job) note(message string)  { j.update(func(d *Download) { d.Message = message }) }

// meter is a writer that reports the bytes of one step, and fails once its context has ended.
type meter struct {
	ctx              context.Context
	job              *job
	step             string
	completed, total int64
}

func (m *meter) Write(bytes []byte) (int, error) {
	m.advance(int64(len(bytes)))
	return len(bytes), m.ctx.Err()
}

func (m *meter) advance(bytes int64) {
	m.completed += bytes
	m.job.progress(m.step, m.completed, m.total)
}
