import { type ChatState, useFeed } from "@/api";
import { useNavigation } from "@/shell/navigation";

/** A part of the open chat, once it has loaded. Select the least that will do: a busy chat changes many times a second. */
export function useChat<Part>(select: (chat: ChatState) => Part): Part | undefined {
  const chatId = useNavigation((place) => place.chatId);
  return useFeed(({ chat }) => (chat && chat.chat.id === chatId ? select(chat) : undefined));
}

export function leadOf(chat: ChatState) {
  return chat.runs[chat.chat.id];
}
