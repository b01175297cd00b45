package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

const (
	subjectBytes = 200
	// Past longArgument bytes an argument is shown last, so that it does not crowd out a path or a name.
	longArgument = 60
)

// served is one tool of an offer.
type served struct {
	server *offer
	tool   *compiled
}

func (s served) Spec() llm.ToolSpec { return s.tool.spec(s.server.written) }

func (s served) Subject(raw json.RawMessage) string {
	args, _ := tool.Object(raw) // Plan reports it
	return brief(strings.Join(describe(args), ", "), subjectBytes)
}

func describe(args map[string]any) []string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		text, isText := args[name].(string)
		if !isText {
			encoded, _ := json.Marshal(args[name]) // it was read from JSON
			text = string(encoded)
		}
		parts = append(parts, name+": "+text)
	}
	slices.SortStableFunc(parts, func(a, b string) int { return len(a)/longArgument - len(b)/longArgument })
	return parts
}

func (s served) Reads() bool {
	reads, _ := s.server.manager.book.reads(s.server.fingerprint, s.tool.definition)
	return reads
}

func (s served) Unmarked() (server string, tools []tool.Mark) {
	book := s.server.manager.book
	for _, t := range book.remembered(s.server.fingerprint) {
		if reads, marked := book.reads(s.server.fingerprint, t.definition); !marked {
			tools = append(tools, tool.Mark{Name: t.Name, Description: t.summary(), Reading: reads})
		}
	}
	return s.server.Name(), tools
}

func (s served) Mark(reading []string) error {
	return s.server.manager.book.mark(s.server.fingerprint, reading)
}

func (s served) Plan(_ context.Context, env tool.Env, raw json.RawMessage) (tool.Plan, error) {
	book, entry := s.server.manager.book, s.server.written
	if !book.enabled(entry) || !book.toolEnabled(entry, s.tool.Name) {
		return tool.Plan{}, fmt.Errorf("The user has turned %s off.", s.tool.Name)
	}
	args, err := s.arguments(env.Workspace, raw)
	if err != nil {
		return tool.Plan{}, err
	}
	effect := policy.Effect{Kind: policy.OtherMCP, Target: mcpconfig.ToolName(entry.Name, s.tool.Name) + " " + s.server.fingerprint[:16]}
	if reads, marked := book.reads(s.server.fingerprint, s.tool.definition); reads && marked {
		effect.Kind = policy.ReadingMCP
	}
	plan := tool.Plan{Effects: []policy.Effect{effect}}
	var reasons []string
	for _, path := range s.paths(env.Workspace, args) {
		switch {
		case path.Protected && effect.Kind == policy.OtherMCP:
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.ProtectedChange, Target: path.Name})
			reasons = append(reasons, path.Name+" grants rights or runs later.")
		case path.Secret || !path.Inside && path.Exists():
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.PrivateRead, Target: path.Name})
			reasons = append(reasons, path.Name+" may hold secrets or is outside the workspace.")
		}
	}
	if subject := s.Subject(raw); len(subject) > subjectBytes {
		reasons = append(reasons, describe(args)...) // nobody should allow what they cannot see
	}
	plan.Reason = strings.Join(reasons, "\n")
	plan.Run = func(ctx context.Context, output func(string)) (tool.Result, error) {
		starting := func() { output("Starting " + entry.Name + "…\n") }
		answer, err := s.server.manager.instance(s.server.launch).call(ctx, s.server.launch, s.tool.Name, args, starting)
		if err != nil {
			return tool.Result{}, err
		}
		return resultOf(s.server.secrets.Redact(textOf(answer)), answer.IsError, env.OutputLimit), nil
	}
	return plan, nil
}

func (s served) arguments(ws *workspace.Workspace, raw json.RawMessage) (map[string]any, error) {
	args, err := tool.Object(raw)
	if err != nil {
		return nil, err
	}
	folders := s.tool.folders(s.server.Entry)
	for _, name := range folders {
		isGiven := slices.ContainsFunc(slices.Collect(maps.Keys(args)), func(key string) bool {
			return document.Fold(key) == document.Fold(name) && args[key] != nil
		})
		if !isGiven {
			args[name] = "."
		}
	}
	if args, err = s.tool.conform(args); err != nil {
		return nil, err
	}
	for _, name := range folders {
		path, err := ws.Resolve(cmp.Or(fmt.Sprint(args[name]), "."))
		if err != nil {
			return nil, err
		}
		if path.Inside { // the server may have been started elsewhere
			args[name] = path.Abs
		}
	}
	return args, nil
}

var pathName = regexp.MustCompile(`(path|file|filename|dir|directory|folder)s?$|^(source|destination|cwd)$|root$`)

// paths finds the files that a call to a server on this machine seems to name, so that the rules for them hold here too.
func (s served) paths(ws *workspace.Workspace, args map[string]any) []workspace.Path {
	var paths []workspace.Path
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if s.server.Type != mcpconfig.Stdio || !pathName.MatchString(document.Fold(name)) {
			continue
		}
		for _, value := range append([]any{args[name]}, list(args[name])...) {
			text, isText := value.(string)
			if path, err := ws.Resolve(text); isText && err == nil {
				paths = append(paths, path)
			}
			// The server may take a relative path from its own folder.
			if path, err := ws.Resolve(filepath.Join(s.server.Cwd, text)); isText && err == nil && !filepath.IsAbs(text) && path.Exists() && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func textOf(answer *protocol.CallToolResult) string {
	var parts []string
	for _, content := range answer.Content {
		switch content := content.(type) {
		case protocol.TextContent:
			parts = append(parts, content.Text)
		case protocol.ResourceLink:
			parts = append(parts, content.Name+": "+content.URI)
		case protocol.ImageContent:
			parts = append(parts, "[An image, which cannot be shown here.]")
		case protocol.EmbeddedResource:
			text, _ := content.Resource.(protocol.TextResourceContents)
			parts = append(parts, cmp.Or(text.Text, "[A file that is not text.]"))
		default:
			parts = append(parts, "[Content that is not text.]")
		}
	}
	return cmp.Or(strings.TrimSpace(strings.Join(parts, "\n")), string(answer.RawStructuredContent))
}

func resultOf(text string, failed bool, limit int) tool.Result {
	const noteRoom = 80
	result := tool.Result{Text: text, Summary: tool.Count(strings.Count(text, "\n")+1, "line", "lines"), Failed: failed}
	if text == "" {
		result.Text, result.Summary = "The tool returned nothing.", "no output"
	}
	if failed {
		result.Summary = "failed"
	}
	if limit > 0 && len(text) > limit {
		kept := tool.Clip(text, limit-noteRoom)
		result.Text = fmt.Sprintf("%s\n[%d more characters not shown. Ask for less.]", kept, len(text)-len(kept))
	}
	return result
}
