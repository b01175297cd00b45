// Package mcptest has MCP servers for tests: a small one of its own, and the real ones that the set-up installs.
package mcptest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"drover/backend/mcpconfig"
)

// Notes is a server with one tool that reads and one that writes. Each answers with its name and its arguments.
func Notes() *server.MCPServer {
	s := server.NewMCPServer("notes", "1")
	Add(s, "find_notes", "Finds notes about a topic.", `{"type":"object","properties":{"topic":{"type":"string"},"since":{"type":"string"}}}`, nil)
	Add(s, "erase_notes", "Erases notes about a topic.", `{"type":"object","properties":{"topic":{"type":"string"}}}`, nil)
	return s
}

// Add gives a server a tool. With no answer function, it answers with its name and its arguments.
func Add(s *server.MCPServer, name, description, schema string, answer func(context.Context, protocol.CallToolRequest) string) {
	s.AddTool(protocol.NewToolWithRawSchema(name, description, json.RawMessage(schema)),
		func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			if answer != nil {
				return protocol.NewToolResultText(answer(ctx, request)), nil
			}
			args, err := json.Marshal(request.Params.Arguments)
			return protocol.NewToolResultText(fmt.Sprintf("%s %s", name, args)), err
		})
}

// Serve offers a server over streamable HTTP until the test ends.
func Serve(t testing.TB, s *server.MCPServer) mcpconfig.Entry {
	listening := httptest.NewServer(server.NewStreamableHTTPServer(s))
	t.Cleanup(listening.Close)
	return mcpconfig.Entry{URL: listening.URL}
}

// File is an mcp.json.
func File(entries map[string]mcpconfig.Entry) string {
	text, _ := json.Marshal(map[string]any{"mcpServers": entries}) // strings always encode
	return string(text)
}

func installed(t testing.TB) string {
	tools := os.Getenv("DROVER_TOOLS")
	if tools == "" {
		t.Skip("The real MCP servers are installed by make test.")
	}
	return filepath.Join(tools, "mcp")
}

// Node starts the real server-everything or server-filesystem through npx, with no network.
func Node(t testing.TB, name string, args ...string) mcpconfig.Entry {
	return mcpconfig.Entry{
		Command: "npx", Args: append([]string{"--offline", "--no", "@modelcontextprotocol/server-" + name}, args...),
		Cwd: installed(t), Env: map[string]string{"npm_config_update_notifier": "false"},
	}
}

// Git starts the real mcp-server-git through uvx, with no network.
func Git(t testing.TB) mcpconfig.Entry {
	folder := installed(t)
	return mcpconfig.Entry{
		Command: filepath.Join(folder, "bin", "uvx"), Args: []string{"--offline", "--compile-bytecode", "mcp-server-git"}, // as it was installed
		Env: map[string]string{"UV_TOOL_DIR": filepath.Join(folder, "uv"), "UV_PYTHON": filepath.Join(folder, "bin", "python")},
	}
}
