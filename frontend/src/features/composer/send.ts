import { api, call, type QueuedMessage, useFeed } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { deleteChat, sendMessage } from "../chat/actions";
import { messageOfDraft } from "./attachments";
import { addToDraft, type Draft, discardDraft, draftKeyOf } from "./drafts";

/** The drafts behind queued messages, by message id. The engine lists only their text. */
const queuedDrafts = new Map<string, Draft>();

async function sendTo(chat: string, draft: Draft) {
  const queues = useFeed.getState().chat?.chat.state !== "idle";
  const { id } = await sendMessage(chat, messageOfDraft(draft));
  if (queues) queuedDrafts.set(id, draft);
}

/** Takes a queued message back into the open chat's draft, with what this window attached to it. */
export async function withdrawMessage(chat: string, { id, text }: QueuedMessage) {
  const key = draftKeyOf(useNavigation.getState());
  await call(api.DELETE("/api/chats/{chat}/messages/{message}", { params: { path: { chat, message: id } } }));
  addToDraft(key, queuedDrafts.get(id) ?? { text });
  queuedDrafts.delete(id);
}

/** Sends the open chat's draft, creating the chat if it is new. If that fails, the draft is put back. */
export async function sendDraft() {
  const place = useNavigation.getState();
  const key = draftKeyOf(place);
  const draft = discardDraft(key.id);
  try {
    if (place.chatId) return await sendTo(place.chatId, draft);
    const { workspace, incognito, choices } = place;
    const { id } = await call(api.POST("/api/chats", { body: { workspace, incognito, ...choices } }));
    await sendMessage(id, messageOfDraft(draft)).catch(async (error: unknown) => {
      await deleteChat(id);
      throw error;
    });
    if (draftKeyOf(useNavigation.getState()).id !== key.id) return;
    // What was typed in the meantime belongs to the chat that now exists.
    addToDraft({ ...key, id }, discardDraft(key.id));
    useNavigation.setState({ chatId: id });
  } catch (error) {
    addToDraft(key, draft);
    throw error;
  }
}
