package cli

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/workflow"
)

func workflowsCommand() *cobra.Command {
	var flags runFlags
	var inputs []string
	withWorkflows := func(run func(*cobra.Command, *client.Client, workflow.Registry, []string) error) func(*cobra.Command, []string) error {
		return withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
			workspace, err := workspaceFolder(flags.dir)
			if err != nil {
				return err
			}
			registry, err := client.Get[workflow.Registry](cmd.Context(), drover, "/api/workflows?workspace="+url.QueryEscape(workspace))
			if err != nil {
				return err
			}
			return run(cmd, drover, registry, args)
		})
	}
	list := withJSON(&cobra.Command{Use: "list", Short: "List the workflows, and say what is wrong with any", Args: cobra.NoArgs, RunE: withWorkflows(listWorkflows)})
	list.Flags().StringVar(&flags.dir, "dir", "", "the project's `folder` (default: the current one)")
	run := withJSON(&cobra.Command{
		Use: "run WORKFLOW [WORDS]", Short: "Run a workflow and print its output", Args: cobra.MinimumNArgs(1),
		Long:    "Run a workflow. WORDS go to its first input. Output and exit status are as for drover run.",
		Example: "  drover workflows run deep-research \"Is SQLite enough for a shop?\" --input depth=standard",
		RunE: withWorkflows(func(cmd *cobra.Command, drover *client.Client, registry workflow.Registry, args []string) error {
			if err := flags.check(nil); err != nil {
				return err
			}
			message, err := workflowMessage(registry, args[0], strings.Join(args[1:], " "), inputs)
			if err != nil {
				return usageError{err}
			}
			return flags.send(cmd, drover, message)
		}),
	})
	flags.addCommon(run)
	run.Flags().StringArrayVar(&inputs, "input", nil, "set an input, as `name=value`; can be repeated")
	return listing("workflows", "List and run workflows", list, run)
}

func listWorkflows(cmd *cobra.Command, _ *client.Client, registry workflow.Registry, _ []string) error {
	for _, w := range registry {
		reportFlaws(cmd, "error", w.Flaws)
	}
	return printList(cmd, registry, []string{"NAME", "INPUTS", "STEPS", "SOURCE", "DESCRIPTION"}, func(w workflow.Workflow) []string {
		steps := fmt.Sprint(len(w.Steps))
		if len(w.Flaws) > 0 {
			steps = "broken"
		}
		return []string{w.Name, w.InputNames(), steps, string(w.Source), shorten(w.Description, 70)}
	})
}

// workflowMessage is the chat message that runs a workflow. The error says why it would not.
func workflowMessage(registry workflow.Registry, name, words string, pairs []string) (string, error) {
	named, err := registry.Find(name)
	if err != nil {
		return "", err
	}
	given, err := named.ReadInputs(words)
	if err != nil {
		return "", err
	}
	for _, pair := range pairs {
		input, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			return "", fmt.Errorf("--input %s gives no value. Write it as name=value. The inputs are: %s.", pair, named.InputNames())
		}
		if _, isGiven := given[input]; isGiven {
			return "", fmt.Errorf("The input %s is given twice. Words after the workflow's name count as its first input.", input)
		}
		given[input] = value
	}
	return named.Message(given)
}
