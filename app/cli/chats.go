package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/tool"
	"drover/backend/view"
)

func chatsCommand() *cobra.Command {
	return group("chats", "List, search, show, export and delete chats", append(changeCommands(),
		withJSON(&cobra.Command{Use: "search WORDS...", Short: "Find the chats that hold all of the words", Args: cobra.MinimumNArgs(1), RunE: withClient(searchChats)}),
		&cobra.Command{Use: "export ID", Short: "Print a chat as Markdown", Args: cobra.ExactArgs(1), RunE: withClient(exportChat)},
		withJSON(&cobra.Command{Use: "list", Short: "List chats, newest first", Args: cobra.NoArgs, RunE: withClient(listChats)}),
		withJSON(&cobra.Command{Use: "show ID", Short: "Print a chat with its subagents' work", Args: cobra.ExactArgs(1), RunE: withClient(showChat)}),
		&cobra.Command{Use: "delete ID...", Short: "Stop chats and erase them", Args: cobra.MinimumNArgs(1), RunE: withClient(deleteChats)},
	)...)
}

func listChats(cmd *cobra.Command, engine *client.Client, _ []string) error {
	chats, err := client.Get[[]view.Chat](cmd.Context(), engine, "/api/chats")
	if err != nil {
		return err
	}
	return printList(cmd, chats, []string{"ID", "UPDATED", "STATE", "TITLE", "WORKSPACE"}, func(chat view.Chat) []string {
		return []string{
			chat.ID, chat.UpdatedAt.Local().Format("2006-01-02 15:04"), strings.ReplaceAll(chat.State, "_", " "),
			shorten(cmp.Or(chat.Title, "New chat"), 50), chat.Workspace,
		}
	})
}

func showChat(cmd *cobra.Command, engine *client.Client, args []string) error {
	chat, err := engine.Chat(cmd.Context(), args[0])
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
			fmt.Fprintf(out, "> %s\n\n", strings.ReplaceAll(plain(item.Message.Text), "\n", "\n> "))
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

func deleteChats(cmd *cobra.Command, engine *client.Client, ids []string) error {
	for _, id := range ids {
		if err := engine.DeleteChat(cmd.Context(), id); err != nil {
			return err
		}
		cmd.PrintErrln("Deleted chat", id)
	}
	return nil
}
