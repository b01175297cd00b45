import { memo } from "react";
import { useShallow } from "zustand/shallow";
import type { AgentDraft, Message, RunState } from "@/api";
import { FileViewer } from "@/transcript/FileViewer";
import { Flags } from "@/transcript/Flags";
import { FollowScroll } from "@/transcript/FollowScroll";
import { formatRuntime, joinFacts } from "@/transcript/format";
import { ReceiptLine } from "@/transcript/ReceiptLine";
import { CommonItem, Rows } from "@/transcript/Rows";
import { RunStatus } from "@/transcript/RunStatus";
import { Button, Callout, LineForm, Spinner, useAction } from "@/ui";
import { Pane } from "../activity/Pane";
import { ApprovalDock } from "../approvals/ApprovalDock";
import { stopRun } from "../chat/actions";
import { Remedies } from "../chat/Remedies";
import { leadOf, OwnFeed, useChat } from "../chat/useChat";
import { LeadChoice } from "./LeadChoice";
import { useTrials } from "./trial";

type TryItProps = {
  draft: AgentDraft;
  /** Requests that the lead should give to this agent. */
  samples: string[];
  onSamples: (samples: string[]) => void;
  /** When this changes, the lead's choices are out of date. It is the draft's text by default. */
  basis?: string;
};

/** Runs a draft as it stands, saved or not. Each task starts afresh, and leaving stops it. */
export function TryIt({ draft, samples, onSamples, basis = draft.text }: TryItProps) {
  const { feed, start } = useTrials();
  return (
    <OwnFeed value={feed}>
      <div className="flex min-h-0 flex-1 flex-col">
        <Trial workspace={draft.workspace} />
        <div className="flex min-h-0 flex-col gap-2.5 px-3.5 pb-3.5">
          <Approvals />
          <LeadChoice draft={draft} samples={samples} onSamples={onSamples} basis={basis} />
          <div className="flex shrink-0">
            <LineForm
              data-task
              aria-label="Give it a task"
              placeholder={draft.workspace ? "Give it a task…" : "Open a folder to try it"}
              disabled={!draft.workspace}
              onSubmit={async (text) => text && start(draft, text)}
            />
          </div>
        </div>
      </div>
    </OwnFeed>
  );
}

function Approvals() {
  const chatId = useChat(({ chat }) => chat.id);
  return chatId && <ApprovalDock chatId={chatId} />;
}

/** Draws each stretch of tool calls as one card. */
const callCards = [
  "*:data-call:border-x *:data-call:bg-card *:data-call:pr-7 *:data-call:pl-3",
  "[&>[data-call]:not([data-call]+*)]:rounded-t-lg [&>[data-call]:not([data-call]+*)]:border-t [&>[data-call]:not([data-call]+*)]:pt-1",
  "[&>[data-call]:not(:has(+[data-call]))]:rounded-b-lg [&>[data-call]:not(:has(+[data-call]))]:border-b [&>[data-call]:not(:has(+[data-call]))]:pb-1",
].join(" ");

/** There is no margin for the button of a step's request, so it lies over the row. */
const buttonsInside = "[&>*>button]:top-px [&>*>button]:right-0.5 [&>*>button]:left-auto [&>*>button]:bg-card";

const Trial = memo(function Trial({ workspace }: { workspace: string }) {
  const lead = useChat(leadOf);
  const [run, ...nested] =
    useChat(useShallow((chat) => chat.run_ids.slice(1).flatMap((id) => chat.runs[id] ?? []))) ?? [];
  const message = lead?.items.findLast((item) => item.message)?.message;
  if (!lead || !message) {
    return (
      <p className="m-auto min-h-0 overflow-hidden px-8 py-3 text-center text-muted">
        Give it a task to see it work. It works on your real files, and asks before it changes one.
      </p>
    );
  }
  return (
    <FollowScroll label="Trial" resetKey={lead.id} className="min-h-16 flex-1">
      <div className="flex flex-col gap-2.5 p-3.5">
        <p dir="auto" className="max-w-[88%] self-end rounded-xl bg-fill px-3 py-1.5 wrap-anywhere whitespace-pre-wrap">
          {message.text.replace(/^@\S+ /, "")}
        </p>
        {run && (
          <Rows
            key={run.id}
            chatId={lead.id}
            run={run}
            itemView={CommonItem}
            className={`[--row-gap:--spacing(2.5)] ${callCards} ${buttonsInside}`}
          />
        )}
        {nested.map((other) => (
          <Pane key={other.id} chatId={lead.id} run={other} alone={false} />
        ))}
        <Outcome lead={lead} run={run} message={message} />
      </div>
      <FileViewer workspace={workspace} />
    </FollowScroll>
  );
});

function Outcome({ lead, run, message }: { lead: RunState; run?: RunState; message: Message }) {
  const [stop, stopping] = useAction(() => stopRun(lead.id, lead.id));
  const shown = run ?? lead;
  if (lead.status === "running") {
    return (
      <div className="flex items-center gap-2 text-muted">
        {shown.live?.phase !== "needs_you" && <Spinner />}
        <RunStatus run={shown} />
        <Button size="sm" className="ml-auto text-ink" busy={stopping} onClick={stop}>
          Stop
        </Button>
      </div>
    );
  }
  const problem = lead.problem ?? run?.problem;
  return (
    <>
      {problem && (
        <Callout actions={<Remedies chatId={lead.id} message={message} problem={problem} />}>{problem.message}</Callout>
      )}
      {run && (
        <div>
          <Flags receipt={run.receipt} className="mb-2" />
          <ReceiptLine receipt={run.receipt} />
          <div className="flex gap-1 text-xs text-muted">
            <RunStatus run={run} />
            <span className="truncate">· {joinFacts(formatRuntime(run.runtime), run.runtime.guided && "guided")}</span>
          </div>
        </div>
      )}
    </>
  );
}
