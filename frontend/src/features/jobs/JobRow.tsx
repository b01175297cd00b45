import clsx from "clsx";
import { ChevronRight, MessageSquare } from "lucide-react";
import { useState } from "react";
import { api, call, type Job, useListing } from "@/api";
import { Flags } from "@/transcript/Flags";
import { formatDuration, joinFacts } from "@/transcript/format";
import { Markdown } from "@/transcript/Markdown";
import { outcomes } from "@/transcript/RunStatus";
import { AgentDot, Button, CopyButton, IconButton, Spinner, useAction } from "@/ui";
import { resumeRun, stopRun } from "../chat/actions";
import { openChatOf } from "./openJobs";

export function JobRow({ job }: { job: Job }) {
  const [open, setOpen] = useState(false);
  const [cancel, cancelling] = useAction(() => stopRun(job.chat, job.run));
  const [resume, resuming] = useAction(() => resumeRun(job.chat, job.run));
  const project = job.workspace?.split(/[\\/]/).at(-1);
  return (
    <li aria-label={job.title}>
      <div className="flex items-center gap-2 pr-2.5">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 flex-1 flex-col gap-0.5 px-3.5 py-2 text-left -outline-offset-2"
        >
          <span className="flex w-full items-center gap-2">
            <ChevronRight className={clsx("text-muted", open && "rotate-90")} />
            <AgentDot color={job.color} />
            <span className="max-w-2/5 shrink-0 truncate font-semibold">{job.agent}</span>
            <span dir="auto" className="truncate">
              {job.title}
            </span>
          </span>
          <span className="flex w-full items-center gap-1 pl-5.5 text-xs text-muted">
            {job.status === "running" && <Spinner />}
            <Status job={job} />
            {project && (
              <span className="truncate">
                · <bdi>{project}</bdi>
              </span>
            )}
          </span>
        </button>
        {job.approvals && (
          <Button size="sm" variant="primary" onClick={() => openChatOf(job)}>
            Review
          </Button>
        )}
        {job.resumable && (
          <Button size="sm" busy={resuming} onClick={resume}>
            Resume
          </Button>
        )}
        {!job.ended_at && (
          <Button size="sm" busy={cancelling} onClick={cancel}>
            Cancel
          </Button>
        )}
        {job.chat_title && <IconButton icon={MessageSquare} label="Open its chat" onClick={() => openChatOf(job)} />}
      </div>
      {open && <Details id={job.id} status={job.status} />}
    </li>
  );
}

function Status({ job: { status, label, approvals, started_at, ended_at } }: { job: Job }) {
  const [request] = approvals ?? [];
  if (!ended_at || status === "queued" || status === "needs_you") {
    return (
      <span className={clsx("truncate", status === "needs_you" && "text-accent")}>
        {request ? `Wants to ${request.verb} ${request.subject}` : label}
      </span>
    );
  }
  const when = new Date(ended_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <span className="shrink-0">
      <span className={outcomes[status].style}>{outcomes[status].label}</span> ·{" "}
      {joinFacts(formatDuration(Date.parse(ended_at) - Date.parse(started_at)), when)}
    </span>
  );
}

function Details({ id, status }: Pick<Job, "id" | "status">) {
  const { data: job, error } = useListing(() => call(api.GET("/api/background/{id}", { params: { path: { id } } })), {
    query: status,
  });
  if (!job)
    return (
      error && (
        <p role="alert" className="border-t px-3.5 py-2 text-bad">
          {error}
        </p>
      )
    );
  return (
    <div className="flex flex-col gap-2 border-t px-3.5 pt-2.5 pb-2">
      {job.task !== job.title && (
        <p dir="auto" className="line-clamp-6 wrap-anywhere whitespace-pre-wrap text-muted">
          {job.task}
        </p>
      )}
      {job.report && <Markdown text={job.report} />}
      {job.problem && <p className="wrap-anywhere text-bad">{job.problem.message}</p>}
      {job.receipt && <Flags receipt={job.receipt} />}
      <div className="flex items-center gap-1 text-xs text-muted">
        <span className="mr-auto min-w-0 truncate">{job.receipt?.summary}</span>
        <code className="ml-3 shrink-0 font-mono">{id}</code>
        <CopyButton label={job.report ? "Copy the report" : "Copy the id"} text={job.report ?? id} />
      </div>
    </div>
  );
}
