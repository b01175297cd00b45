package cli

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
)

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
	r := &runner{cmd: cmd, engine: drover, flags: f, keyboard: openKeyboard()}
	if f.background {
		return r.startJob(prompt)
	}
	return r.conclude(r.run(prompt))
}

func (f runFlags) check(args []string) error {
	switch {
	case !slices.Contains([]string{"", "read-only", "ask", "auto"}, f.mode):
		return usagef("There is no mode %q. Use read-only, ask or auto.", f.mode)
	case f.retry && f.background:
		return usagef("A job is resumed, not retried. Use: drover jobs resume ID")
	case f.retry && f.chat == "":
		return usagef("Name the chat to retry with --chat ID.")
	case f.retry && len(args) > 0:
		return usagef("With --retry the last message is sent again, so leave out the prompt.")
	default:
		return nil
	}
}

// runner carries out one "drover run".
type runner struct {
	cmd      *cobra.Command
	engine   *client.Client
	flags    runFlags
	keyboard *keyboard // nil when nobody can be asked
	chat     string
}

func (r *runner) run(prompt string) (runResult, error) {
	ctx := r.cmd.Context()
	message, err := r.compose(ctx, prompt)
	if err != nil {
		return runResult{}, err
	}
	if err := r.openChat(ctx); err != nil {
		return runResult{}, asUsage(err)
	}
	// From here on Ctrl-C must stop the run, and not just the request that starts it.
	steady := context.WithoutCancel(ctx)
	id, err := r.engine.Send(steady, r.chat, message)
	if err != nil {
		r.dropNewChat(steady)
		return runResult{}, asUsage(err)
	}
	r.cmd.PrintErrln("chat:", r.chat)
	for {
		result, err := r.follow(ctx, id)
		if err != nil {
			return result, err
		}
		if mended, err := r.offerModel(ctx, result.Problem, &message); err != nil || !mended {
			return result, err
		}
		message.Replaces = id
		if id, err = r.engine.Send(steady, r.chat, message); err != nil {
			return result, err
		}
	}
}

// dropNewChat deletes a chat that was made for a message which was then refused.
func (r *runner) dropNewChat(ctx context.Context) {
	if r.flags.chat == "" && r.engine.DeleteChat(ctx, r.chat) == nil {
		r.chat = ""
	}
}

func (r *runner) compose(ctx context.Context, prompt string) (engine.UserMessage, error) {
	message := engine.UserMessage{
		Text: prompt, Agent: r.flags.agent, Allow: r.flags.allow, LeadModel: r.flags.leadModel, Unattended: r.keyboard == nil,
	}
	var err error
	if message.Images, err = readImages(r.flags.images); err != nil {
		return message, err
	}
	if r.flags.retry {
		return r.lastMessage(ctx, message)
	}
	piped, err := pipedInput(ctx)
	switch {
	case err != nil:
		return message, err
	case strings.TrimSpace(prompt) != "":
		message.Attachment = piped
	case strings.TrimSpace(piped) != "":
		message.Text = piped
	default:
		return message, usagef("There is no prompt. Give one, as in: drover run \"Where are tokens checked?\"")
	}
	return message, nil
}

func (r *runner) lastMessage(ctx context.Context, message engine.UserMessage) (engine.UserMessage, error) {
	chat, err := r.engine.Chat(ctx, r.flags.chat)
	if err != nil {
		return message, asUsage(err)
	}
	runs := transcript{}
	runs.apply(chat)
	for _, item := range slices.Backward(runs[chat.Chat.ID].Items) {
		if last := item.Message; last != nil && last.ID != "" {
			message.Text, message.Attachment, message.Replaces = last.Text, last.Attachment, last.ID
			return message, nil
		}
	}
	return message, usagef("Chat %s has no message to send again.", r.flags.chat)
}

var errNoWorkspace = usagef("Drover does not work in your home folder or the root by default. Change to a project, or name a folder with --dir.")

func (r *runner) openChat(ctx context.Context) error {
	if r.flags.chat != "" {
		return r.continueChat(ctx)
	}
	workspace, err := workspaceFolder(r.flags.dir)
	if err != nil {
		return err
	}
	if workspace == "" {
		return errNoWorkspace
	}
	chat, err := r.engine.CreateChat(ctx, engine.NewChat{Workspace: workspace, Model: r.flags.model, Mode: r.flags.mode})
	r.chat = chat.ID
	return err
}

func (r *runner) continueChat(ctx context.Context) error {
	existing, err := r.engine.Chat(ctx, r.flags.chat)
	if err != nil {
		return err
	}
	r.chat = existing.Chat.ID
	if workspace := existing.Chat.Workspace; r.flags.dir != "" && !sameFolder(r.flags.dir, workspace) {
		return usagef("Chat %s works in %s. Leave out --dir, or leave out --chat to start a new one.", r.chat, workspace)
	}
	if r.flags.model == "" && r.flags.mode == "" {
		return nil
	}
	return r.engine.ChangeChat(ctx, r.chat, engine.ChatChange{Model: r.flags.model, Mode: r.flags.mode})
}

// asUsage counts the engine's refusal of what the user named, such as a chat or a folder, as bad usage.
func asUsage(err error) error {
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status < http.StatusInternalServerError {
		return usageError{err}
	}
	return err
}
