import clsx from "clsx";
import { X } from "lucide-react";
import { Tabs } from "radix-ui";
import type { KeyboardEvent } from "react";
import { IconButton } from "@/ui";
import { ChangesTab, NoChanges } from "../changes/ChangesTab";
import { useChat } from "../chat/useChat";
import { focusComposer } from "../composer/focus";
import { NoTimeline, TimelineTab } from "../timeline";
import { Panes } from "./Panes";
import { panelId, setPanelOpen, showTab, type Tab, usePanel } from "./panel";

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

const tabs: Tab[] = ["Panes", "Timeline", "Changes"];

export function ActivityPanel({ overlay }: { overlay: boolean }) {
  const chatId = useChat(({ chat }) => chat.id);
  const waiting = useChat(({ changes }) => Object.values(changes.runs ?? {}).includes("waiting"));
  const shown = usePanel((panel) => panel.tab);
  const content = {
    Panes: <Panes />,
    Timeline: chatId ? <TimelineTab chatId={chatId} /> : <NoTimeline />,
    Changes: chatId ? <ChangesTab chatId={chatId} /> : <NoChanges />,
  };
  return (
    <Tabs.Root asChild value={shown} onValueChange={(tab) => showTab(tab as Tab)}>
      <aside
        id={panelId}
        ref={overlay ? takeFocus : undefined}
        tabIndex={-1}
        aria-label="Activity"
        onKeyDown={overlay ? closeOnEscape : undefined}
        className={clsx(
          "flex shrink-0 flex-col border-l bg-sidebar outline-none",
          overlay ? "absolute inset-y-0 right-0 z-30 w-100 shadow-2xl" : "w-[clamp(360px,29.2vw,560px)]",
        )}
      >
        <div className="flex h-[46px] shrink-0 items-center gap-2 border-b px-4">
          <h2 className="mr-auto font-semibold">Activity</h2>
          <Tabs.List aria-label="Activity" className="flex gap-1.5">
            {tabs.map((tab) => (
              <Tabs.Trigger
                key={tab}
                value={tab}
                className="flex h-6 items-center gap-1.5 rounded-md border px-2 text-xs text-muted hover:text-ink aria-selected:bg-fill aria-selected:text-ink"
              >
                {tab}
                {tab === "Changes" && waiting && (
                  <span role="img" aria-label="wait to be applied" className="size-1.5 rounded-full bg-accent" />
                )}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {overlay && <IconButton icon={X} label="Close Activity" onClick={close} />}
        </div>
        <Tabs.Content
          key={shown}
          value={shown}
          className="flex min-h-0 flex-1 flex-col gap-2.5 overflow-y-auto p-3 -outline-offset-2"
        >
          {content[shown]}
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  );
}
