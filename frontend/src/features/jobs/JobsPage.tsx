import { ListChecks } from "lucide-react";
import { useEffect } from "react";
import { api, call, type Job, useListing } from "@/api";
import { startChat } from "@/shell/navigation";
import { Button, EmptyState, ErrorState, LoadingState, Page } from "@/ui";
import { counted } from "@/ui/counted";
import { PagedRows, Section } from "@/ui/Section";
import { JobRow } from "./JobRow";

const progressMs = 1000;

const sections: { title: string; holds: (job: Job) => boolean }[] = [
  { title: "Needs you", holds: (job) => job.status === "needs_you" },
  { title: "Running", holds: (job) => job.status === "running" },
  { title: "Queued", holds: (job) => job.status === "queued" },
  { title: "Ended", holds: (job) => job.ended_at !== undefined },
];

export function JobsPage() {
  const {
    data: jobs,
    error,
    reload,
  } = useListing(() => call(api.GET("/api/background")), { topics: ["jobs", "chats"] });
  const anyRunning = jobs?.some((job) => job.status === "running");
  // What a job is doing changes too often for the feed to announce.
  useEffect(() => {
    const timer = anyRunning ? setInterval(reload, progressMs) : undefined;
    return () => clearInterval(timer);
  }, [anyRunning, reload]);

  return (
    <Page title="Jobs">
      {!jobs && !error && <LoadingState label="Finding the jobs…" />}
      {!jobs && error && <ErrorState title="The jobs did not load" message={error} onRetry={reload} />}
      {jobs?.length === 0 && (
        <EmptyState
          icon={ListChecks}
          title="No jobs yet"
          action={<Button onClick={() => startChat("In the background, ")}>Start one</Button>}
        >
          Begin a message with “In the background”, or move a working subagent there from its pane. Jobs go on when the
          window closes, and continue after a restart.
        </EmptyState>
      )}
      {sections.map(({ title, holds }) => {
        const held = jobs?.filter(holds) ?? [];
        return (
          held.length > 0 && (
            <Section key={title} title={title} aside={counted(held.length, "job")}>
              <PagedRows items={held}>{(job) => <JobRow key={job.id} job={job} />}</PagedRows>
            </Section>
          )
        );
      })}
    </Page>
  );
}
