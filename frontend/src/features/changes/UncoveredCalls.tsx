import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { Uncovered } from "@/api";

/** The calls whose changes undo may miss, with each reason said once. */
export function UncoveredCalls({ calls = [], className }: { calls?: Uncovered[]; className?: string }) {
  if (calls.length === 0) return null;
  return (
    <ul aria-label="Not covered by undo" className={clsx("flex flex-col gap-2 text-xs", className)}>
      {[...new Set(calls.map((call) => call.reason))].map((reason) => (
        <li key={reason} className="flex gap-2">
          <TriangleAlert className="mt-0.5 text-accent" />
          <div className="min-w-0">
            {[...new Set(calls.filter((call) => call.reason === reason).map(({ call }) => call))].map((call) => (
              <p key={call} title={call} className="truncate font-mono">
                {call}
              </p>
            ))}
            <p className="text-muted">{reason}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}
