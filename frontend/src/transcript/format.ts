import type { Runtime } from "@/api";

/** Counts in units of 1,024, as context windows are named: 16,384 is 16k. */
export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  const units = count / 1024;
  return `${units < 10 ? Number(units.toFixed(1)) : Math.round(units)}k`;
}

/** A running clock, such as 0:09. */
export function formatClock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** How long something took, such as 14 s or 2 min 5 s. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatRuntime({ host, model, remote }: Runtime): string {
  return joinFacts(host, model, remote && "remote");
}

export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
