import clsx from "clsx";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";

type SideColumnProps = { title: string; actions: ReactNode; children: ReactNode };

/** The column at a page's left from which one thing is chosen. The arrows go through its rows, also from a search. */
export function SideColumn({ title, actions, children }: SideColumnProps) {
  function move(event: KeyboardEvent) {
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row]")];
    const at = rows.indexOf(event.target as HTMLElement);
    const fromSearch = event.target instanceof HTMLInputElement && event.currentTarget.contains(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: fromSearch ? 1 : 0 }[event.key];
    if (!step || (at < 0 && !fromSearch)) return;
    event.preventDefault();
    rows[at + step]?.focus();
    rows[at + step]?.click();
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only passes on the keys of its rows
    <div onKeyDown={move} className="flex w-56 shrink-0 flex-col border-r xl:w-65.5">
      <header className="flex h-[46px] shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h1 className="flex-1 font-semibold">{title}</h1>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function SideList(props: ComponentProps<"nav">) {
  return <nav {...props} className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-2" />;
}

export function SideGroup({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2 className="px-2 py-1 text-xs font-medium text-muted">{title}</h2>
      {children}
    </section>
  );
}

type SideRowProps = ComponentProps<"button"> & {
  mark: ReactNode;
  name: string;
  summary: string;
  current: boolean;
  tone?: "bad" | "muted";
  status?: "Unsaved" | "Off";
};

const tones = { bad: "text-bad", muted: "text-muted" };

export function SideRow({ mark, name, summary, current, tone, status, ...props }: SideRowProps) {
  return (
    <button
      type="button"
      data-row
      tabIndex={current ? 0 : -1}
      aria-current={current || undefined}
      {...props}
      className={clsx(
        "grid w-full grid-cols-[12px_minmax(0,1fr)_auto] items-center gap-x-1.25 rounded-md px-1.75 py-1.25 text-left",
        "[contain-intrinsic-height:auto_38px] [content-visibility:auto] hover:bg-fill/60 aria-[current]:bg-fill",
      )}
    >
      <span className="flex justify-center [&>svg]:size-3!">{mark}</span>
      <span dir="auto" className={clsx("truncate", tone && tones[tone])}>
        {name}
      </span>
      <span className={clsx("text-xs", status === "Unsaved" ? "font-medium" : "text-muted")}>{status}</span>
      <span dir="auto" className="col-span-2 col-start-2 truncate text-xs text-muted">
        {summary}
      </span>
    </button>
  );
}
