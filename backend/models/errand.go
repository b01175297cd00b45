package models

import (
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
}

// Errand lets a job follow a download, cancel it, and take it up again after a restart. No model is offered it.
func (m *Manager) Errand() tool.Tool {
	return tool.New(tool.Definition[Addition]{
		Name:    AddTool,
		Subject: func(args Addition) string { return args.Source },
		Plan: func(_ context.Context, env tool.Env, args Addition) (tool.Plan, error) {
			return tool.Plan{Run: func(ctx context.Context, output func(string)) (tool.Result, error) {
				return m.follow(ctx, args.Source, env.Environ, output)
			}}, nil
		},
	})
}

func (m *Manager) follow(ctx context.Context, source string, environ []string, output func(string)) (tool.Result, error) {
	download, err := m.latest(ctx, source, environ)
	if err != nil {
		return tool.Result{}, err
	}
	id, told := download.ID, ""
	for {
		waiting, cancel := context.WithTimeout(ctx, time.Second)
		download, err = m.Await(waiting, id)
		cancel()
		switch {
		case ctx.Err() != nil:
			// Cancelling deletes what has arrived, which a job that goes on after a restart still needs.
			if _, engineStops := errors.AsType[*run.Problem](context.Cause(ctx)); !engineStops {
				m.Cancel(id)
			}
			return tool.Result{}, ctx.Err()
		case errors.Is(err, context.DeadlineExceeded):
			if line := m.progressOf(id); line != told {
				output(line)
				told = line
			}
		case err != nil, download.State == Downloading:
			return tool.Result{}, errors.New("The download was cancelled.")
		case download.State == Failed:
			return tool.Result{}, errors.New(download.Message)
		default:
			return tool.Result{Text: "Added " + download.Model + ". " + download.Message, Summary: download.Model}, nil
		}
	}
}

// latest is the download that was begun for a job, however soon it ended, or else a new one.
func (m *Manager) latest(ctx context.Context, source string, environ []string) (Download, error) {
	m.mu.Lock()
	for _, j := range m.jobs {
		if j.download.Source == source && !j.followed {
			defer m.mu.Unlock()
			j.followed = true
			return j.download, nil
		}
	}
	m.mu.Unlock()
	return m.Add(ctx, source, environ)
}

func (m *Manager) progressOf(id string) string {
	for _, download := range m.Downloads() {
		if download.ID == id && download.Total > 0 {
			return fmt.Sprintf("%s: %d%%\n", download.Step, 100*download.Completed/download.Total)
		} else if download.ID == id {
			return download.Step + "\n"
		}
	}
	return ""
}
