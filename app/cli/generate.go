package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/agent"
	"drover/backend/agentfile"
	"drover/backend/generate"
)

func generateCommand() *cobra.Command {
	command := withJSON(agentsVerb("generate DESCRIPTION", "Have the model draft a subagent from a description", cobra.MinimumNArgs(1), agentsCall.generate))
	command.Long = "Draft a subagent with the fewest tools that do the job. Its file goes to stdout, and the reason\n" +
		"for each tool to stderr. --save also saves it, and never replaces a file."
	command.Example = `  drover agents generate --save project "Review SQL migrations for locks. Never edit."`
	flags := command.Flags()
	flags.String("save", "", "save it in this `place`: project, or user for all your projects")
	flags.String("name", "", "the agent's `name`, instead of the model's choice")
	flags.String("model", "", "the `model` that writes it")
	return command
}

// generatedAgent is what "drover agents generate --json" prints.
type generatedAgent struct {
	generate.Draft
	Markdown string `json:"markdown"`
	Path     string `json:"path,omitempty"`
}

func (a agentsCall) generate(args []string) error {
	cmd, drover := a.cmd, a.drover
	flag := func(name string) string { return cmd.Flag(name).Value.String() }
	place, known := map[string]agent.Source{"": "", "project": agent.FromProject, "user": agent.FromHome}[flag("save")]
	if !known {
		return usagef("There is no place called %q. Give --save either project or user.", flag("save"))
	}
	if cmd.Flag("name").Changed && agent.Slug(flag("name")) == "" {
		return usagef("A name needs a letter or a digit. Give --name one such as api-reviewer.")
	}
	brief := generate.Brief{Words: strings.Join(args, " "), Model: flag("model"), Environ: os.Environ()}
	if err := brief.Check(); err != nil {
		return usageError{err}
	}
	draft, err := awaitDraft(cmd, drover, brief)
	if err != nil {
		return err
	}
	draft.Name = cmp.Or(agent.Slug(flag("name")), draft.Name)

	// The draft is printed even if it cannot be saved.
	var file agentfile.File
	if place != "" {
		err = drover.Call(cmd.Context(), http.MethodPost, "/api/editor/files", api.AgentDraft{Workspace: a.workspace, Place: place, Text: draft.Markdown()}, &file)
	}
	if err != nil {
		err = fmt.Errorf("The draft was not saved. %w", err)
	}
	return errors.Join(err, printGenerated(cmd, generatedAgent{draft, draft.Markdown(), file.Path}))
}

// awaitDraft shows a generation's progress on stderr until it ends. Ctrl-C cancels it.
func awaitDraft(cmd *cobra.Command, drover *client.Client, brief generate.Brief) (generate.Draft, error) {
	ctx, progress := cmd.Context(), newProgressLine(cmd)
	var latest generate.Generation
	if err := drover.Call(ctx, http.MethodPost, "/api/generations", brief, &latest); err != nil {
		return latest.Draft, err
	}
	cmd.PrintErrln("Drafting with", oneLine(latest.Model))
	err := watchList(ctx, drover, "/api/generations", func(all []generate.Generation) (ended bool) {
		at := slices.IndexFunc(all, func(one generate.Generation) bool { return one.ID == latest.ID })
		if at < 0 {
			latest.Failure = "The draft was stopped from elsewhere. Run the command again."
			return true
		}
		if latest = all[at]; !latest.Ended() {
			progress.show(shorten(latest.Step, descriptionWidth), latest.Step)
		}
		return latest.Ended()
	})
	progress.clear()
	if latest.Failure != "" {
		err = errors.New(latest.Failure)
	}
	_ = dismiss(ctx, drover, "/api/generations/"+latest.ID) // one that is left ends, and is forgotten, by itself
	return latest.Draft, err
}

func printGenerated(cmd *cobra.Command, generated generatedAgent) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, generated)
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), plain(generated.Markdown)); err != nil {
		return err
	}
	cmd.PrintErrln()
	if len(generated.Tools) == 0 {
		cmd.PrintErrln("It gets no tools, so it can only reply.")
	}
	for _, granted := range generated.Tools {
		cmd.PrintErrf("+ %-13s %s\n", granted.Tool, oneLine(granted.Reason))
	}
	for _, withheld := range generated.Withheld {
		cmd.PrintErrf("- %-13s %s\n", withheld.Tool, oneLine(withheld.Reason))
	}
	if generated.Path != "" {
		cmd.PrintErrln("Saved as", oneLine(generated.Path))
	} else if !cmd.Flag("save").Changed {
		cmd.PrintErrln("Nothing is saved. Add --save project or --save user to keep a draft.")
	}
	return nil
}
