import { create } from "zustand";

export type PageId = "chats" | "agents" | "models" | "settings";

type Place = {
  page: PageId;
  /** The folder being worked in. Empty until one is chosen. */
  workspace: string;
  /** Absent for a new chat, which is created by its first message. */
  chatId?: string;
  /** Text for the composer, which takes it from here. */
  prefill?: string;
};

export const useNavigation = create<Place>(() => ({ page: "chats", workspace: "" }));

export function useWorkspace(): string {
  return useNavigation((place) => place.workspace);
}

export function openPage(page: PageId) {
  useNavigation.setState({ page });
}

/** Shows a new chat, with `text` waiting in its composer. */
export function startChat(text?: string) {
  useNavigation.setState({ page: "chats", chatId: undefined, prefill: text });
}
