package cli

import (
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/config"
)

func home() (string, error) {
	home, err := config.Home()
	if err != nil {
		return "", err
	}
	return filepath.Abs(home)
}

// withClient makes a command's RunE from a function that calls the engine. To name something that the engine does not
// have is bad usage, whatever the command.
func withClient(run func(cmd *cobra.Command, drover *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, err := home()
		if err != nil {
			return err
		}
		err = run(cmd, client.New(home), args)
		if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status == http.StatusNotFound {
			return usageError{err}
		}
		return err
	}
}

// projectFolder is the folder that a command's --dir names, which must exist.
func projectFolder(cmd *cobra.Command) (string, error) {
	dir := cmd.Flag("dir").Value.String()
	if !config.IsFolder(dir) {
		return "", usagef("There is no folder at %s. Give --dir the folder of a project.", dir)
	}
	return filepath.Abs(dir)
}

// listing is a command that holds others, and by itself does what the first of them does.
func listing(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: commands[0].RunE}
	command.Flags().AddFlagSet(commands[0].Flags())
	command.AddCommand(commands...)
	return command
}

// below lists every command under one.
func below(parent *cobra.Command) (commands []*cobra.Command) {
	for _, command := range parent.Commands() {
		commands = append(append(commands, command), below(command)...)
	}
	return commands
}

// operands is the words of a command's usage line that stand for arguments, such as CHAT or [RUN].
func operands(cmd *cobra.Command) []string {
	return slices.DeleteFunc(strings.Fields(cmd.Use)[1:], func(word string) bool { return word == "[flags]" })
}

// explainMistakes has every command say which argument is missing, empty or too many, where cobra would only count them.
func explainMistakes(root *cobra.Command) {
	for _, command := range below(root) {
		check := command.Args
		if check == nil {
			continue
		}
		command.SuggestionsMinimumDistance = root.SuggestionsMinimumDistance
		command.Args = func(cmd *cobra.Command, args []string) error {
			err := check(cmd, args)
			switch _, isWorded := errors.AsType[usageError](err); {
			case isWorded:
				return err
			case err != nil:
				return misuse(cmd, args)
			default:
				return refuseEmpty(cmd, args)
			}
		}
	}
}

// refuseEmpty keeps a script's unset variable from standing for the default, or for everything. A prompt may be empty,
// since the input can be piped.
func refuseEmpty(cmd *cobra.Command, args []string) error {
	at, wanted := slices.Index(args, ""), operands(cmd)
	if at < 0 || len(wanted) == 0 || wanted[0] == "PROMPT" {
		return nil
	}
	return usagef("%s is empty. Use: %s", strings.Trim(wanted[min(at, len(wanted)-1)], "[]."), usageOf(cmd))
}

func usageOf(cmd *cobra.Command) string {
	return strings.Join(append([]string{cmd.CommandPath()}, operands(cmd)...), " ")
}

func misuse(cmd *cobra.Command, args []string) error {
	path, wanted := cmd.CommandPath(), operands(cmd)
	switch {
	case len(args) < len(wanted):
		return usagef("%s is missing. Use: %s", strings.TrimSuffix(wanted[len(args)], "..."), usageOf(cmd))
	case !cmd.HasSubCommands():
		return usagef("%q is one argument too many. Use: %s", args[len(wanted)], usageOf(cmd))
	}
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return usagef("%s has no command %q. Did you mean: %[1]s %[3]s", path, args[0], similar[0])
	}
	var names []string
	for _, command := range cmd.Commands() {
		names = append(names, command.Name())
	}
	return usagef("%s has no command %q. Its commands are %s.", path, args[0], strings.Join(names, ", "))
}
