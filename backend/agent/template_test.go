package agent

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

var probeScope = variables(
	Definition{Name: "probe", Description: "tester", Tools: []string{"read", "ls"}, MCP: mcpconfig.Access{Own: []mcpconfig.Server{{Name: "git"}, {Name: "db"}}}},
	config.Model{Name: "qwen3:8b", EffortWord: "max", ContextWindow: 16384},
)

var templates = map[string]string{
	"You are {{ subagent.name }}, a {{ subagent.description | upper }}.":                                 "You are probe, a TESTER.",
	"A\n  {% if model_settings.reasoning_effort in ['high', 'max'] %}\nB\n{% else %}\nC\n{% endif %}\nD": "A\nB\nD",
	"{{ subagent.model or model_settings.name }} {{ model_settings.context_window // 1024 }}k":           "qwen3:8b 16k",
	"{% if model_settings.temperature is none %}unset{% endif %}":                                        "unset",
	"{% set big = model_settings.context_window > 8192 %}{{ 'big' if big else 'small' }}":                "big",
	"{% for s in subagent.mcp_servers %}{{ loop.index }}={{ s.name }} {% endfor %}":                      "1=git 2=db ",
	"{{ subagent.mcp_servers | map(attribute='name') | join(', ') }}":                                    "git, db",
	"{% if model_settings.name.startswith('qwen') %}yes{% endif %}{# hidden #}":                          "yes",
	"{% raw %}${{ github.sha }}{% endraw %}":                                                             "${{ github.sha }}",
}

func TestTemplatesRenderAsJinjaDoes(t *testing.T) {
	for source, want := range templates {
		text, err := render(source, probeScope)
		if assert.NoError(t, err, source) {
			assert.Equal(t, want, text)
		}
	}
}

func TestTemplatesOutsideTheSubsetAreRefused(t *testing.T) {
	for _, source := range []string{
		"{% include 'notes.txt' %}",
		"{% macro m() %}{{ m() }}{% endmacro %}",
		"{{ 'x' * 9000000000 }}",
		"{{ 'x' | center(9000000000) }}",
		"{{ 'x'.center(9000000000) }}",
		"{% set f = 'x'['center'] %}{{ f(9000000000) }}",
		"{{ 'x'['center'](9000000000) }}",
		"{{ subagent.description | join(subagent.description) }}",
		"{% for i in range(9000000000) %}{% endfor %}",
		"{% for a in [1] %}{% for b in [1] %}{% endfor %}{% endfor %}",
		"{% set a = 'x' %}{% set a = [a, a] %}",
		"{% if false %}{{ subagent.nmae }}{% endif %}",
		"{% if modelsettings.name in ['a'] %}{% endif %}",
		"{% raw %}{% endraw %}",
		"{% if true %}",
		"{{ subagent.name",
		"{{ 'open }}",
		"{{ " + strings.Repeat("(", 100_000) + " }}",
	} {
		_, err := render("One.\n"+source, probeScope)
		assert.ErrorAs(t, err, new(document.Flaw), source[:min(len(source), 80)])
	}
}

func FuzzEveryTemplateRendersOrIsRefused(f *testing.F) {
	for source := range templates {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := render(source, probeScope); err != nil {
			assert.ErrorAs(t, err, new(document.Flaw))
		}
	})
}
