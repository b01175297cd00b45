import clsx from "clsx";
import type { Call, JobResult, RunState } from "@/api";
import { CallRow } from "@/transcript/CallRow";
import { Flags } from "@/transcript/Flags";
import { formatRuntime, joinFacts } from "@/transcript/format";
import { Markdown } from "@/transcript/Markdown";
import { ReceiptLine } from "@/transcript/ReceiptLine";
import { durationOf, outcomes, RunStatus } from "@/transcript/RunStatus";
import { TypedText } from "@/transcript/TypedText";
import { AgentDot, Badge, CopyButton } from "@/ui";
import { showPane } from "../activity/panel";
import { ChangesLine } from "../changes/ChangesLine";
import { LiveGraph } from "../workflows/LiveGraph";
import { leadOf, useChat } from "./useChat";

/** A delegation in the chat: who does what, then the report as it is written, and its receipt. */
export function TaskCard({ call, runId, index }: { call: Call; runId: string; index: number }) {
  const run = useChat((chat) => chat.runs[runId]);
  const endRepeatsProblem = useChat((chat) => {
    const end = run?.problem && leadOf(chat)?.items.find((item) => item.index > index && item.end)?.end;
    return end?.problem?.message === run?.problem?.message;
  });
  // A job's report is shown once: here until a later turn carries it.
  const shownLater = useChat(
    (chat) =>
      run?.job &&
      run.ended_at &&
      leadOf(chat)?.items.some((item) =>
        item.message?.results?.some((result) => result.message === run.items.at(-1)?.end?.message),
      ),
  );
  if (!run) return <CallRow call={call} />;
  return <Card run={run} brief={Boolean(shownLater)} hideProblem={endRepeatsProblem} />;
}

/** A job's result, where the lead was told of it. */
export function ResultCard({ result }: { result: JobResult }) {
  const run = useChat((chat) => chat.runs[result.run]);
  const end = run?.items.find((item) => item.end?.message === result.message)?.end;
  if (!run || !end) return null;
  const { status, answer, problem, receipt } = end;
  return <Card run={{ ...run, status, report: answer, problem, receipt, live: undefined }} />;
}

function Card({ run, brief, hideProblem }: { run: RunState; brief?: boolean; hideProblem?: boolean }) {
  const running = run.status === "running";
  // The finished reply is an item for a moment before it is the report. Dropping it then would make the chat jump.
  const report = running ? run.live?.text || run.items.at(-1)?.reply?.text : run.report;
  return (
    <article aria-label={`${run.agent} task`} className="overflow-hidden rounded-lg border bg-card">
      <button
        type="button"
        title="Show its steps"
        onClick={() => showPane(run.id)}
        className="flex h-9.5 w-full items-center gap-2 rounded-t-lg px-3.5 text-left text-sm -outline-offset-2 hover:bg-fill/50"
      >
        <AgentDot color={run.color} />
        <span className="max-w-2/5 shrink-0 truncate font-semibold">{run.agent}</span>
        {run.job && <Badge>Job</Badge>}
        <span dir="auto" className="min-w-16 flex-1 truncate text-muted">
          {run.title}
        </span>
        <span className={clsx("flex min-w-0", running ? "max-w-1/2" : "max-w-2/5")}>
          {running && <RunStatus run={run} />}
          {!running && (brief ? <span className="text-xs text-muted">Result below</span> : <Outcome run={run} />)}
        </span>
      </button>
      {run.graph && !brief && run.status !== "completed" && (
        <div className="border-t">
          <LiveGraph run={run} onOpen={showPane} />
        </div>
      )}
      {running && !report && !run.graph && <LatestStep run={run} />}
      {!brief && (report || !running) && (
        <div className="flex flex-col gap-1.5 border-t px-3.5 pt-3 pb-2">
          {report && <Markdown text={report} streaming={running} />}
          {run.problem && !hideProblem && (
            <p className={clsx("text-sm wrap-anywhere", outcomes[run.status].style)}>
              <TypedText text={run.problem.message} />
            </p>
          )}
          {!running && <Flags receipt={run.receipt} />}
          {!running && <ChangesLine runId={run.id} />}
          {!running && (!run.no_model || run.graph) && (
            <div className="flex items-start justify-between gap-2">
              <ReceiptLine receipt={run.receipt} />
              {report && <CopyButton label="Copy the report" text={report} />}
            </div>
          )}
        </div>
      )}
    </article>
  );
}

function Outcome({ run }: { run: RunState }) {
  const { label, style } = outcomes[run.status];
  if (run.no_model) return <RunStatus run={run} />;
  return (
    <span className="flex min-w-0 gap-1 text-xs whitespace-nowrap text-muted">
      {run.status !== "completed" && <span className={style}>{label} ·</span>}
      <span title={formatRuntime(run.runtime)} className="truncate">
        {formatRuntime(run.runtime)}
      </span>
      <span>{run.ended_at && `· ${durationOf(run)}`}</span>
    </span>
  );
}

/** Keeps the work visible where the window is too narrow for the pane. */
function LatestStep({ run }: { run: RunState }) {
  const call = run.items.findLast((item) => item.call)?.call;
  const progress = call?.output?.trimEnd().split("\n").at(-1);
  const step = run.no_model
    ? progress
    : joinFacts(formatRuntime(run.runtime), call && `${call.verb} ${call.subject ?? ""}`);
  return (
    <p className="truncate px-3.5 pb-2.5 text-xs text-muted empty:hidden [[data-panel=beside]_&]:hidden">{step}</p>
  );
}
