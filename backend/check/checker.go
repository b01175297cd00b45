package check

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
)

// Progress is a check that is under way, or that ended without a result.
type Progress struct {
	Model   string `json:"model"`
	Step    string `json:"step" doc:"What is being tried or waited for."`
	Percent int    `json:"percent"`
	Failure string `json:"failure,omitempty" doc:"Why the check could not be finished. It is no longer running."`
}

// Checker runs checks in the background, and announces their progress as feed.Models. It is safe for concurrent use.
type Checker struct {
	engine  *engine.Engine
	records Records
	feed    *feed.Feed

	ctx     context.Context
	close   context.CancelFunc
	workers sync.WaitGroup

	mu   sync.Mutex
	jobs []*job
}

type job struct {
	progress Progress // guarded by the checker's lock
	cancel   context.CancelFunc
	stopped  chan struct{}
}

// New returns a checker that reaches models through an engine.
func New(core *engine.Engine, records Records, changes *feed.Feed) *Checker {
	c := &Checker{engine: core, records: records, feed: changes}
	c.ctx, c.close = context.WithCancel(context.Background())
	return c
}

// Close cancels every check.
func (c *Checker) Close() {
	c.close()
	c.workers.Wait()
}

// Start begins to check a model, or with no name the one that a new chat would use. A model that is being checked
// already gives that check. The check leaves the list once its result is in the records.
func (c *Checker) Start(ctx context.Context, model string, environ []string) (Progress, error) {
	consultant, err := c.engine.Consult(ctx, engine.Consultation{Purpose: "a model check", Model: model, Environ: environ})
	if err != nil {
		return Progress{}, err
	}
	model = consultant.Model().Name

	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.find(model); earlier != nil && earlier.progress.Failure == "" {
		consultant.Close()
		return earlier.progress, nil
	}
	j := &job{progress: Progress{Model: model, Step: "Starting"}, stopped: make(chan struct{})}
	ctx, j.cancel = context.WithCancel(c.ctx)
	c.drop(c.find(model))
	c.jobs = append(c.jobs, j)
	c.workers.Go(func() { c.run(ctx, j, consultant) })
	c.feed.Publish(feed.Models)
	return j.progress, nil
}

// Cancel stops a model's check if it runs, and takes it off the list. An earlier result is kept.
func (c *Checker) Cancel(model string) {
	c.mu.Lock()
	j := c.find(model)
	c.mu.Unlock()
	if j != nil {
		j.cancel()
		<-j.stopped
		c.change(func() { c.drop(j) })
	}
}

// List returns the checks that run or have failed, oldest first.
func (c *Checker) List() []Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := make([]Progress, len(c.jobs))
	for i, j := range c.jobs {
		list[i] = j.progress
	}
	return list
}

// Busy reports whether a check is running.
func (c *Checker) Busy() bool {
	return slices.ContainsFunc(c.List(), func(p Progress) bool { return p.Failure == "" })
}

func (c *Checker) run(ctx context.Context, j *job, consultant *engine.Consultant) {
	defer close(j.stopped)
	defer j.cancel()
	defer consultant.Close()
	var step string
	showWait := func(wait string) { c.change(func() { j.progress.Step = cmp.Or(wait, step) }) }
	result, err := trial{
		model: consultant.Model(),
		ask: func(ctx context.Context, request llm.Request) (llm.Reply, error) {
			return consultant.Ask(ctx, request, showWait)
		},
		report: func(next string, percent int) {
			step = next
			c.change(func() { j.progress.Percent = percent })
		},
	}.run(ctx)
	if err == nil {
		err = c.records.save(consultant.Model().Digest, result)
	}
	c.change(func() {
		if err == nil || ctx.Err() != nil {
			c.drop(j)
		} else {
			j.progress.Failure = err.Error()
		}
	})
}

func (c *Checker) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	apply()
	c.feed.Publish(feed.Models)
}

func (c *Checker) find(model string) *job {
	if at := slices.IndexFunc(c.jobs, func(j *job) bool { return j.progress.Model == model }); at >= 0 {
		return c.jobs[at]
	}
	return nil
}

func (c *Checker) drop(gone *job) {
	c.jobs = slices.DeleteFunc(c.jobs, func(j *job) bool { return j == gone })
}
