package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
	"drover/backend/workflow"
)

// progressSeconds is the longest that a waiting client hears nothing.
const progressSeconds = 2

func (s *session) task(ctx context.Context, request mcp.CallToolRequest) (string, error) {
	agent, agentErr := request.RequireString("subagent_type")
	prompt, promptErr := request.RequireString("prompt")
	if err := errors.Join(agentErr, promptErr); err != nil {
		return "", err
	}
	return s.start(ctx, request, engine.UserMessage{Agent: agent, Text: prompt})
}

func (s *session) runWorkflow(ctx context.Context, request mcp.CallToolRequest) (string, error) {
	workflows, err := client.Get[workflow.Registry](ctx, s.engine, "/api/workflows?workspace="+url.QueryEscape(s.wanted.Workspace))
	if err != nil {
		return "", err
	}
	named, err := workflows.Find(request.GetString("name", ""))
	if err != nil {
		return "", err
	}
	inputs, _ := request.GetArguments()["inputs"].(map[string]any)
	text, err := named.Message(workflow.AsText(inputs))
	if err != nil {
		return "", err
	}
	return s.start(ctx, request, engine.UserMessage{Text: text})
}

func (s *session) start(ctx context.Context, request mcp.CallToolRequest, message engine.UserMessage) (string, error) {
	steady := context.WithoutCancel(ctx) // a job that was started must be known, to be cancelled
	chat, err := s.openChat(steady)
	if err != nil {
		return "", err
	}
	message.Allow, message.Collected = s.allow, true
	job, err := s.engine.StartJob(steady, chat, message)
	if err != nil {
		return "", err
	}
	if request.GetBool("run_in_background", false) {
		return "It runs as job " + job.ID + ". Call get_job for its report.", nil
	}
	text, err := s.await(ctx, request, job)
	if ctx.Err() != nil {
		steady, cancel := context.WithTimeout(steady, 5*time.Second)
		defer cancel()
		return "", errors.Join(ctx.Err(), s.engine.ControlJob(steady, job.ID, "cancel"))
	}
	return text, err
}

// openChat makes another if the user has deleted the session's.
func (s *session) openChat(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.chat != "" && s.engine.ChangeChat(ctx, s.chat, engine.ChatChange{}) == nil {
		return s.chat, nil
	}
	chat, err := s.engine.CreateChat(ctx, s.wanted)
	s.chat = chat.ID
	return s.chat, err
}

func (s *session) await(ctx context.Context, request mcp.CallToolRequest, job view.Job) (_ string, err error) {
	for step := 1; job.EndedAt == nil; step++ {
		if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
			progress := map[string]any{"progressToken": meta.ProgressToken, "progress": step, "message": stateOf(job)}
			_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress", progress) // the next may arrive
		}
		if job, err = s.engine.Job(ctx, job.ID, job.Status, progressSeconds); err != nil {
			return "", err
		}
	}
	return reportOf(job)
}

func stateOf(job view.Job) string {
	if len(job.Approvals) > 0 {
		return fmt.Sprintf("%s waits for the user to approve a call, in Drover's window or with: drover jobs approve %s", job.Agent, job.ID)
	}
	return job.Agent + ": " + cmp.Or(job.Label, job.Status)
}

// reportOf heads a report with what the log says was really done.
func reportOf(job view.Job) (string, error) {
	receipt := cmp.Or(job.Receipt, &view.Receipt{})
	lines := append([]string{fmt.Sprintf("[%s %s. %s]", job.Agent, job.Status, receipt.Summary)}, receipt.Flags...)
	if job.Problem != nil {
		lines = append(lines, job.Problem.Message)
	}
	text := strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + job.Report)
	if job.Status == "failed" || job.Status == "stopped" {
		return "", errors.New(text)
	}
	return text, nil
}

func (s *session) listJobs(ctx context.Context, _ mcp.CallToolRequest) (string, error) {
	jobs, err := s.engine.Jobs(ctx)
	var lines []string
	for _, job := range jobs {
		if s.mayKnow(job) {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", job.ID, job.Status, job.Agent, job.Title))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no jobs."), err
}

// mayKnow keeps other projects' work, and incognito chats', from a caller that may be a cloud's model.
func (s *session) mayKnow(job view.Job) bool {
	return job.Workspace == s.wanted.Workspace && !job.Incognito
}

func (s *session) namedJob(ctx context.Context, request mcp.CallToolRequest) (view.Job, error) {
	id, err := request.RequireString("job")
	if err != nil {
		return view.Job{}, err
	}
	job, err := s.engine.Job(ctx, id, "", 0)
	if err != nil || !s.mayKnow(job) {
		return view.Job{}, fmt.Errorf("This project has no job %.40q. Call list_jobs for those that it has.", id)
	}
	return job, nil
}

func (s *session) getJob(ctx context.Context, request mcp.CallToolRequest) (string, error) {
	job, err := s.namedJob(ctx, request)
	switch {
	case err != nil:
		return "", err
	case job.EndedAt == nil && !request.GetBool("wait", false):
		return stateOf(job), nil
	default:
		return s.await(ctx, request, job)
	}
}

func (s *session) cancelJob(ctx context.Context, request mcp.CallToolRequest) (string, error) {
	job, err := s.namedJob(ctx, request)
	if err != nil {
		return "", err
	}
	return "Job " + job.ID + " is stopped.", s.engine.ControlJob(ctx, job.ID, "cancel")
}
