package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/tool"
	"drover/backend/view"
)

func chatsCommand() *cobra.Command {
	command := listing("chats", "List, search, show, undo, export and delete chats",
		withJSON(&cobra.Command{Use: "list", Short: "List chats, newest first", Args: cobra.NoArgs, RunE: withClient(listChats)}),
		withJSON(&cobra.Command{Use: "search WORDS...", Short: "Find the chats that hold all of the words", Args: cobra.MinimumNArgs(1), RunE: withClient(searchChats)}),
		withJSON(&cobra.Command{Use: "show CHAT", Short: "Print a chat with its subagents' work", Args: cobra.ExactArgs(1), RunE: withClient(showChat)}),
		&cobra.Command{Use: "export CHAT", Short: "Print a chat as Markdown", Args: cobra.ExactArgs(1), RunE: withClient(exportChat)},
		&cobra.Command{Use: "delete CHAT...", Short: "Stop chats and erase them", Args: cobra.MinimumNArgs(1), RunE: withClient(deleteChats)},
	)
	command.AddCommand(changeCommands()...)
	return command
}

func chatURL(chat string) string { return "/api/chats/" + url.PathEscape(chat) }

func listChats(cmd *cobra.Command, drover *client.Client, _ []string) error {
	chats, err := client.Get[[]view.Chat](cmd.Context(), drover, "/api/chats")
	if err != nil {
		return err
	}
	return printListOr(cmd, `There are no chats yet. Start one with: drover run "Your question"`, chats, []string{"ID", "UPDATED", "STATE", "TITLE", "WORKSPACE"}, func(chat view.Chat) []string {
		return []string{
			chat.ID, localTime(chat.UpdatedAt), inWords(chat.State),
			shorten(cmp.Or(chat.Title, "New chat"), 50), chat.Workspace,
		}
	})
}

func showChat(cmd *cobra.Command, drover *client.Client, args []string) error {
	chat, err := drover.Chat(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, chat)
	}
	runs := transcript{}
	runs.apply(chat)
	printRun(cmd.OutOrStdout(), runs, runs[chat.Chat.ID])
	return nil
}

// printRun prints a run, with each subagent's run where it was delegated.
func printRun(out io.Writer, runs transcript, run view.Run) {
	for _, item := range run.Items {
		switch {
		case item.Message != nil && run.Agent == leadAgent:
			if count := item.Message.Images; count > 0 {
				fmt.Fprintf(out, "> [%s]\n", tool.Count(count, "image", "images"))
			}
			fmt.Fprintf(out, "%s\n\n", quoted(item.Message.Text))
		case item.Reply != nil && item.Reply.Text != "":
			fmt.Fprintf(out, "%s\n\n", strings.TrimSpace(plain(item.Reply.Text)))
		case item.Call != nil:
			fmt.Fprintln(out, callLine(run.Agent, item.Call))
			printRun(out, runs, runs[item.Call.Run])
			if settled(item.Call) && !speaksForItself(runs, item.Call) {
				fmt.Fprintln(out, outcomeLine(run.Agent, item.Call))
			}
		case item.Notice != nil:
			fmt.Fprintln(out, noticeLine(run.Agent, item.Notice))
		case item.End != nil:
			fmt.Fprintln(out, receiptLines(run.Agent, item.End))
			if item.End.Problem != nil {
				fmt.Fprintln(out, plain(item.End.Problem.Message))
			}
			fmt.Fprintln(out)
		}
	}
}

func deleteChats(cmd *cobra.Command, drover *client.Client, ids []string) error {
	for _, id := range ids {
		if err := drover.DeleteChat(cmd.Context(), id); err != nil {
			return err
		}
		cmd.PrintErrln("Deleted chat", id)
	}
	return nil
}

func searchChats(cmd *cobra.Command, drover *client.Client, words []string) error {
	hits, err := client.Get[[]engine.ChatHit](cmd.Context(), drover, "/api/chats/search?"+url.Values{"query": {strings.Join(words, " ")}}.Encode())
	if err != nil {
		return err
	}
	if len(hits) == engine.MaxChatHits {
		defer cmd.PrintErrf("These are the newest %d. Add a word to find older chats.\n", len(hits))
	}
	return printListOr(cmd, "No chat holds all of those words.", hits, []string{"ID", "UPDATED", "TITLE", "MATCH"}, func(hit engine.ChatHit) []string {
		return []string{hit.Chat.ID, localTime(hit.Chat.UpdatedAt), shorten(cmp.Or(hit.Chat.Title, "New chat"), 36), shorten(hit.Excerpt, 80)}
	})
}

func exportChat(cmd *cobra.Command, drover *client.Client, args []string) error {
	export, err := client.Get[view.Export](cmd.Context(), drover, chatURL(args[0])+"/export")
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), plain(export.Markdown))
	return err
}
