import clsx from "clsx";
import { Hand } from "lucide-react";
import { useEffect, useState } from "react";
import type { Run } from "@/api";
import { formatClock, formatDuration, joinFacts } from "./format";

export const outcomes = {
  idle: { label: "Waiting", style: "text-muted" },
  running: { label: "Working", style: "text-muted" },
  completed: { label: "Done", style: "text-good" },
  partial: { label: "Partial", style: "text-accent" },
  denied: { label: "Denied", style: "text-accent" },
  failed: { label: "Failed", style: "text-bad" },
  stopped: { label: "Stopped", style: "text-muted" },
} satisfies Record<Run["status"], unknown>;

export function durationOf({ started_at, ended_at }: Run): string | undefined {
  return ended_at && formatDuration(Date.parse(ended_at) - Date.parse(started_at));
}

/** What a run is doing and for how long, or how it ended. */
export function RunStatus({ run }: { run: Run }) {
  const { live } = run;
  const { label, style } = outcomes[run.status];
  if (!live) return <span className={clsx("shrink-0 text-xs", style)}>{joinFacts(label, durationOf(run))}</span>;
  const needsYou = live.phase === "needs_you";
  const speed = live.tokens_per_second ? `${Math.round(live.tokens_per_second)} tok/s` : undefined;
  return (
    <span className={clsx("flex min-w-0 items-center gap-1 text-xs", needsYou ? "shrink-0 text-accent" : style)}>
      {needsYou && <Hand />}
      <span title={live.label} className={clsx("truncate", speed && "tabular-nums")}>
        {joinFacts(live.label, speed)}
      </span>
      <Clock since={run.started_at} />
    </span>
  );
}

function Clock({ since }: { since: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span className="shrink-0 tabular-nums">· {formatClock(now - Date.parse(since))}</span>;
}
