import { create } from "zustand";
import type { Chat } from "@/api";

export type PageId = "chats" | "agents" | "jobs" | "tools" | "memory" | "workflows" | "usage" | "models" | "settings";

export type Place = {
  page: PageId;
  /** The folder being worked in. Empty until one is chosen. */
  workspace: string;
  /** Absent for a new chat, which is created by its first message. */
  chatId?: string;
  incognito?: boolean;
  /** What has been picked for a new chat. The rest comes from the settings. */
  choices?: Partial<Pick<Chat, "model" | "mode">>;
  /** Text for the composer, which takes it from here. */
  prefill?: string;
  /** The message whose turn a search found. The transcript brings it into view and takes it from here. */
  sought?: { message: string };
};

const placeKey = "drover.place";

/** Where the user is. It survives a reload, but not the window. */
export const useNavigation = create<Place>(() => ({
  page: "chats",
  workspace: "",
  ...JSON.parse(sessionStorage.getItem(placeKey) ?? "{}"),
}));

useNavigation.subscribe(({ page, workspace, chatId, incognito }) => {
  sessionStorage.setItem(
    placeKey,
    JSON.stringify({ page, workspace, chatId: incognito ? undefined : chatId, incognito }),
  );
});

const newChat = { chatId: undefined, incognito: false, choices: undefined, sought: undefined };

export function useWorkspace(): string {
  return useNavigation((place) => place.workspace);
}

export function openPage(page: PageId) {
  useNavigation.setState({ page });
}

export function openWorkspace(workspace: string) {
  useNavigation.setState({ ...newChat, workspace });
}

export function openChat(
  { id, workspace, incognito }: Pick<Chat, "id" | "workspace" | "incognito">,
  sought?: Place["sought"],
) {
  useNavigation.setState({ ...newChat, page: "chats", chatId: id, workspace, incognito, sought });
}

/** Shows a new chat, with `text` added to its composer. */
export function startChat(text = "", { incognito = false } = {}) {
  useNavigation.setState({ ...newChat, page: "chats", incognito, prefill: text });
}

/** Leaves a chat that no longer exists. Incognito stays on, so that the next message is not stored by surprise. */
export function leaveChat(id: string) {
  useNavigation.setState((place) => (place.chatId === id ? { ...newChat, incognito: place.incognito } : place));
}
