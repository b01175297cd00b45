package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

func jobsCommand() *cobra.Command {
	one := func(use, short string, run func(*cobra.Command, *client.Client, view.Job) error) *cobra.Command {
		return &cobra.Command{Use: use + " ID", Short: short, Args: cobra.ExactArgs(1),
			RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
				job, err := drover.Job(cmd.Context(), args[0], "", 0)
				if err != nil {
					return asUsage(err)
				}
				return run(cmd, drover, job)
			})}
	}
	answer := engine.Answer{}
	var approval string
	decide := func(cmd *cobra.Command, drover *client.Client, job view.Job) error {
		if cmd.Name() == "deny" {
			answer.Decision = "deny"
		}
		return decideForJob(cmd, drover, job, approval, answer)
	}
	approve, deny := one("approve", "Allow the call that a job waits on", decide), one("deny", "Deny the call that a job waits on", decide)
	approve.Flags().StringVar(&answer.Decision, "for", "once", "how long it holds: once, chat or project")
	deny.Flags().StringVar(&answer.Reason, "reason", "", "why, or what to do instead")
	for _, command := range []*cobra.Command{approve, deny} {
		command.Flags().StringVar(&approval, "request", "", "answer only if the job still waits on the request with this `id`")
	}
	return group("jobs", "Watch and control background jobs",
		withJSON(&cobra.Command{Use: "list", Short: "List the jobs that have not ended, and the latest that have", Args: cobra.NoArgs, RunE: withClient(listJobs)}),
		withJSON(one("show", "Print a job, with what it waits on or its report", showJob)),
		withJSON(one("wait", "Wait for a job to end, and print its report", waitForJob)),
		one("cancel", "Stop a job", postToJob("cancel", "Cancelled")),
		one("resume", "Have a job that was stopped, or that failed, go on", postToJob("resume", "Resumed")),
		approve, deny,
	)
}

func inWords(status string) string { return strings.ReplaceAll(status, "_", " ") }

func listJobs(cmd *cobra.Command, drover *client.Client, _ []string) error {
	jobs, err := drover.Jobs(cmd.Context())
	if err != nil {
		return err
	}
	return printList(cmd, jobs, []string{"ID", "STARTED", "STATUS", "AGENT", "TASK"}, func(job view.Job) []string {
		return []string{job.ID, job.StartedAt.Local().Format("2006-01-02 15:04"), inWords(job.Status), job.Agent, shorten(job.Title, 60)}
	})
}

func showJob(cmd *cobra.Command, _ *client.Client, job view.Job) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, job)
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s  %s  %s\n> %s\n\n", job.ID, oneLine(job.Agent), inWords(job.Status), strings.ReplaceAll(plain(job.Task), "\n", "\n> "))
	for _, text := range []string{job.Report, stateOf(job)} {
		if text != "" {
			fmt.Fprintln(out, plain(text))
		}
	}
	return nil
}

// stateOf says what a job waits on or is doing, or how it ended.
func stateOf(job view.Job) string {
	switch {
	case len(job.Approvals) > 0:
		request := job.Approvals[0]
		return fmt.Sprintf("%s\nTo answer: drover jobs approve|deny %s --request %s", describeApproval(request), job.ID, request.ID)
	case job.EndedAt == nil:
		return activityLine("…", job.Agent, job.Label)
	}
	lines := []string{receiptLines(job.Agent, &view.End{Status: job.Status, Receipt: *cmp.Or(job.Receipt, &view.Receipt{})})}
	if job.Problem != nil {
		lines = append(lines, plain(job.Problem.Message))
	}
	if job.Resumable {
		lines = append(lines, "To go on: drover jobs resume "+job.ID)
	}
	return strings.Join(lines, "\n")
}

func waitForJob(cmd *cobra.Command, drover *client.Client, job view.Job) (err error) {
	for told := ""; job.EndedAt == nil; {
		if state := stateOf(job); job.Status != "running" && state != told {
			cmd.PrintErrln(state)
			told = state
		}
		if job, err = drover.Job(cmd.Context(), job.ID, job.Status, 20); err != nil {
			return err
		}
	}
	if wantsJSON(cmd) {
		err = printJSON(cmd, job)
	} else if job.Report != "" {
		fmt.Fprintln(cmd.OutOrStdout(), plain(job.Report))
	}
	cmd.PrintErrln(stateOf(job))
	return cmp.Or(err, exitFor(job.Status))
}

func postToJob(verb, done string) func(*cobra.Command, *client.Client, view.Job) error {
	return func(cmd *cobra.Command, drover *client.Client, job view.Job) error {
		if verb == "cancel" && job.EndedAt != nil {
			cmd.PrintErrf("Job %s has ended already.\n", job.ID)
			return nil
		}
		if err := drover.ControlJob(cmd.Context(), job.ID, verb); err != nil {
			return asUsage(err)
		}
		cmd.PrintErrln(done, job.ID)
		return nil
	}
}

func decideForJob(cmd *cobra.Command, drover *client.Client, job view.Job, id string, answer engine.Answer) error {
	at := slices.IndexFunc(job.Approvals, func(a view.Approval) bool { return id == "" || a.ID == id })
	switch {
	case !slices.Contains([]string{"once", "chat", "project", "deny"}, answer.Decision):
		return usagef("An approval holds once, for the chat or for the project. Use --for once, chat or project.")
	case at < 0:
		return usagef("Job %s is not waiting on such a request. See: drover jobs show %[1]s", job.ID)
	}
	cmd.PrintErrln(describeApproval(job.Approvals[at]))
	if err := drover.Decide(cmd.Context(), job.Chat, job.Approvals[at].ID, answer); err != nil {
		return asUsage(err)
	}
	cmd.PrintErrln(map[bool]string{true: "Denied.", false: "Allowed."}[answer.Decision == "deny"])
	return nil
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
	job, err := r.engine.StartJob(ctx, r.chat, message)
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
