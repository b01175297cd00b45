package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

func searchChats(cmd *cobra.Command, core *client.Client, words []string) error {
	hits, err := client.Get[[]engine.ChatHit](cmd.Context(), core, "/api/chats/search?"+url.Values{"query": {strings.Join(words, " ")}}.Encode())
	if err != nil {
		return err
	}
	if len(hits) == engine.MaxChatHits {
		defer cmd.PrintErrf("These are the newest %d. Add a word to find older chats.\n", len(hits))
	}
	return printList(cmd, hits, []string{"ID", "UPDATED", "TITLE", "MATCH"}, func(hit engine.ChatHit) []string {
		return []string{hit.Chat.ID, hit.Chat.UpdatedAt.Local().Format("2006-01-02 15:04"), shorten(cmp.Or(hit.Chat.Title, "New chat"), 36), shorten(hit.Excerpt, 80)}
	})
}

func exportChat(cmd *cobra.Command, core *client.Client, args []string) error {
	export, err := client.Get[view.Export](cmd.Context(), core, "/api/chats/"+url.PathEscape(args[0])+"/export")
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), plain(export.Markdown))
	return err
}
