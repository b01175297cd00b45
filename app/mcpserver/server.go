// Package mcpserver offers the user's agents, workflows and jobs to another agent as MCP tools. It is a client of the
// engine, and each piece of work is a job, so it shows in the window and asks for its approvals there.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"drover/app/api"
	"drover/app/client"
	"drover/app/daemon"
	"drover/backend/engine"
	"drover/backend/workflow"
)

const (
	// maxDescribed keeps a large collection of agents out of the caller's prompt. The rest still run by name.
	maxDescribed = 40
	// maxCalls is how many calls are served at once. Each waits for its job.
	maxCalls = 64
)

// session is one client's. Its work goes into one chat, made on first use.
type session struct {
	engine *client.Client
	wanted engine.NewChat
	allow  []string

	mu   sync.Mutex
	chat string
}

// Serve answers a client until its input or the context ends.
func Serve(ctx context.Context, drover *client.Client, chat engine.NewChat, allow []string, in io.Reader, out io.Writer) error {
	query := "?workspace=" + url.QueryEscape(chat.Workspace)
	agents, agentsErr := client.Get[api.Agents](ctx, drover, "/api/agents"+query)
	workflows, workflowsErr := client.Get[workflow.Registry](ctx, drover, "/api/workflows"+query)
	if err := errors.Join(agentsErr, workflowsErr); err != nil {
		return err
	}
	s := &session{engine: drover, wanted: chat, allow: allow}
	inBackground := mcp.WithBoolean("run_in_background", mcp.Description("Return the job's id at once."))
	jobID := mcp.WithString("job", mcp.Required())
	tools := server.NewMCPServer("drover", daemon.Version, server.WithToolCapabilities(false), server.WithRecovery())
	tools.AddTool(mcp.NewTool("task", mcp.WithDescription(describeAgents(agents.Agents, chat.Workspace)),
		mcp.WithString("subagent_type", mcp.Required()), mcp.WithString("prompt", mcp.Required()), inBackground), answering(s.task))
	tools.AddTool(mcp.NewTool("run_workflow", mcp.WithDescription(describeWorkflows(workflows)),
		mcp.WithString("name", mcp.Required()), mcp.WithObject("inputs"), inBackground), answering(s.runWorkflow))
	tools.AddTool(mcp.NewTool("list_jobs", mcp.WithDescription("List this project's jobs."), mcp.WithReadOnlyHintAnnotation(true)), answering(s.listJobs))
	tools.AddTool(mcp.NewTool("get_job", mcp.WithDescription("Get a job's state, or its report once it has ended."), mcp.WithReadOnlyHintAnnotation(true),
		jobID, mcp.WithBoolean("wait", mcp.Description("Wait until it has ended."))), answering(s.getJob))
	tools.AddTool(mcp.NewTool("cancel_job", mcp.WithDescription("Stop a job."), jobID), answering(s.cancelJob))

	stdio := server.NewStdioServer(tools)
	server.WithWorkerPoolSize(maxCalls)(stdio)
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	if err := stdio.Listen(ctx, endsWith{in, hangUp}, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// endsWith cancels the calls under way when the client goes, since nobody is left to take their results.
type endsWith struct {
	io.Reader
	hangUp func()
}

func (e endsWith) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if err != nil {
		e.hangUp()
	}
	return n, err
}

func describeAgents(agents []api.Agent, workspace string) string {
	lines := []string{"Hand a task to a subagent on the user's local model, working in " + workspace + ". It sees only the prompt. The subagents:"}
	for _, agent := range agents {
		if agent.Enabled && len(lines) <= maxDescribed {
			lines = append(lines, fmt.Sprintf("- %s: %.160s", agent.Name, agent.Description))
		}
	}
	return strings.Join(lines, "\n")
}

func describeWorkflows(workflows workflow.Registry) string {
	lines := []string{"Run a workflow of several subagents. The workflows, with their inputs:"}
	for _, w := range workflows {
		if len(w.Flaws) == 0 && len(lines) <= maxDescribed {
			lines = append(lines, "- "+w.Synopsis())
		}
	}
	return strings.Join(lines, "\n")
}

// answering makes an error a tool's result, so that the calling model reads it.
func answering(tool func(context.Context, mcp.CallToolRequest) (string, error)) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, err := tool(ctx, request)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil //nolint:nilerr // that is the point
		}
		return mcp.NewToolResultText(text), nil
	}
}
