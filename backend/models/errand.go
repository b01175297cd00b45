package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"drover/backend/run"
	"drover/backend/tool"
)

// AddTool is the name of the errand that adds a model.
const AddTool = "add_model"

// Addition is that errand's arguments.
type Addition struct {
	Source string `json:"source"`
	// Download is the one that was begun for the job.
	Download string `json:"download"`
}

// Errand lets a job follow a download, cancel it, and take it up again after a restart. No model is offered it.
func (m *Manager) Errand() tool.Tool {
	return tool.New(tool.Definition[Addition]{
		Name:    AddTool,
		Subject: func(args Addition) string { return args.Source },
		Plan: func(_ context.Context, env tool.Env, args Addition) (tool.Plan, error) {
			return tool.Plan{Run: func(ctx context.Context, output func(string)) (tool.Result, error) {
				return m.follow(ctx, args, env.Environ, output)
			}}, nil
		},
	})
}

func (m *Manager) follow(ctx context.Context, addition Addition, environ []string, output func(string)) (tool.Result, error) {
	j := m.claim(addition.Download)
	if j == nil { // the job was resumed
		download, err := m.Add(ctx, addition.Source, environ)
		if err != nil {
			return tool.Result{}, err
		}
		if j = cmp.Or(m.claim(download.ID), m.job(download.ID)); j == nil {
			return tool.Result{}, errWasCancelled
		}
	}
	for ticks, told := time.Tick(time.Second), ""; ; {
		select {
		case <-j.stopped:
			return j.result()
		case <-ctx.Done():
			// Cancelling deletes what has arrived, which a job that goes on after a restart still needs.
			if _, engineStops := errors.AsType[*run.Problem](context.Cause(ctx)); !engineStops {
				j.cancel(errCancelled)
			}
			return tool.Result{}, ctx.Err()
		case <-ticks:
			if line := j.progressLine(); line != told {
				output(line)
				told = line
			}
		}
	}
}

var errWasCancelled = errors.New("The download was cancelled.")

// claim hands a download to its job once, even if it has ended or left the list by then.
func (m *Manager) claim(id string) *job {
	claimed, _ := m.unclaimed.LoadAndDelete(id)
	j, _ := claimed.(*job)
	return j
}

func (j *job) result() (tool.Result, error) {
	switch download := j.download; download.State {
	case Done:
		return tool.Result{Text: "Added " + download.Model + ". " + download.Message, Summary: download.Model}, nil
	case Failed:
		return tool.Result{}, errors.New(download.Message)
	default:
		return tool.Result{}, errWasCancelled
	}
}

func (j *job) progressLine() string {
	j.manager.mu.Lock()
	defer j.manager.mu.Unlock()
	if download := j.download; download.Total > 0 {
		return fmt.Sprintf("%s: %d%%\n", download.Step, 100*download.Completed/download.Total)
	}
	return j.download.Step + "\n"
}
