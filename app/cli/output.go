package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
)

// withJSON gives a command the --json flag, which wantsJSON reads.
func withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("json", false, "print JSON")
	return command
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json") // false for a command without the flag
	return wanted
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printList prints items as a table with one row each, or with --json as an array.
func printList[T any](cmd *cobra.Command, items []T, header []string, row func(T) []string) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, append([]T{}, items...))
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(header, "\t"))
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = oneLine(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// printListOr is printList that says so on stderr when there is nothing to list.
func printListOr[T any](cmd *cobra.Command, none string, items []T, header []string, row func(T) []string) error {
	if len(items) == 0 && !wantsJSON(cmd) {
		cmd.PrintErrln(none)
		return nil
	}
	return printList(cmd, items, header, row)
}

func localTime(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }

// inWords spells a status such as needs_you.
func inWords(status string) string { return strings.ReplaceAll(status, "_", " ") }

// quoted sets what the user wrote off from what answers it.
func quoted(text string) string { return "> " + strings.ReplaceAll(plain(text), "\n", "\n> ") }

// plain removes what a terminal would obey instead of show. It goes by line, so that a sequence which never ends
// cannot swallow the rest.
func plain(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.FieldsFunc(ansi.Strip(line), isControl), "")
	}
	return strings.Join(lines, "\n")
}

// spelledOut shows control characters by name, for text that the user must see whole before approving it.
func spelledOut(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if isControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

func oneLine(text string) string { return strings.Join(strings.Fields(plain(text)), " ") }

// shorten fits text on one line of at most width columns.
func shorten(text string, width int) string { return ansi.Truncate(oneLine(text), width, "…") }
