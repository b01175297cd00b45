package agent

import (
	"slices"
	"strings"

	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

// ToolInfo describes a tool that a definition can list.
type ToolInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Group       string `json:"group" enum:"look,change,run,web,memory,other"`
	Default     bool   `json:"default" doc:"Set for the tools of an agent that lists none."`
	// others holds the folded names that Claude Code, ollama-agent, protoAgent, omp, ProxyAI, OpenCode and Copilot use.
	others string
}

// Catalogue lists the built-in tools. Every agent's list is put in this order, which keeps prompts stable.
var Catalogue = []ToolInfo{
	{"read", "Read a file.", "look", true, "readfile view read/readfile notebookread"},
	{"ls", "List a folder.", "look", true, "list listdir listdirectory search/listdirectory"},
	{"glob", "Find files by name.", "look", true, "find findfiles filesearch search/filesearch"},
	{"grep", "Search the text of files.", "look", true, "searchfiles textsearch search/textsearch astgrep"},
	{"edit", "Change part of a file.", "change", true, "editfile multiedit patch applypatch astedit"},
	{"write", "Create or replace a file.", "change", true, "writefile createfile edit/createfile"},
	{"bash", "Run a command, which can also change files.", "run", true,
		"shell exec execute runcommand runcommands runinterminal terminalcommand execute/runinterminal"},
	{"lsp", "Find definitions, references and errors with a language server.", "look", true,
		"diagnostics problems read/problems usages search/usages"},
	{"current_time", "Tell the date and time.", "other", true, ""},
	{"skill", "Load the instructions of an installed skill.", "other", true, "skills loadskill"},
	{"web_search", "Search the web.", "web", false, ""},
	{"fetch_url", "Read a web page.", "web", false, "webfetch fetch web/fetch"},
	{"memory_recall", "Search what was remembered about this project.", "memory", false, "recall"},
	{"memory_list", "List what was remembered about this project.", "memory", false, ""},
	{"memory_ingest", "Remember a fact for later chats.", "memory", false, "retain"},
	{"knowledge_ingest", "Add a file or web page to the project's memory.", "memory", false, ""},
}

const (
	// taskTool in a list lets the agent delegate.
	taskTool = "task"
	// everyAgent in spawns stands for all agents.
	everyAgent = "*"
)

var (
	lookingTools  = []string{"read", "ls", "glob", "grep"}
	editingTools  = []string{"edit", "write"}
	changingTools = []string{"edit", "write", "bash"}
	allTools      = toolsWhere(func(ToolInfo) bool { return true })
	defaultTools  = toolsWhere(func(tool ToolInfo) bool { return tool.Default })
	translations  = translationTable()
)

func toolsWhere(keep func(ToolInfo) bool) (names []string) {
	for _, tool := range Catalogue {
		if keep(tool) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// translationTable maps every folded name to our tools. Some names stand for several, and some for nothing that needs
// a tool here, such as ending a run.
func translationTable() map[string][]string {
	table := map[string][]string{}
	add := func(names string, tools ...string) {
		for name := range strings.FieldsSeq(names) {
			table[name] = append([]string{}, tools...)
		}
	}
	for _, tool := range Catalogue {
		add(document.Fold(tool.Name)+" "+tool.others, tool.Name)
	}
	add("search intellijsearch", "ls", "glob", "grep")
	add("codebase search/codebase", lookingTools...)
	add("editfiles edit/editfiles", editingTools...)
	add("web", "web_search", "fetch_url")
	add("task taskbatch agent runsubagent agent/runsubagent", taskTool)
	add("* all", append(slices.Clone(defaultTools), mcpconfig.Everything)...)
	add("none yield exit")
	return table
}

// copilotSets are the groups of Copilot's own tools. Before a slash, any other word names an MCP server.
var copilotSets = []string{"read", "search", "edit", "execute", "web", "vscode", "agent", "todo", "browser", "runcommands", "runtasks"}

// ourTools translates a name to built-in tools, task, or a pattern of MCP tools.
func ourTools(name string) (tools []string, known bool) {
	if tools, known = translations[document.Fold(name)]; known {
		return tools, true
	}
	if pattern := mcpconfig.Pattern(name); pattern != "" && !strings.Contains(name, "(") {
		return []string{pattern}, true
	}
	server, tool, _ := strings.Cut(name, "/")
	if server == "" || tool == "" || strings.ContainsAny(server, ".*(") || strings.ContainsAny(tool, "/(") || slices.Contains(copilotSets, document.Fold(server)) {
		return nil, false
	}
	return []string{mcpconfig.Prefix + server + "__" + tool}, true
}

// ToolsNamed is what a name in a list of tools grants: built-in tools, task, or a pattern of MCP tools.
func ToolsNamed(name string) []string {
	tools, _ := ourTools(name)
	return tools
}

// ToolCalled is Drover's name for the one tool that other systems call by the given name, or empty.
func ToolCalled(name string) string {
	folded := document.Fold(strings.TrimPrefix(name, "functions."))
	if folded == "search" {
		return "grep"
	}
	if tools := translations[folded]; len(tools) == 1 && slices.Contains(allTools, tools[0]) {
		return tools[0]
	}
	return ""
}
