import { api, type ChatHit, call, type Listing, useListing } from "@/api";
import { openChat, useNavigation } from "@/shell/navigation";
import { Marked } from "@/ui/Marked";

/** How many chats the engine lists at most. */
const mostHits = 50;

export const chatSearchId = "chat-search";

export function focusChatSearch() {
  const box = document.getElementById(chatSearchId);
  if (!(box instanceof HTMLInputElement)) return;
  box.focus();
  box.select();
}

/** The workspace's chats that hold the words, newest first, and the query that found them. */
export function useChatHits(workspace: string, query: string): Listing<{ query: string; hits: ChatHit[] }> {
  const search = () => call(api.GET("/api/chats/search", { params: { query: { workspace, query } } }));
  return useListing(async () => ({ query, hits: /[^\s"]/.test(query) ? await search() : [] }), {
    topics: ["chats"],
    key: workspace,
    query,
  });
}

export function openHit({ chat, message }: ChatHit) {
  openChat(chat, message ? { message } : undefined);
}

export function ChatHits({ query }: { query: string }) {
  const { workspace, chatId, page } = useNavigation();
  const { data, error } = useChatHits(workspace, query);
  const hits = data?.hits;
  return (
    <div className="flex min-h-0 flex-col gap-0.5 overflow-y-auto">
      <p role="status" className="px-2.25 py-1.5 text-xs wrap-anywhere text-muted">
        {error ?? (hits ? countOf(hits.length) : "Searching…")}
      </p>
      {hits?.map((hit) => (
        <button
          key={hit.chat.id}
          type="button"
          title={hit.chat.title}
          aria-current={(page === "chats" && hit.chat.id === chatId) || undefined}
          onClick={() => openHit(hit)}
          className="shrink-0 rounded-md px-2.25 py-1.25 text-left hover:bg-fill/60 aria-[current]:bg-fill"
        >
          <span dir="auto" className="block truncate">
            {hit.chat.title || "New chat"}
          </span>
          {hit.excerpt && (
            <span dir="auto" className="line-clamp-2 text-xs wrap-anywhere text-muted">
              <Marked text={hit.excerpt} query={query} />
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
