import { api, call } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { deleteChat, sendMessage } from "../chat/actions";
import { joinAttachments } from "./attachments";
import { addToDraft, discardDraft, draftKeyOf } from "./drafts";

/** Sends the open chat's draft, creating the chat if it is new. If that fails, the draft is put back. */
export async function sendDraft() {
  const place = useNavigation.getState();
  const key = draftKeyOf(place);
  const draft = discardDraft(key.id);
  const message = { text: draft.text.trim(), attachment: joinAttachments(draft.attachments) };
  try {
    if (place.chatId) return await sendMessage(place.chatId, message);
    const { workspace, incognito, choices } = place;
    const { id } = await call(api.POST("/api/chats", { body: { workspace, incognito, ...choices } }));
    await sendMessage(id, message).catch(async (error: unknown) => {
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
