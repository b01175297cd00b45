package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"drover/backend/engine"
	"drover/backend/view"
)

func jobPath(id string) string { return "/api/background/" + url.PathEscape(id) }

// StartJob hands a message to a subagent in the background, with this process's environment.
func (c *Client) StartJob(ctx context.Context, chat string, message engine.UserMessage) (view.Job, error) {
	message.Environ = os.Environ()
	var job view.Job
	err := c.Call(ctx, http.MethodPost, chatPath(chat)+"/background", message, &job)
	return job, err
}

// Jobs lists those that have not ended, and the latest that have.
func (c *Client) Jobs(ctx context.Context) ([]view.Job, error) {
	return Get[[]view.Job](ctx, c, "/api/background")
}

// Job gets one with its report. If it has the given status, that is after it changes or so many seconds have passed.
func (c *Client) Job(ctx context.Context, id, while string, seconds int) (view.Job, error) {
	return Get[view.Job](ctx, c, fmt.Sprintf("%s?while=%s&wait=%d", jobPath(id), while, seconds))
}

// ControlJob cancels or resumes a job.
func (c *Client) ControlJob(ctx context.Context, id, verb string) error {
	return c.Call(ctx, http.MethodPost, jobPath(id)+"/"+verb, nil, nil)
}
