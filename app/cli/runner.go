package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
)

// runner carries out one "drover run".
type runner struct {
	cmd      *cobra.Command
	drover   *client.Client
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
	id, err := r.drover.Send(steady, r.chat, message)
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
		if id, err = r.drover.Send(steady, r.chat, message); err != nil {
			return result, err
		}
	}
}

// dropNewChat deletes a chat that was made for a message which was then refused.
func (r *runner) dropNewChat(ctx context.Context) {
	if r.flags.chat == "" && r.drover.DeleteChat(ctx, r.chat) == nil {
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
	chat, err := r.drover.Chat(ctx, r.flags.chat)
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
	chat, err := r.drover.CreateChat(ctx, engine.NewChat{Workspace: workspace, Model: r.flags.model, Mode: r.flags.mode})
	r.chat = chat.ID
	return err
}

func (r *runner) continueChat(ctx context.Context) error {
	existing, err := r.drover.Chat(ctx, r.flags.chat)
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
	return r.drover.ChangeChat(ctx, r.chat, engine.ChatChange{Model: r.flags.model, Mode: r.flags.mode})
}

// startJob carries out "drover run --background".
func (r *runner) startJob(prompt string) error {
	ctx := r.cmd.Context()
	message, err := r.compose(ctx, prompt)
	if err != nil {
		return err
	}
	if err := r.openChat(ctx); err != nil {
		return asUsage(err)
	}
	job, err := r.drover.StartJob(ctx, r.chat, message)
	if err != nil {
		r.dropNewChat(context.WithoutCancel(ctx))
		return asUsage(err)
	}
	r.cmd.PrintErrln("chat:", r.chat)
	if wantsJSON(r.cmd) {
		return printJSON(r.cmd, job)
	}
	_, err = fmt.Fprintln(r.cmd.OutOrStdout(), job.ID)
	return err
}
