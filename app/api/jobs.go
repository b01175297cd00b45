package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/view"
)

// JobPath names a job in a URL.
type JobPath struct {
	ID string `path:"id"`
}

type jobQuery struct {
	JobPath
	While string `query:"while" enum:"queued,running,needs_you" doc:"Wait for as long as the job has this status."`
	Wait  int    `query:"wait" default:"20" minimum:"0" maximum:"60" doc:"The most seconds to wait."`
}

func (s Services) registerJobs(api huma.API) {
	route(api, http.MethodGet, "/background", "List the jobs that have not ended, and the latest 200 that have",
		func(_ context.Context, in *struct {
			Open bool `query:"open" doc:"Leave out those that have ended."`
		}) ([]view.Job, error) {
			return s.Engine.Jobs(in.Open)
		})

	route(api, http.MethodGet, "/background/{id}", "Get a job with its report", s.awaitJob)

	route(api, http.MethodPost, "/chats/{chat}/background", "Hand a message to a subagent as a job",
		func(_ context.Context, in *struct {
			ChatPath
			Body engine.UserMessage
		}) (view.Job, error) {
			return s.started(s.Engine.StartJob(in.Chat, in.Body))
		})

	route(api, http.MethodPost, "/background", "Show a program's own work as a job",
		func(_ context.Context, in *struct{ Body engine.Work }) (view.Job, error) {
			return s.started(s.Engine.OpenWork(in.Body))
		})

	action(api, http.MethodPost, "/background/{id}/report", "Report the progress or the result of such work",
		func(_ context.Context, in *struct {
			JobPath
			Body engine.WorkReport
		}) error {
			return s.Engine.ReportWork(in.ID, in.Body)
		})

	action(api, http.MethodPost, "/background/{id}/cancel", "Stop a job", s.onJob(s.Engine.Stop))
	action(api, http.MethodPost, "/background/{id}/resume", "Have a job that was stopped, or that failed, go on", s.onJob(s.Engine.Resume))
}

func (s Services) started(id string, err error) (view.Job, error) {
	if err != nil {
		return view.Job{}, err
	}
	return s.Engine.Job(id)
}

func (s Services) onJob(do func(chat, run string) error) func(context.Context, *JobPath) error {
	return func(_ context.Context, in *JobPath) error {
		job, err := s.Engine.Job(in.ID)
		if err != nil {
			return err
		}
		return do(job.Chat, job.Run)
	}
}

func (s Services) awaitJob(ctx context.Context, in *jobQuery) (view.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
	defer cancel()
	for {
		next := s.Feed.After("").Next
		job, err := s.Engine.Job(in.ID)
		if err != nil || job.Status != in.While || !pacedWait(ctx, next) {
			return job, err
		}
	}
}

// pacedWait reports whether the feed changed in time. It lets changes gather, since each of a model's tokens is one.
func pacedWait(ctx context.Context, next <-chan struct{}) bool {
	select {
	case <-next:
		time.Sleep(20 * time.Millisecond)
		return true
	case <-ctx.Done():
		return false
	}
}
