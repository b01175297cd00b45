import { ChevronDown, ChevronUp, CornerDownRight, ListChecks, Play, Square } from "lucide-react";
import { createContext, memo, use } from "react";
import { api, call, type RunState } from "@/api";
import { Fold } from "@/transcript/Fold";
import { FollowScroll } from "@/transcript/FollowScroll";
import { formatRuntime, formatTokens, joinFacts } from "@/transcript/format";
import { CommonItem, type ItemProps, Rows } from "@/transcript/Rows";
import { RunStatus } from "@/transcript/RunStatus";
import { AgentDot, IconButton, LineForm, Meter, useAction } from "@/ui";
import { detachRun, resumeRun, stopRun } from "../chat/actions";
import { paneId, setUnfolded } from "./panel";

/** Without `open`, it is always open and cannot be folded. */
type PaneProps = { chatId: string; run: RunState; open?: boolean; alone: boolean };

/** The finished report. Its card shows it, so the pane folds it and leaves the steps in view. */
const Report = createContext<string | undefined>(undefined);

/** One subagent at work: what it runs on, each step it takes, and ways to steer, stop or resume it. */
export const Pane = memo(function Pane({ chatId, run, open: unfolded, alone }: PaneProps) {
  const open = unfolded ?? true;
  const running = run.status === "running";
  const worksForLead = run.parent === chatId;
  const invitation = running ? `Tell ${run.agent} something` : `Follow up with ${run.agent}`;

  async function steer(text: string) {
    if (!text) return;
    const path = { chat: chatId, run: run.id };
    await call(api.POST("/api/chats/{chat}/runs/{run}/messages", { params: { path }, body: { text } }));
  }

  return (
    <article
      id={paneId(run.id)}
      aria-label={`${run.agent} pane`}
      tabIndex={-1}
      className="shrink-0 rounded-lg border bg-card"
    >
      <div className="py-1.5 pr-1.5 pl-3">
        <div className="flex items-center gap-2">
          <AgentDot color={run.color} />
          <h3 title={run.title} className="mr-auto min-w-16 truncate font-semibold">
            {run.agent}
          </h3>
          <RunStatus run={run} />
          <Controls
            chatId={chatId}
            id={run.id}
            agent={run.agent}
            running={running}
            awaited={run.awaited}
            resumable={run.resumable && worksForLead}
            open={unfolded}
          />
        </div>
        {open && !run.no_model && <RuntimeLine run={run} />}
      </div>
      {open && (
        <FollowScroll
          label={`Steps of ${run.agent}`}
          className={alone ? "max-h-[calc(100vh-240px)] border-t" : "max-h-[max(160px,50vh-150px)] border-t"}
        >
          <Report value={run.report}>
            <Rows
              chatId={chatId}
              run={run}
              itemView={PaneItem}
              className="pt-1.5 pb-2 pr-8 pl-3 [--row-gap:--spacing(1)]"
            />
          </Report>
        </FollowScroll>
      )}
      {open && !run.no_model && (running || worksForLead) && (
        <div className="px-3 pt-1 pb-3">
          <LineForm aria-label={invitation} placeholder={`${invitation}…`} maxLength={8000} onSubmit={steer} />
        </div>
      )}
    </article>
  );
});

type ControlsProps = Pick<RunState, "id" | "agent" | "awaited" | "resumable"> & {
  chatId: string;
  running: boolean;
  open: boolean | undefined;
};

/** Takes no run, so that it is not drawn again for every token. */
const Controls = memo(function Controls({ chatId, id, agent, running, awaited, resumable, open }: ControlsProps) {
  const [stop, stopping] = useAction(() => stopRun(chatId, id));
  const [resume, resuming] = useAction(() => resumeRun(chatId, id));
  const [detach, detaching] = useAction(() => detachRun(chatId, id));
  return (
    <>
      {awaited && (
        <IconButton
          icon={ListChecks}
          label={`Move ${agent} to the background`}
          disabled={detaching}
          onClick={detach}
          className="-ml-1"
        />
      )}
      {resumable && (
        <IconButton icon={Play} label={`Resume ${agent}`} disabled={resuming} onClick={resume} className="-ml-1" />
      )}
      {running && (
        <IconButton icon={Square} label={`Stop ${agent}`} disabled={stopping} onClick={stop} className="-ml-1" />
      )}
      {!running && open !== undefined && (
        <IconButton
          icon={open ? ChevronUp : ChevronDown}
          label={open ? "Fold" : "Unfold"}
          aria-expanded={open}
          onClick={() => setUnfolded(id, !open)}
          className="-ml-1"
        />
      )}
    </>
  );
});

function RuntimeLine({ run: { runtime, live, step, max_steps, context_used } }: { run: RunState }) {
  const generating = live && live.phase !== "tool" && live.phase !== "needs_you";
  const turn = Math.min(generating ? step + 1 : step, max_steps);
  const described = joinFacts(formatRuntime(runtime), runtime.guided && "guided");
  return (
    <div className="flex items-center gap-1 pr-1.5 pb-0.5 text-xs text-muted">
      <span title={described} className="truncate">
        {described}
      </span>
      <span className="mr-auto shrink-0">{max_steps > 0 && `· turn ${turn} of ${max_steps}`}</span>
      {runtime.window > 0 && (
        <span
          title={`Context: ${formatTokens(context_used)} of ${formatTokens(runtime.window)} tokens`}
          className="flex shrink-0 items-center gap-2 pl-2 tabular-nums"
        >
          <Meter label="Context used" value={context_used} max={runtime.window} className="w-12" />
          {Math.round((context_used / runtime.window) * 100)}%
        </span>
      )}
    </div>
  );
}

function PaneItem({ item, streaming }: ItemProps) {
  const { message, reply, end, index } = item;
  const report = use(Report);
  if (report && reply?.text === report) {
    return <Fold label="Report">{[reply.thinking, report].filter(Boolean).join("\n\n")}</Fold>;
  }
  if (message && index === 0)
    return (
      <Fold
        label={
          <>
            Task: <bdi>{message.text.slice(0, 200)}</bdi>
          </>
        }
      >
        {message.text}
      </Fold>
    );
  if (message) {
    return (
      <p dir="auto" className="flex gap-2 rounded-md bg-fill px-2 py-1 wrap-anywhere whitespace-pre-wrap">
        <CornerDownRight className="mt-0.75 text-muted" />
        {message.text}
      </p>
    );
  }
  if (end?.problem && end.status === "failed") return <p className="wrap-anywhere text-muted">{end.problem.message}</p>;
  return <CommonItem item={item} streaming={streaming} />;
}
