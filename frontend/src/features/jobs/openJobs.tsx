import { Hand } from "lucide-react";
import type { Job, Listing } from "@/api";
import { openChat, openPage, useNavigation } from "@/shell/navigation";
import { Button } from "@/ui";

export function openChatOf({ chat, chat_title, workspace = "", incognito }: Job) {
  if (chat_title) openChat({ id: chat, workspace, incognito });
  else openPage("jobs");
}

/** How many jobs have not ended, for the sidebar. */
export function JobsCount({ open: { data: jobs = [] } }: { open: Listing<Job[]> }) {
  if (jobs.length === 0) return null;
  const tone = jobs.some((job) => job.status === "needs_you") ? "bg-accent text-on-accent" : "bg-fill text-muted";
  return <span className={`ml-auto rounded-full px-1.5 text-xs tabular-nums ${tone}`}>{jobs.length}</span>;
}

/** Says on every page that a job needs the user, unless its chat is in view and asks by itself. */
export function WaitingJobs({ open: { data: jobs = [] } }: { open: Listing<Job[]> }) {
  const inView = useNavigation(({ page, chatId }) => (page === "chats" ? chatId : undefined));
  const waiting = jobs.filter((job) => job.status === "needs_you" && job.chat !== inView);
  const [job] = waiting;
  if (!job) return null;
  const [request] = job.approvals ?? [];
  return (
    <div role="status" className="flex items-center gap-2 border-b border-accent/30 bg-accent/10 px-4 py-1.5">
      <Hand className="text-accent" />
      <span className="min-w-0 flex-1 truncate">
        <b className="font-semibold">{request?.agent ?? job.agent}</b>{" "}
        {request ? `wants to ${request.verb} ${request.subject}` : `· ${job.label}`}
      </span>
      {waiting.length > 1 && <span className="shrink-0 text-muted">and {waiting.length - 1} more</span>}
      <Button size="sm" onClick={() => openChatOf(job)}>
        Review
      </Button>
    </div>
  );
}
