import type { ReactNode } from "react";

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <div className="flex items-baseline justify-between gap-4">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <div className="truncate text-xs text-muted">{aside}</div>
      </div>
      {children}
    </section>
  );
}

export function Rows({ children }: { children: ReactNode }) {
  return <ul className="w-full divide-y rounded-lg border bg-card text-left">{children}</ul>;
}

type RowProps = { name: string; badges?: ReactNode; actions: ReactNode; below?: ReactNode; children: ReactNode };

/** A model's name over a line about it, with what can be done at the right. */
export function Row({ name, badges, actions, below, children }: RowProps) {
  return (
    <li aria-label={name} className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-3.5 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <div className="flex items-center gap-1.5">
          <span title={name} className="mr-0.5 truncate font-medium">
            {name}
          </span>
          {badges}
        </div>
        <div className="text-xs wrap-anywhere text-muted">{children}</div>
      </div>
      <div className="flex shrink-0 items-center gap-2">{actions}</div>
      {below && <div className="w-full text-xs wrap-anywhere text-muted">{below}</div>}
    </li>
  );
}
