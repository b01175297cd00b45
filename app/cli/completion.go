package cli

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/agent"
	"drover/backend/memory"
	"drover/backend/view"
	"drover/backend/workflow"
)

const (
	// completionPatience is how long a Tab may wait for a host that is slow, or an engine that is stuck.
	completionPatience = 1500 * time.Millisecond
	maxCompletions     = 100
)

// shellWord is a name that no shell would split or expand. Names come from projects' files.
var shellWord = regexp.MustCompile(`^[\pL\pN][\pL\pN._:/@+-]*$`)

// lister calls offer with each name of some kind, in the order in which to show them.
type lister func(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error

// addCompletion completes arguments by the placeholder in each command's Use, and flags by their names.
func addCompletion(root *cobra.Command) {
	agents, models, chats := fromEngine(offerAgents), fromEngine(offerModels), fromEngine(offerChats)
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	placeholders := map[string]cobra.CompletionFunc{
		"AGENT": agents, "MODEL": models, "CHAT": chats, "JOB": fromEngine(offerJobs), "WORKFLOW": fromEngine(offerWorkflows),
		"PLUGIN": fromEngine(offerPlugins), "MEMORY": fromEngine(offerMemories), "PATH": files, "SOURCE": files,
	}
	flags := map[string]cobra.CompletionFunc{
		"agent": agents, "model": models, "chat": chats, "dir": folders, "image": files, "file": files,
		"mode": oneOf(modes...), "for": oneOf(approvalSpans...), "save": oneOf("project", "user"), "allow": fromEngine(offerTools),
	}
	for _, command := range below(root) {
		if words := operands(command); len(words) > 0 {
			if complete := placeholders[strings.Trim(words[0], "[].")]; complete != nil {
				command.ValidArgsFunction = forArguments(complete, strings.HasSuffix(words[0], "..."))
			}
		}
		for name, complete := range flags {
			_ = command.RegisterFlagCompletionFunc(name, complete) // fails where it has no such flag
		}
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.ValidArgsFunction = forArguments(func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if strings.ContainsAny(typed, `./\~`) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		return nil, cobra.ShellCompDirectiveDefault // the shell offers paths if no command matches
	}, false)
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder)
}

// forArguments completes the first argument, or with many each one that is not there yet.
func forArguments(complete cobra.CompletionFunc, many bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 && !many {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		offers, directive := complete(cmd, args, typed)
		return slices.DeleteFunc(offers, func(offer cobra.Completion) bool {
			name, _, _ := strings.Cut(offer, "\t")
			return slices.Contains(args, name)
		}), directive
	}
}

func fromEngine(list lister) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Root().Context(), completionPatience)
		defer cancel()
		cmd.SetContext(ctx)
		if home, err := home(); err == nil {
			_ = list(cmd, client.New(home), func(name, about string) { // a shell has nowhere to show an error
				if strings.HasPrefix(name, typed) && shellWord.MatchString(name) && len(offers) < maxCompletions {
					offers = append(offers, cobra.CompletionWithDesc(name, shorten(about, 60)))
				}
			})
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// getInProject fetches a listing for the folder that --dir names, else the current one.
func getInProject[T any](cmd *cobra.Command, engine *client.Client, path string) (T, error) {
	dir, _ := cmd.Flags().GetString("dir") // empty for a command without the flag
	workspace, _ := workspaceFolder(dir)   // without one, nothing of a project's is listed
	return client.Get[T](cmd.Context(), engine, path+"?workspace="+url.QueryEscape(workspace))
}

func offerAgents(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	listing, err := getInProject[api.Agents](cmd, engine, "/api/agents")
	for _, listed := range listing.Agents {
		if listed.Enabled != (cmd.Name() == "enable") || cmd.Name() == "show" || cmd.Name() == "export" {
			offer(listed.Name, listed.Description)
		}
	}
	return err
}

func offerTools(_ *cobra.Command, _ *client.Client, offer func(name, about string)) error {
	for _, listed := range agent.Catalogue {
		offer(listed.Name, listed.Description)
	}
	return nil
}

func offerPlugins(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	listing, err := getInProject[api.Plugins](cmd, engine, "/api/plugins")
	for _, plugin := range listing.Plugins {
		offer(plugin.ID, "")
	}
	return err
}

func offerWorkflows(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	registry, err := getInProject[workflow.Registry](cmd, engine, "/api/workflows")
	for _, listed := range registry {
		offer(listed.Name, listed.Description)
	}
	return err
}

func offerMemories(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	memories, err := getInProject[[]memory.Memory](cmd, engine, "/api/memories")
	for _, listed := range memories {
		offer(listed.ID, listed.Title)
	}
	return err
}

func offerModels(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	overview, err := modelOverview(cmd.Context(), engine)
	for _, model := range overview.Models {
		if model.Chat || cmd.Parent().Name() == "models" {
			offer(model.Name, "")
		}
	}
	return err
}

func offerChats(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	chats, err := client.Get[[]view.Chat](cmd.Context(), engine, "/api/chats")
	for _, chat := range chats {
		offer(chat.ID, chat.Title)
	}
	return err
}

func offerJobs(cmd *cobra.Command, engine *client.Client, offer func(name, about string)) error {
	jobs, err := engine.Jobs(cmd.Context())
	for _, job := range jobs {
		offer(job.ID, job.Status+": "+job.Title)
	}
	return err
}

// forShell reports whether a command's output is read by a shell or by Drover, and not by a user.
func forShell(cmd *cobra.Command) bool {
	return cmd.Hidden || cmd.HasParent() && cmd.Parent().Name() == "completion"
}
