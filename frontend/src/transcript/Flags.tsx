import type { Receipt } from "@/api";
import { Callout } from "@/ui";

/** Warns where a report says more than its run's log bears out. */
export function Flags({ receipt: { flags }, className }: { receipt: Receipt; className?: string }) {
  if (!flags?.length) return null;
  return (
    <div className={className}>
      <Callout tone="accent">{flags.join("\n")}</Callout>
    </div>
  );
}
