package agent

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

// deny takes a tool away, all of it even if only a pattern was named.
func (d *draft) deny(name string, line int) error {
	name, _, _ = strings.Cut(name, "(")
	tools, known := ourTools(strings.TrimSpace(name))
	switch nearest := document.Nearest(name, allTools); {
	case name == "*":
		tools = slices.Concat(allTools, []string{taskTool, mcpconfig.Everything})
	case known:
	case nearest != "":
		return document.Flawf(line, "There is no tool named %s to deny. Did you mean %s?", name, nearest)
	case strings.Contains(name, "*"): // OpenCode's way to name the tools of an MCP server
		tools = []string{mcpconfig.Prefix + name}
	}
	d.rights.denied = append(d.rights.denied, tools...)
	return nil
}

func (d *draft) readDisallowed(f document.Field) error {
	names, err := ToolNames(f)
	for _, name := range names {
		if err := d.deny(name, f.Line); err != nil {
			return err
		}
		if _, known := ourTools(name); !known && strings.Contains(name, "_") && !strings.ContainsAny(name, "*(") {
			// Some products give the tools of MCP servers no prefix.
			d.rights.denied = append(d.rights.denied, mcpconfig.Everything+"__"+name)
		}
	}
	return err
}

// readPermissions honours OpenCode's rules the only way Drover can: a tool that any rule denies is withheld.
func (d *draft) readPermissions(f document.Field) error {
	rules, err := f.Fields()
	for _, rule := range rules {
		if rule.Is("deny") || rule.Is("allow") || rule.Is("mode") {
			return document.Flawf(rule.Line, "Drover cannot apply this rule. Use tools or disallowed_tools instead.")
		}
		if !denies(rule.Node) {
			continue
		}
		if err := d.deny(rule.Key, rule.Line); err != nil {
			return err
		}
		if rule.Is("edit") {
			d.rights.denied = append(d.rights.denied, editingTools...)
		}
		if len(ToolsNamed(rule.Key)) > 0 {
			d.notef("%s is withheld, because the permissions deny some or all of it.", rule.Key)
		}
	}
	return err
}

func denies(rule *yaml.Node) bool {
	if rule.Kind != yaml.MappingNode {
		return !slices.Contains([]string{"allow", "ask"}, document.Fold(rule.Value))
	}
	for pair := range slices.Chunk(rule.Content, 2) {
		if denies(pair[1]) {
			return true
		}
	}
	return false
}

// permissionModes says which of Claude Code's modes forbid changes. The others never widen the chat's mode.
var permissionModes = map[string]bool{
	"plan": true, "readonly": true,
	"default": false, "ask": false, "auto": false, "acceptedits": false, "dontask": false, "bypasspermissions": false,
}

func (d *draft) readPermissionMode(f document.Field) error {
	readOnly, err := document.Choice(f, permissionModes, "default or plan")
	if readOnly {
		d.denyChanges()
	} else {
		d.notef("%s is ignored. The chat's mode decides what needs approval.", f.Key)
	}
	return err
}

func (d *draft) readReadOnly(f document.Field) error {
	readOnly, err := f.Bool()
	if readOnly {
		d.denyChanges()
	}
	return err
}

// denyChanges also withholds what could make a change on the agent's behalf.
func (d *draft) denyChanges() {
	d.rights.denied = slices.Concat(d.rights.denied, changingTools, []string{taskTool, mcpconfig.Everything})
}
