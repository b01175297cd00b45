import { api, type ChatChange, call, type Message, type UserMessage } from "@/api";
import { leaveChat } from "@/shell/navigation";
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
