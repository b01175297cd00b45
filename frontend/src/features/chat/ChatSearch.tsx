import { api, call, useListing } from "@/api";
import { openChat, useNavigation } from "@/shell/navigation";
import { Marked } from "@/ui/Marked";

/** How many chats the engine lists at most. */
const mostHits = 50;

/** The workspace's chats that hold the words, newest first. */
export function ChatHits({ query }: { query: string }) {
  const { workspace, chatId, page } = useNavigation();
  const { data: hits, error } = useListing(
    () => call(api.GET("/api/chats/search", { params: { query: { workspace, query } } })),
    { topics: ["chats"], key: workspace, query },
  );
  return (
    <div className="flex min-h-0 flex-col gap-0.5 overflow-y-auto">
      <p role="status" className="px-2.25 py-1.5 text-xs wrap-anywhere text-muted">
        {error ?? (hits ? countOf(hits.length) : "Searching…")}
      </p>
      {hits?.map(({ chat, excerpt }) => (
        <button
          key={chat.id}
          type="button"
          title={chat.title}
          aria-current={(page === "chats" && chat.id === chatId) || undefined}
          onClick={() => openChat(chat)}
          className="shrink-0 rounded-md px-2.25 py-1.25 text-left hover:bg-fill/60 aria-[current]:bg-fill"
        >
          <span className="block truncate">{chat.title || "New chat"}</span>
          {excerpt && (
            <span className="line-clamp-2 text-xs wrap-anywhere text-muted">
              <Marked text={excerpt} query={query} />
            </span>
          )}
        </button>
      ))}
    </div>
  );
}

function countOf(hits: number): string {
  if (hits === 0) return "No chat in this folder matches.";
  if (hits === mostHits) return `The newest ${hits} chats that match`;
  return hits === 1 ? "1 chat matches" : `${hits} chats match`;
}
