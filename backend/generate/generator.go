package generate

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
)

// maxEnded bounds the generations that are kept for clients which never came back for them.
const maxEnded = 20

// Generation is a draft being written, or how that ended.
type Generation struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	Step    string `json:"step" doc:"What is being done or waited for. Empty once it has ended."`
	Draft   Draft  `json:"draft" doc:"What there is so far. It is a valid agent only after an end without failure."`
	Failure string `json:"failure,omitempty"`
}

// Ended reports whether the generation has succeeded or failed.
func (g Generation) Ended() bool { return g.Step == "" }

// Generator writes drafts in the background, and announces their progress as feed.Drafts. It is safe for concurrent use.
type Generator struct {
	engine *engine.Engine
	feed   *feed.Feed

	mu   sync.Mutex
	jobs []*job
}

type job struct {
	Generation // guarded by the generator's lock
	cancel     context.CancelFunc
	stopped    chan struct{}
}

// New returns a generator that reaches models through an engine.
func New(core *engine.Engine, changes *feed.Feed) *Generator {
	return &Generator{engine: core, feed: changes}
}

// Start begins to work on a brief that has passed its Check.
func (g *Generator) Start(ctx context.Context, brief Brief) (Generation, error) {
	consultant, err := g.engine.Consult(ctx, engine.Consultation{Purpose: "drafting an agent", Model: brief.Model, Environ: brief.Environ})
	if err != nil {
		return Generation{}, err
	}
	started := Generation{ID: rand.Text(), Model: consultant.Model().Name, Step: "Starting", Draft: brief.start()}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{started, cancel, make(chan struct{})}
	g.change(func() {
		if len(g.jobs) >= maxEnded && slices.ContainsFunc(g.jobs, (*job).Ended) {
			oldest := slices.IndexFunc(g.jobs, (*job).Ended)
			g.jobs = slices.Delete(g.jobs, oldest, oldest+1)
		}
		g.jobs = append(g.jobs, j)
	})
	go g.run(ctx, j, consultant, brief)
	return started, nil
}

// List returns the generations that have not been dismissed, oldest first.
func (g *Generator) List() []Generation {
	g.mu.Lock()
	defer g.mu.Unlock()
	list := make([]Generation, len(g.jobs))
	for i, j := range g.jobs {
		list[i] = j.Generation
	}
	return list
}

// Dismiss forgets a generation. If it still runs, it has let go of the model by the time that this returns.
func (g *Generator) Dismiss(id string) {
	var gone *job
	g.change(func() {
		if at := slices.IndexFunc(g.jobs, func(j *job) bool { return j.ID == id }); at >= 0 {
			gone, g.jobs = g.jobs[at], slices.Concat(g.jobs[:at], g.jobs[at+1:])
		}
	})
	if gone != nil {
		gone.cancel()
		<-gone.stopped
	}
}

// Busy reports whether a draft is being written.
func (g *Generator) Busy() bool {
	return slices.ContainsFunc(g.List(), func(one Generation) bool { return !one.Ended() })
}

// Close dismisses every generation.
func (g *Generator) Close() {
	for _, one := range g.List() {
		g.Dismiss(one.ID)
	}
}

func (g *Generator) run(ctx context.Context, j *job, consultant *engine.Consultant, brief Brief) {
	defer close(j.stopped)
	defer j.cancel()
	draft, err := author{
		ask: func(ctx context.Context, step string, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
			return consultant.Stream(ctx, request, func(wait string) { g.change(func() { j.Step = cmp.Or(wait, step) }) }, func(delta llm.Delta) {
				g.change(func() { j.Step = step }) // a load ends without a word
				stream(delta)
			})
		},
		show:  func(draft Draft) { g.change(func() { j.Draft = draft }) },
		small: consultant.Small(),
	}.write(ctx, brief)
	consultant.Close()
	g.change(func() {
		if j.Step = ""; err != nil {
			j.Failure = err.Error()
		} else {
			j.Draft = draft
		}
	})
}

func (g *Generator) change(apply func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	apply()
	g.feed.Publish(feed.Drafts)
}
