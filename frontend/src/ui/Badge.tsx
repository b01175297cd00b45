import clsx from "clsx";
import type { ReactNode } from "react";

const tones = { muted: "text-muted", accent: "text-accent", good: "text-good", bad: "text-bad" };

export function Badge({ tone = "muted", children }: { tone?: keyof typeof tones; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-flex shrink-0 items-center gap-1 rounded-md border px-1.5 text-xs font-normal whitespace-nowrap",
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}
