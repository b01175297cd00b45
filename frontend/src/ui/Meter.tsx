import clsx from "clsx";
import { Progress } from "radix-ui";

const tones = { muted: "bg-muted", accent: "bg-accent", bad: "bg-bad" };

type MeterProps = { label: string; value: number; max: number; tone?: keyof typeof tones; className?: string };

/** A thin bar. Give it a width with `className`. */
export function Meter({ label, value, max, tone = "muted", className }: MeterProps) {
  const percent = max > 0 ? Math.min(100, Math.round((value / max) * 100)) : 0;
  return (
    <Progress.Root
      aria-label={label}
      value={percent}
      className={clsx("h-1 shrink-0 overflow-hidden rounded-full bg-muted/20", className)}
    >
      <Progress.Indicator className={clsx("h-full transition-[width]", tones[tone])} style={{ width: `${percent}%` }} />
    </Progress.Root>
  );
}
