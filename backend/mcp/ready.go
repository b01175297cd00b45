package mcp

import "drover/backend/mcpconfig"

// ReadyServer is a well-known server that can be added as it is.
type ReadyServer struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Entry       mcpconfig.Entry `json:"entry"`
}

var readyEntries = []ReadyServer{
	{"git", "Git", "History, diffs, branches and commits of the workspace. Needs uv.",
		mcpconfig.Entry{Type: mcpconfig.Stdio, Command: "uvx", Args: []string{"mcp-server-git"}}},
	{"github", "GitHub", "Issues, pull requests and code on github.com. Needs an access token.",
		mcpconfig.Entry{Type: mcpconfig.HTTP, URL: "https://api.githubcopilot.com/mcp/",
			Headers: map[string]string{"Authorization": "Bearer ${GITHUB_TOKEN}"}}},
	{"browser", "Browser", "Opens and uses web pages through Playwright, in a fresh profile. Needs Node.js and Chrome.",
		mcpconfig.Entry{Type: mcpconfig.Stdio, Command: "npx", Args: []string{"-y", "@playwright/mcp", "--isolated", "--headless"}}},
	{"brave", "Brave Search", "Searches the web through Brave's API. Needs Node.js and an API key.",
		mcpconfig.Entry{Type: mcpconfig.Stdio, Command: "npx", Args: []string{"-y", "@brave/brave-search-mcp-server", "--transport", "stdio"},
			Env: map[string]string{"BRAVE_API_KEY": "${BRAVE_API_KEY}"}}},
	{"context7", "Context7", "Current documentation of libraries, from context7.com.",
		mcpconfig.Entry{Type: mcpconfig.HTTP, URL: "https://mcp.context7.com/mcp"}},
}
