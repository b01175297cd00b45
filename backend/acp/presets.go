// Package acp runs external agents over the Agent Client Protocol.
package acp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"drover/backend/agent"
	"drover/backend/external"
	"drover/backend/run"
	"drover/backend/shellenv"
)

const (
	custom        = "custom"
	commandOption = "command"
)

// preset names a program that is installed already: Drover downloads none. install and logIn are whole sentences.
type preset struct{ name, command, install, logIn string }

func fromNPM(name string) string { return "Install it with `npm install -g " + name + "`." }

var presets = map[string]preset{
	"codex":    {"Codex", "codex-acp", fromNPM("@agentclientprotocol/codex-acp"), "Run `codex login` in a terminal."},
	"claude":   {"Claude Code", "claude-agent-acp", fromNPM("@agentclientprotocol/claude-agent-acp"), "Run `claude` in a terminal and log in."},
	"gemini":   {"Gemini CLI", "gemini --acp", fromNPM("@google/gemini-cli"), "Run `gemini` in a terminal and log in."},
	"opencode": {"OpenCode", "opencode acp", fromNPM("opencode-ai"), "Run `opencode auth login` in a terminal."},
	"goose":    {"goose", "goose acp", "Install the goose command line.", "Run `goose configure` in a terminal."},
	"qwen":     {"Qwen Code", "qwen --acp", fromNPM("@qwen-code/qwen-code"), "Run `qwen` in a terminal and log in."},
}

// aliases holds ProxyAI's ids.
var aliases = map[string]string{"claude-code": "claude", "claude-agent": "claude", "gemini-cli": "gemini", "qwen-code": "qwen"}

// launcher is a preset or a custom command, with the options to set in its sessions.
type launcher struct {
	preset
	options map[string]string
}

// Find returns the program that a definition names. It starts nothing.
func Find(entry agent.External) (external.Program, error) {
	id := strings.ToLower(strings.TrimSpace(entry.ID))
	known, isPreset := presets[cmp.Or(aliases[id], id)]
	l := launcher{known, maps.Clone(entry.Options)}
	delete(l.options, commandOption)
	command := strings.TrimSpace(entry.Options[commandOption])
	switch {
	case command == "" && isPreset:
		return l, nil
	case command == "" && id == custom:
		return nil, needsUser("A custom external agent needs a command. Set the option command, such as `my-agent --acp`.")
	case command == "":
		return nil, needsUser("Drover has no preset for the external agent %.60q. Use one of %s, or set the option command.",
			entry.ID, strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	}
	l.command, l.install = command, ""
	words, err := l.words(shellenv.Login())
	if err == nil && !isPreset {
		l.name, l.logIn = filepath.Base(words[0]), "Run it in a terminal and log in."
	}
	return l, err
}

func (l launcher) Name() string { return l.name }

func (l launcher) Command() string { return l.command }

// words splits the command as a shell would, and runs none of it.
func (l launcher) words(environ []string) ([]string, error) {
	words, err := shell.Fields(l.command, func(name string) string { return shellenv.Get(environ, name) })
	if err != nil || len(words) == 0 {
		return nil, needsUser("The command %.200q is not one program with its arguments. Check its quotes, and put anything more in a script.", l.command)
	}
	return words, nil
}

func needsUser(format string, args ...any) error {
	return &run.Problem{Code: run.ExternalDown, Message: fmt.Sprintf(format, args...)}
}
