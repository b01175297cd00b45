import { Ban, Check, CircleDashed, CircleStop, Hand, X } from "lucide-react";
import { useState } from "react";
import { type Call, type Command, useFeed } from "@/api";
import { Scrollable, Spinner } from "@/ui";
import { CommandActions, CommandOutput, RunningDot } from "./commands";
import { Diff } from "./Diff";
import { LinkedText } from "./FileLink";
import { FollowScroll } from "./FollowScroll";

const marks = {
  pending: <CircleDashed className="text-muted" />,
  waiting: <Hand className="text-accent" />,
  running: <Spinner />,
  ok: <Check className="text-good" />,
  failed: <X className="text-bad" />,
  denied: <Ban className="text-muted" />,
  interrupted: <CircleStop className="text-muted" />,
} satisfies Record<Call["status"], unknown>;

/** A tool call as one line of verb, object and outcome, which opens to its arguments and result. */
export function CallRow({ call }: { call: Call }) {
  const [open, setOpen] = useState(false);
  const command = useFeed(({ chat }) => chat?.commands?.find((other) => other.call === call.id));
  const left = command?.state === "offered" ? undefined : command;
  const lasts = left?.state === "running";
  const outcome = left ? left.outcome : call.summary || (call.status === "ok" ? "" : call.status);
  return (
    <div className="text-sm">
      <div className="-ml-1.5 flex items-center gap-1">
        <button
          type="button"
          aria-expanded={open}
          data-fold={open ? "open" : "closed"}
          onClick={() => setOpen(!open)}
          className="flex h-6.5 min-w-0 flex-1 items-center gap-2 rounded-md px-1.5 text-left last:-mr-1.5 hover:bg-fill"
        >
          <span role="img" aria-label={lasts ? "left running" : call.status}>
            {lasts ? <RunningDot /> : marks[left && hasFailed(left) ? "failed" : call.status]}
          </span>
          <span className="shrink-0">{call.verb}</span>
          <Subject call={call} />
          {(!command || command.state === "ended") && (
            <span className="max-w-[40%] truncate text-xs text-muted">{outcome}</span>
          )}
        </button>
        {command && <CommandActions command={{ ...command, address: undefined }} />}
      </div>
      {open && <CallDetail call={call} left={left} />}
      {!open && (lasts || call.status === "running") && <OutputTail output={lasts ? left.tail : call.output} />}
    </div>
  );
}

function hasFailed({ outcome }: Command): boolean {
  return outcome !== "stopped" && outcome !== "exit 0";
}

const fileTools = ["read", "edit", "write"];

/** A path that does not fit loses its folders before its file name. */
function Subject({ call: { tool, subject = "" } }: { call: Call }) {
  return (
    <span
      title={subject}
      dir={fileTools.includes(tool) ? "rtl" : "ltr"}
      className="min-w-0 flex-1 truncate text-left font-mono text-xs text-muted"
    >
      <bdi dir="ltr">{subject}</bdi>
    </span>
  );
}

function OutputTail({ output }: { output?: string }) {
  if (!output) return null;
  const lastLines = output.trimEnd().split("\n").slice(-3).join("\n");
  return <pre className="overflow-hidden pb-1 pl-5.5 text-xs text-ellipsis text-muted">{lastLines}</pre>;
}

function CallDetail({ call, left }: { call: Call; left?: Command }) {
  const output = (
    <pre className="px-3 py-2 text-xs wrap-anywhere whitespace-pre-wrap [tab-size:4]">
      <LinkedText text={call.output ?? ""} />
    </pre>
  );
  return (
    <div className="mt-0.5 mb-1.5 divide-y overflow-hidden rounded-lg border bg-sidebar">
      <Scrollable className="max-h-40 px-3 py-2 text-xs">
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3">
          {[{ name: "tool", value: call.tool }, ...(call.arguments ?? [])].map(({ name, value }) => (
            <div key={`${name}=${value}`} className="contents">
              <dt className="max-w-32 truncate text-muted">{name}</dt>
              <dd className="font-mono wrap-anywhere whitespace-pre-wrap">{value}</dd>
            </div>
          ))}
        </dl>
        {call.automatic && <p className="mt-1 text-muted">Drover made this call without asking the model.</p>}
      </Scrollable>
      {call.diff && (
        <Scrollable className="max-h-72">
          <Diff diff={call.diff} />
        </Scrollable>
      )}
      {left && <CommandOutput command={left} className="max-h-72" />}
      {!left && call.output && call.status === "running" && (
        <FollowScroll label="Output so far" className="max-h-72">
          {output}
        </FollowScroll>
      )}
      {!left && call.output && call.status !== "running" && <Scrollable className="max-h-72">{output}</Scrollable>}
    </div>
  );
}
