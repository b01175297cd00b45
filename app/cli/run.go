package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
)

var modes = []string{"read-only", "ask", "auto"}

type runFlags struct {
	agent, model, mode, dir, chat string
	allow, images                 []string
	retry, leadModel, background  bool
}

func runCommand() *cobra.Command {
	var flags runFlags
	command := withJSON(&cobra.Command{
		Use:   "run [flags] PROMPT",
		Short: "Send one message and print the answer",
		Long: "Send one message. Piped input is attached to it. The answer goes to stdout, and activity to stderr.\n" +
			"Exit status: 0 completed, 1 failed, 2 bad usage, 3 partial or denied.",
		Example: "  drover run \"Where are tokens checked?\"\n" +
			"  git diff | drover run --agent code-reviewer \"Review this change\"\n" +
			"  drover run --allow edit \"Fix the typo in README.md\"",
		Args: func(_ *cobra.Command, args []string) error { return flags.check(args) },
		RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
			return flags.send(cmd, drover, strings.Join(args, " "))
		}),
	})
	flags.addCommon(command)
	set := command.Flags()
	set.StringVar(&flags.agent, "agent", "", "hand the message straight to this `subagent`")
	set.StringArrayVar(&flags.images, "image", nil, "attach this PNG, JPEG or WebP `file`; can be repeated")
	set.BoolVar(&flags.retry, "retry", false, "send the chat's last message again, in place of a prompt")
	return command
}

// addRights adds the flags that say where work is done, on which model, and what it may do.
func (f *runFlags) addRights(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.model, "model", "", "the chat's `model` (default: the one in the settings)")
	set.StringVar(&f.mode, "mode", "", "the chat's `mode`: read-only, ask or auto (default: the one in the settings)")
	set.StringSliceVar(&f.allow, "allow", nil, "approve this `tool`'s calls in advance; can be repeated")
	set.StringVar(&f.dir, "dir", "", "the `folder` to work in (default: the current one)")
}

// addCommon adds the flags of every command that sends a message.
func (f *runFlags) addCommon(command *cobra.Command) {
	f.addRights(command)
	set := command.Flags()
	set.StringVar(&f.chat, "chat", "", "continue the chat with this `id`")
	set.BoolVar(&f.background, "background", false, "start a job and print its id")
	set.BoolVar(&f.leadModel, "lead-model", false, "let a subagent whose model is missing use the lead's")
}

func (f runFlags) send(cmd *cobra.Command, drover *client.Client, prompt string) error {
	r := &runner{cmd: cmd, drover: drover, flags: f, keyboard: openKeyboard()}
	if f.background {
		return r.startJob(prompt)
	}
	return r.conclude(r.run(prompt))
}

func (f runFlags) check(args []string) error {
	switch {
	case f.mode != "" && !slices.Contains(modes, f.mode):
		return usagef("There is no mode %q. Use read-only, ask or auto.", f.mode)
	case f.retry && f.background:
		return usagef("A job is resumed, not retried. Use: drover jobs resume JOB")
	case f.retry && f.chat == "":
		return usagef("Name the chat to retry with --chat CHAT.")
	case f.retry && len(args) > 0:
		return usagef("With --retry the last message is sent again, so leave out the prompt.")
	default:
		return nil
	}
}
