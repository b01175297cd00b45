import { createContext, use } from "react";
import { useStore } from "zustand";
import { type ChatState, type FeedStore, useFeed } from "@/api";
import { useNavigation } from "@/shell/navigation";

/** Lets the chat's components show a chat other than the open one. */
export const OwnFeed = createContext<FeedStore | undefined>(undefined);

/** A part of the open chat, once it has loaded. Select the least that will do: a busy chat changes many times a second. */
export function useChat<Part>(select: (chat: ChatState) => Part): Part | undefined {
  const chatId = useNavigation((place) => place.chatId);
  const own = use(OwnFeed);
  return useStore(own ?? useFeed, ({ chat }) => (chat && (own || chat.chat.id === chatId) ? select(chat) : undefined));
}

export function leadOf(chat: ChatState) {
  return chat.runs[chat.chat.id];
}
