// Package lsp holds the tool that asks a language server about the project's code.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"drover/backend/tool"
	"drover/backend/tool/files"
	"drover/backend/workspace"
)

// callTimeout leaves time for a server's first reading of a large project.
const callTimeout = 90 * time.Second

type arguments struct {
	Action string `json:"action" alias:"operation,command,method,type" jsonschema:"definition, references, symbols or diagnostics"`
	Symbol string `json:"symbol,omitempty" alias:"name,query,identifier"`
	Path   string `json:"path,omitempty" alias:"file,file_path"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty" alias:"character,col"`
}

// actions maps a word that an action's name holds, in any of the spellings that models know, to what it does.
var actions = map[string]func(*query, context.Context) (tool.Result, error){
	"definition": (*query).definition, "reference": (*query).references, "symbol": (*query).symbols, "diagnostic": (*query).diagnostics,
}

// Tool returns the tool. The home is Drover's, where the sandbox keeps the servers' caches.
func Tool(home string) tool.Tool {
	return conditional{tool.New(tool.Definition[arguments]{
		Name:        "lsp",
		Description: "Ask the language server about a symbol or file.",
		Example:     arguments{Action: "references", Symbol: "Cart.total"},
		Subject:     subject,
		Plan: func(ctx context.Context, env tool.Env, args arguments) (tool.Plan, error) {
			return (&query{home: home, env: env, args: args, lines: map[string][]string{}}).plan(ctx)
		},
	})}
}

func subject(args arguments) string {
	what := args.Symbol
	switch {
	case what == "" && args.Line > 0:
		what = fmt.Sprintf("%s:%d", args.Path, args.Line)
	case what == "":
		what = args.Path
	}
	return strings.TrimSuffix(args.Action+" of "+what, " of ")
}

type conditional struct{ tool.Tool }

// Usable holds where a server is installed for a language that the project uses.
func (conditional) Usable(env tool.Env) bool {
	q := query{env: env, servers: installedIn(env.Environ)}
	if len(q.servers) > 0 {
		q.files, _ = env.Workspace.Files(context.Background()) // nothing cancels it
	}
	return slices.ContainsFunc(q.files, q.isServed)
}

// query is one call.
type query struct {
	home    string
	env     tool.Env
	args    arguments
	servers []installed
	// within is the file or folder that the call names, and files all of the project's.
	within workspace.Path
	files  []string
	// session is the server that the call holds. It holds one at a time, so that two calls cannot wait for each other.
	session *session
	release func()
	lines   map[string][]string
}

func (q *query) plan(ctx context.Context) (plan tool.Plan, err error) {
	words := slices.Sorted(maps.Keys(actions))
	at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(q.args.Action), word) })
	if at < 0 {
		return plan, fmt.Errorf("There is no action %q. The actions are definition, references, symbols and diagnostics.", q.args.Action)
	}
	if q.within, err = files.Locate(ctx, q.env.Workspace, q.args.Path); err != nil {
		return plan, err
	}
	q.servers = installedIn(q.env.Environ)
	switch {
	case !q.within.Inside || q.within.Secret:
		return plan, fmt.Errorf("%s is a secret file or outside the workspace, so the language server cannot see it. Use read.", q.within.Name)
	case !q.within.IsFolder() && !q.isServed(q.within.Name):
		return plan, notServed(q.within.Name)
	}
	return files.Looking(q.within, func(ctx context.Context) (result tool.Result, err error) {
		ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errors.New("The language server is busy with other calls. Try again, or use grep."))
		defer cancel()
		defer q.letGo()
		if q.files, err = q.env.Workspace.Files(ctx); err != nil {
			return result, err
		}
		return actions[words[at]](q, ctx)
	}), nil
}

func notServed(file string) error {
	for _, l := range languages {
		if l.id(file) != "" {
			return fmt.Errorf("No language server for %s files is installed. Use grep, or have the user install %s.", path.Ext(file), programOf(l.commands[0]))
		}
	}
	return fmt.Errorf("Drover knows no language server for %s. Use grep or read.", file)
}

func (q *query) serverFor(file string) int {
	return slices.IndexFunc(q.servers, func(s installed) bool { return s.id(file) != "" })
}

func (q *query) isServed(file string) bool { return q.serverFor(file) >= 0 }

// scope lists the served files that the call's path covers.
func (q *query) scope() []string {
	if !q.within.IsFolder() {
		return []string{q.within.Name}
	}
	return slices.DeleteFunc(slices.Clone(q.files), func(file string) bool { return !q.isServed(file) || !q.covers(file) })
}

func (q *query) covers(file string) bool {
	return q.within.Name == "." || strings.HasPrefix(file+"/", q.within.Name+"/")
}

// sessionFor returns the server for a served file, up to date with the disk.
func (q *query) sessionFor(ctx context.Context, file string) (*session, error) {
	chosen := q.servers[q.serverFor(file)]
	if q.session != nil && q.session.command == chosen.command {
		return q.session, nil
	}
	q.letGo()
	running, release, err := acquire(ctx, q.home, q.env, chosen)
	if err != nil {
		return nil, err
	}
	q.session, q.release = &session{server: running, folder: q.env.Workspace}, release
	return q.session, q.session.catchUp(ctx, q.files)
}

func (q *query) letGo() {
	if q.session != nil {
		q.session.closeFiles()
		q.release()
		q.session = nil
	}
}

func (q *query) ask(ctx context.Context, method, file string, params object, result any) error {
	current, err := q.sessionFor(ctx, file)
	if err != nil {
		return err
	}
	return current.ask(ctx, method, file, params, result)
}
