import type { Span } from "@/api";
import { formatDuration } from "@/transcript/format";

/** Waits are drawn thin and work thick, so that the two differ by more than colour. */
export const kinds = {
  queued: { label: "Queued", style: "h-1.5 bg-muted/60" },
  loading: { label: "Loading", style: "h-3.5 bg-purple" },
  reading: { label: "Reading", style: "h-3.5 bg-blue" },
  writing: { label: "Writing", style: "h-3.5 bg-green" },
  tool: { label: "Tools", style: "h-3.5 bg-yellow" },
  needs_you: { label: "Waiting for you", style: "h-1.5 bg-accent" },
  delegating: { label: "Waiting for subagents", style: "h-0.5 bg-muted" },
} satisfies Record<Span["kind"], unknown>;

export function formatSeconds(seconds: number): string {
  if (seconds < 0.995) return `${Math.round(seconds * 100) / 100 || "<0.01"} s`;
  return seconds < 9.95 ? `${Number(seconds.toFixed(1))} s` : formatDuration(seconds * 1000);
}

/** The seconds that went to each kind that occurs, in the legend's order. */
export function totals(spans: Span[]): { kind: Span["kind"]; seconds: number }[] {
  return (Object.keys(kinds) as Span["kind"][])
    .map((kind) => ({ kind, seconds: spans.reduce((sum, s) => (s.kind === kind ? sum + s.to - s.from : sum), 0) }))
    .filter(({ seconds }) => seconds > 0);
}
