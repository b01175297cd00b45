package cli

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/memory"
)

func memoryCommand() *cobra.Command {
	command := listing("memory", "List, search, add to and delete a project's memory",
		withJSON(&cobra.Command{Use: "list", Short: "List the memories, newest first", Args: cobra.NoArgs, RunE: withClient(listMemories)}),
		withJSON(&cobra.Command{Use: "search WORDS...", Short: "List the memories that match best", Args: cobra.MinimumNArgs(1), RunE: withClient(listMemories)}),
		withJSON(&cobra.Command{Use: "show MEMORY", Short: "Print a memory", Args: cobra.ExactArgs(1), RunE: withClient(showMemory)}),
		&cobra.Command{Use: "add FACT...", Short: "Remember a fact", Args: cobra.MinimumNArgs(1), RunE: withClient(addMemory)},
		&cobra.Command{Use: "delete MEMORY...", Short: "Erase memories", Args: cobra.MinimumNArgs(1), RunE: withClient(deleteMemories)},
	)
	command.PersistentFlags().String("dir", ".", "the project's `folder`")
	return command
}

// memoriesAt is the address of the memories of the command's project, or of one of them.
func memoriesAt(cmd *cobra.Command, query string, id ...string) string {
	workspace, _ := filepath.Abs(cmd.Flag("dir").Value.String()) // the engine refuses an empty path
	path := []string{"/api/memories"}
	for _, part := range id {
		path = append(path, url.PathEscape(part))
	}
	return strings.Join(path, "/") + "?" + url.Values{"workspace": {workspace}, "query": {query}}.Encode()
}

func listMemories(cmd *cobra.Command, drover *client.Client, words []string) error {
	memories, err := client.Get[[]memory.Memory](cmd.Context(), drover, memoriesAt(cmd, strings.Join(words, " ")))
	if err != nil {
		return err
	}
	none := `This project has no memories. Add one with: drover memory add "A fact"`
	if len(words) > 0 {
		none = "No memory of this project matches."
	}
	return printListOr(cmd, none, memories, []string{"ID", "ADDED", "KIND", "MEMORY"}, func(m memory.Memory) []string {
		text := m.Title
		if m.Text != "" && m.Kind != "fact" {
			text += ": " + m.Text
		}
		return []string{m.ID, localTime(m.AddedAt), m.Kind, shorten(text, 120)}
	})
}

func showMemory(cmd *cobra.Command, drover *client.Client, args []string) error {
	found, err := client.Get[memory.Memory](cmd.Context(), drover, memoriesAt(cmd, "", args[0]))
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, found)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimRight(plain(found.Text), "\n"))
	return err
}

func addMemory(cmd *cobra.Command, drover *client.Client, words []string) error {
	if _, err := projectFolder(cmd); err != nil { // the others also serve a folder that is gone
		return err
	}
	if err := drover.Call(cmd.Context(), http.MethodPost, memoriesAt(cmd, ""), api.Fact{Text: strings.Join(words, " ")}, nil); err != nil {
		return asUsage(err)
	}
	cmd.PrintErrln("Remembered.")
	return nil
}

func deleteMemories(cmd *cobra.Command, drover *client.Client, ids []string) error {
	for _, id := range ids {
		if err := drover.Call(cmd.Context(), http.MethodDelete, memoriesAt(cmd, "", id), nil, nil); err != nil {
			return err
		}
		cmd.PrintErrln("Deleted memory", id)
	}
	return nil
}
