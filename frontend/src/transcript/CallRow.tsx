import { Ban, Check, CircleDashed, CircleStop, Hand, X } from "lucide-react";
import { useState } from "react";
import type { Call } from "@/api";
import { Scrollable, Spinner } from "@/ui";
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
  return (
    <div className="text-sm">
      <button
        type="button"
        aria-expanded={open}
        data-fold={open ? "open" : "closed"}
        onClick={() => setOpen(!open)}
        className="-mx-1.5 flex h-6.5 w-[calc(100%+--spacing(3))] items-center gap-2 rounded-md px-1.5 text-left hover:bg-fill"
      >
        <span role="img" aria-label={call.status}>
          {marks[call.status]}
        </span>
        <span className="shrink-0">{call.verb}</span>
        <Subject call={call} />
        <span className="max-w-[40%] truncate text-xs text-muted">
          {call.summary || (call.status === "ok" ? "" : call.status)}
        </span>
      </button>
      {open ? <CallDetail call={call} /> : call.status === "running" && <OutputTail output={call.output} />}
    </div>
  );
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

function CallDetail({ call }: { call: Call }) {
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
      {call.output && call.status === "running" && (
        <FollowScroll label="Output so far" className="max-h-72">
          {output}
        </FollowScroll>
      )}
      {call.output && call.status !== "running" && <Scrollable className="max-h-72">{output}</Scrollable>}
    </div>
  );
}
