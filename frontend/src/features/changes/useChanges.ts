import { api, call, useListing } from "@/api";
import { useChat } from "../chat/useChat";

/** Names some of a chat's changes: a turn's, a run's, or that run's in that turn. */
export type Scope = { turn?: string; run?: string };

/** The chat's changes, kept current. With a file, it is only that one, and it has its diff. */
export function useChanges(chat: string, scope: Scope = {}, file?: string) {
  const revision = useChat((state) => state.changes.revision);
  const params = { path: { chat }, query: { ...scope, file, diffs: file !== undefined } };
  return useListing(() => call(api.GET("/api/chats/{chat}/changes", { params })), {
    key: JSON.stringify(params),
    query: String(revision),
  });
}

export const countFiles = (count: number) => (count === 1 ? "1 file" : `${count} files`);
