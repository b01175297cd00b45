import { api, type ChatChange, call, type Message, saveText, type UserMessage } from "@/api";
import { leaveChat, type Place, useNavigation } from "@/shell/navigation";
import { toastError } from "@/ui";
import { discardDraft } from "../composer/drafts";

export function sendMessage(chat: string, body: UserMessage) {
  return call(api.POST("/api/chats/{chat}/messages", { params: { path: { chat } }, body }));
}

/** Rewinds the chat to just before a message, and sends it again with its attachment. The engine keeps its images. */
export function resend(chat: string, { id, text, attachment }: Message, changes?: Partial<UserMessage>) {
  return sendMessage(chat, { text, attachment, replaces: id, ...changes });
}

export function changeChat(chat: string, body: ChatChange) {
  return call(api.PATCH("/api/chats/{chat}", { params: { path: { chat } }, body }));
}

/** Sets the open chat's model or mode. A new chat gets them when it is created. */
export function chooseForChat(change: NonNullable<Place["choices"]>) {
  const { chatId, choices } = useNavigation.getState();
  if (chatId) changeChat(chatId, change).catch(toastError);
  else useNavigation.setState({ choices: { ...choices, ...change } });
}

export async function exportChat(chat: string) {
  const { name, markdown } = await call(api.GET("/api/chats/{chat}/export", { params: { path: { chat } } }));
  await saveText(name, markdown);
}

export async function deleteChat(chat: string) {
  await call(api.DELETE("/api/chats/{chat}", { params: { path: { chat } } }));
  forgetChat(chat);
}

/** Drops all that the window holds of a chat that is gone. */
export function forgetChat(chat: string) {
  discardDraft(chat);
  leaveChat(chat);
}

export function stopRun(chat: string, run: string) {
  return call(api.POST("/api/chats/{chat}/runs/{run}/stop", { params: { path: { chat, run } } }));
}

export function resumeRun(chat: string, run: string) {
  return call(api.POST("/api/chats/{chat}/runs/{run}/resume", { params: { path: { chat, run } } }));
}

export function detachRun(chat: string, run: string) {
  return call(api.POST("/api/chats/{chat}/runs/{run}/detach", { params: { path: { chat, run } } }));
}
