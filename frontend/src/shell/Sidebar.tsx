import { Command } from "lucide-react";
import { useEffect } from "react";
import type { Chat, Job, Listing } from "@/api";
import { ChatList } from "@/features/chat/ChatList";
import { useRecentChats } from "@/features/chat/recentChats";
import { pruneDrafts } from "@/features/composer/drafts";
import { JobsCount } from "@/features/jobs";
import { WorkspacePicker } from "@/features/workspace/WorkspacePicker";
import { IconButton, shortcutLabel } from "@/ui";
import { HostStatus } from "./HostStatus";
import { openPage, useNavigation } from "./navigation";
import { useOverlay } from "./overlay";
import { pages } from "./pages";
import { Palette } from "./palette/Palette";
import { ShortcutSheet } from "./ShortcutSheet";
import { shortcuts } from "./shortcuts";

const atFoot = ["usage", "settings"];
const noChats: Chat[] = [];

export function Sidebar({ openJobs }: { openJobs: Listing<Job[]> }) {
  const { page, workspace } = useNavigation();
  const chats = useRecentChats();
  useEffect(() => {
    if (chats.data) pruneDrafts(chats.data).catch(() => {}); // the next listing tries again
  }, [chats.data]);

  const entry = ({ id, label, icon: Icon }: (typeof pages)[number]) => (
    <button
      key={id}
      type="button"
      aria-current={id === page ? "page" : undefined}
      onClick={() => openPage(id)}
      className="sidebar-row short:h-6.5"
    >
      <Icon className="text-muted" />
      {label}
      {id === "jobs" && <JobsCount open={openJobs} />}
    </button>
  );

  return (
    <aside aria-label="Sidebar" className="flex w-54 shrink-0 flex-col border-r bg-sidebar p-2">
      <div className="mb-2 flex items-center gap-1 pr-1 short:mb-1">
        <WorkspacePicker chats={chats.data ?? noChats} />
        <IconButton
          icon={Command}
          label={`Commands (${shortcutLabel(shortcuts.palette)})`}
          onClick={() => useOverlay.setState({ open: "palette" })}
        />
      </div>
      <nav aria-label="Pages" className="flex flex-col gap-0.5 short:gap-0">
        {pages.filter(({ id }) => !atFoot.includes(id)).map(entry)}
      </nav>
      {workspace && <ChatList listing={chats} />}
      <div className="mt-auto flex flex-col gap-0.5 pt-2 short:gap-0">
        {pages.filter(({ id }) => atFoot.includes(id)).map(entry)}
        <HostStatus />
      </div>
      <Overlays chats={chats.data ?? noChats} />
    </aside>
  );
}

function Overlays({ chats }: { chats: Chat[] }) {
  const { open } = useOverlay();
  return open && (open === "palette" ? <Palette chats={chats} /> : <ShortcutSheet />);
}
