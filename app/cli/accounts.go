package cli

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/account"
)

func usageCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "usage [CHAT]", Short: "Sum up tokens, time and cost by agent and by model", Args: cobra.MaximumNArgs(1),
		RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
			statement, err := client.Get[account.Statement](cmd.Context(), drover, "/api/usage?"+url.Values{"chat": args}.Encode())
			if err != nil {
				return err
			}
			if wantsJSON(cmd) {
				return printJSON(cmd, statement)
			}
			statement.Total.Name = "all"
			rows := slices.Concat(statement.Agents, statement.Models, []account.Spending{statement.Total})
			return printList(cmd, rows, []string{"AGENT OR MODEL", "REQUESTS", "PROMPT", "OUTPUT", "SECONDS", "COST"}, func(s account.Spending) []string {
				cost := "-"
				if s.Cost > 0 {
					cost = fmt.Sprintf("%.4f", s.Cost)
				}
				return []string{s.Name, fmt.Sprint(s.Requests), fmt.Sprint(s.PromptTokens), fmt.Sprint(s.OutputTokens), fmt.Sprintf("%.1f", s.Seconds), cost}
			})
		}),
	})
}

func auditCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "audit CHAT", Short: "Print every tool call and decision under a chat", Args: cobra.ExactArgs(1),
		Long: "Print every tool call and decision under a chat, as one JSON object to a line, or with --json as an array.",
		RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
			entries, err := client.Get[[]json.RawMessage](cmd.Context(), drover, chatURL(args[0])+"/audit")
			if err != nil {
				return err
			}
			if wantsJSON(cmd) {
				return printJSON(cmd, entries)
			}
			for _, entry := range entries {
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n", entry); err != nil {
					return err
				}
			}
			return nil
		}),
	})
}
