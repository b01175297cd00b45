import clsx from "clsx";
import { Bot, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { EmptyState, IconButton } from "@/ui";
import { useChat } from "../chat/useChat";
import { focusComposer } from "../composer/focus";
import { Pane } from "./Pane";
import { setPanelOpen, usePanel } from "./panel";

function close() {
  setPanelOpen(false);
  focusComposer();
}

function takeFocus(overlay: HTMLElement | null) {
  overlay?.focus();
}

function closeOnEscape(event: KeyboardEvent) {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  event.preventDefault();
  close();
}

/** A pane for each subagent of the chat, newest first. Panes never change places, which would lose their scroll. */
export function ActivityPanel({ overlay }: { overlay: boolean }) {
  const chat = useChat((state) => state);
  const unfolded = usePanel((panel) => panel.unfolded);
  const runs =
    chat?.run_ids
      .slice(1)
      .flatMap((id) => chat.runs[id] ?? [])
      .reverse() ?? [];
  const lastToFinish = runs
    .filter((run) => run.ended_at && !run.live)
    .toSorted((a, b) => Date.parse(b.ended_at ?? "") - Date.parse(a.ended_at ?? ""))[0];
  const openRuns = runs.filter((run) => unfolded[run.id] ?? (run.status === "running" || run === lastToFinish));

  return (
    <aside
      ref={overlay ? takeFocus : undefined}
      tabIndex={-1}
      aria-label="Activity"
      onKeyDown={overlay ? closeOnEscape : undefined}
      className={clsx(
        "flex shrink-0 flex-col border-l bg-sidebar outline-none",
        overlay ? "absolute inset-y-0 right-0 z-30 w-100 shadow-2xl" : "w-[clamp(360px,29.2vw,560px)]",
      )}
    >
      <div className="flex h-[46px] shrink-0 items-center justify-between border-b px-4">
        <h2 className="font-semibold">Activity</h2>
        {overlay && <IconButton icon={X} label="Close Activity" onClick={close} />}
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-2.5 overflow-y-auto p-3">
        {chat &&
          runs.map((run) => (
            <Pane
              key={run.id}
              chatId={chat.chat.id}
              run={run}
              open={openRuns.includes(run)}
              alone={openRuns.length === 1}
            />
          ))}
        {runs.length === 0 && (
          <EmptyState icon={Bot} title="No subagent yet">
            When Drover hands work to a subagent, you can watch each of its steps here.
          </EmptyState>
        )}
      </div>
    </aside>
  );
}
