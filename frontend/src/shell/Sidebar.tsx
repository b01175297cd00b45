import { useEffect } from "react";
import { api, call, type Job, type Listing, useListing } from "@/api";
import { ChatList } from "@/features/chat/ChatList";
import { pruneDrafts } from "@/features/composer/drafts";
import { JobsCount } from "@/features/jobs";
import { WorkspacePicker } from "@/features/workspace/WorkspacePicker";
import { HostStatus } from "./HostStatus";
import { openPage, useNavigation } from "./navigation";
import { pages } from "./pages";

const atFoot = ["usage", "settings"];

export function Sidebar({ openJobs }: { openJobs: Listing<Job[]> }) {
  const { page, workspace } = useNavigation();
  const chats = useListing(() => call(api.GET("/api/chats")), { topics: ["chats"] });
  useEffect(() => {
    if (chats.data) pruneDrafts(chats.data.map((chat) => chat.id));
  }, [chats.data]);

  const entry = ({ id, label, icon: Icon }: (typeof pages)[number]) => (
    <button
      key={id}
      type="button"
      aria-current={id === page ? "page" : undefined}
      onClick={() => openPage(id)}
      className="sidebar-row"
    >
      <Icon className="text-muted" />
      {label}
      {id === "jobs" && <JobsCount open={openJobs} />}
    </button>
  );

  return (
    <aside aria-label="Sidebar" className="flex w-54 shrink-0 flex-col border-r bg-sidebar p-2">
      <WorkspacePicker chats={chats.data ?? []} />
      <nav aria-label="Pages" className="flex flex-col gap-0.5">
        {pages.filter(({ id }) => !atFoot.includes(id)).map(entry)}
      </nav>
      {workspace && <ChatList listing={chats} />}
      <div className="mt-auto flex flex-col gap-0.5 pt-2">
        {pages.filter(({ id }) => atFoot.includes(id)).map(entry)}
        <HostStatus />
      </div>
    </aside>
  );
}
