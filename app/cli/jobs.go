package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/backend/engine"
	"drover/backend/view"
)

var approvalSpans = []string{"once", "chat", "project"}

func jobsCommand() *cobra.Command {
	one := func(use, short string, run func(*cobra.Command, *client.Client, view.Job) error) *cobra.Command {
		return &cobra.Command{Use: use + " JOB", Short: short, Args: cobra.ExactArgs(1),
			RunE: withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
				job, err := drover.Job(cmd.Context(), args[0], "", 0)
				if err != nil {
					return err
				}
				return run(cmd, drover, job)
			})}
	}
	var request, span, reason string
	approve := one("approve", "Allow the call that a job waits on", func(cmd *cobra.Command, drover *client.Client, job view.Job) error {
		if !slices.Contains(approvalSpans, span) {
			return usagef("An approval holds once, for the chat or for the project. Use --for once, chat or project.")
		}
		return decideForJob(cmd, drover, job, request, engine.Answer{Decision: span}, "Allowed.")
	})
	deny := one("deny", "Deny the call that a job waits on", func(cmd *cobra.Command, drover *client.Client, job view.Job) error {
		return decideForJob(cmd, drover, job, request, engine.Answer{Decision: "deny", Reason: reason}, "Denied.")
	})
	approve.Flags().StringVar(&span, "for", "once", "the `span` that it holds for: once, chat or project")
	deny.Flags().StringVar(&reason, "reason", "", "a `text` for the model: why, or what to do instead")
	for _, command := range []*cobra.Command{approve, deny} {
		command.Flags().StringVar(&request, "request", "", "answer only if the job still waits on the request with this `id`")
	}
	return listing("jobs", "Watch and control background jobs",
		withJSON(&cobra.Command{Use: "list", Short: "List the jobs that have not ended, and the latest that have", Args: cobra.NoArgs, RunE: withClient(listJobs)}),
		withJSON(one("show", "Print a job, with what it waits on or its report", showJob)),
		withJSON(one("wait", "Wait for a job to end, and print its report", waitForJob)),
		one("cancel", "Stop a job", postToJob("cancel", "Cancelled")),
		one("resume", "Have a job that was stopped, or that failed, go on", postToJob("resume", "Resumed")),
		approve, deny,
	)
}

func listJobs(cmd *cobra.Command, drover *client.Client, _ []string) error {
	jobs, err := drover.Jobs(cmd.Context())
	if err != nil {
		return err
	}
	return printListOr(cmd, `There are no jobs. Start one with: drover run --background "Your task"`, jobs, []string{"ID", "STARTED", "STATUS", "AGENT", "TASK"}, func(job view.Job) []string {
		return []string{job.ID, localTime(job.StartedAt), inWords(job.Status), job.Agent, shorten(job.Title, 60)}
	})
}

func showJob(cmd *cobra.Command, _ *client.Client, job view.Job) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, job)
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s  %s  %s\n%s\n\n", job.ID, oneLine(job.Agent), inWords(job.Status), quoted(job.Task))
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

func decideForJob(cmd *cobra.Command, drover *client.Client, job view.Job, id string, answer engine.Answer, done string) error {
	at := slices.IndexFunc(job.Approvals, func(a view.Approval) bool { return id == "" || a.ID == id })
	if at < 0 {
		return usagef("Job %s is not waiting on such a request. See: drover jobs show %[1]s", job.ID)
	}
	cmd.PrintErrln(describeApproval(job.Approvals[at]))
	if err := drover.Decide(cmd.Context(), job.Chat, job.Approvals[at].ID, answer); err != nil {
		return asUsage(err)
	}
	cmd.PrintErrln(done)
	return nil
}
