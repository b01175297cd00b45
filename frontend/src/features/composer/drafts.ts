import { create } from "zustand";
import { api, type Chat, call } from "@/api";
import type { Place } from "@/shell/navigation";

export type Attachment = { name: string; text: string };
/** `url` is a data URL, and `size` counts the bytes of the file. */
export type AttachedImage = { name: string; url: string; size: number };
export type Draft = { text: string; attachments: Attachment[]; images: AttachedImage[] };

/** Whose draft it is: a chat's id, or for a chat yet to be created, its workspace. */
export type DraftKey = { id: string; stored: boolean };

export const emptyDraft: Draft = { text: "", attachments: [], images: [] };

const storagePrefix = "drover.draft.";
const newChatPrefix = "new:";

/** Longer text is kept in memory only, because the browser's storage holds just a few megabytes. */
const storedLimit = 200_000;

function storedIds(): string[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(storagePrefix))
    .map((key) => key.slice(storagePrefix.length));
}

const useDrafts = create<Partial<Record<string, Draft>>>(() =>
  Object.fromEntries(
    storedIds().map((id) => [id, { ...emptyDraft, text: localStorage.getItem(storagePrefix + id) ?? "" }]),
  ),
);

export function draftKeyOf({
  chatId,
  workspace,
  incognito,
}: Pick<Place, "chatId" | "workspace" | "incognito">): DraftKey {
  return { id: chatId ?? `${newChatPrefix}${incognito ? "incognito:" : ""}${workspace}`, stored: !incognito };
}

export function useDraft({ id }: DraftKey): Draft {
  return useDrafts((drafts) => drafts[id] ?? emptyDraft);
}

export function draftNow({ id }: Pick<DraftKey, "id">): Draft {
  return useDrafts.getState()[id] ?? emptyDraft;
}

export function changeDraft({ id, stored }: DraftKey, change: Partial<Draft>) {
  const draft = { ...draftNow({ id }), ...change };
  useDrafts.setState({ [id]: draft });
  if (stored && draft.text && draft.text.length <= storedLimit) localStorage.setItem(storagePrefix + id, draft.text);
  else localStorage.removeItem(storagePrefix + id);
}

/** Puts text and attachments before what a draft already holds, so that neither is lost. */
export function addToDraft(key: DraftKey, { text = "", attachments = [], images = [] }: Partial<Draft>) {
  const held = draftNow(key);
  const separator = text && held.text && !text.endsWith(" ") ? "\n\n" : "";
  changeDraft(key, {
    text: text + separator + held.text,
    attachments: [...attachments, ...held.attachments],
    images: [...images, ...held.images],
  });
}

/** Removes a draft, and returns what it held. */
export function discardDraft(id: string): Draft {
  const draft = draftNow({ id });
  changeDraft({ id, stored: false }, emptyDraft);
  return draft;
}

/** Chats that are too old to be listed, and were found to exist. */
const unlisted = new Set<string>();

/** Erases the stored drafts of chats that were deleted elsewhere, such as from the command line. */
export async function pruneDrafts(listed: Chat[]) {
  const isAmong = (chats: Chat[], id: string) => chats.some((chat) => chat.id === id);
  const doubtful = storedIds().filter(
    (id) => !id.startsWith(newChatPrefix) && !isAmong(listed, id) && !unlisted.has(id),
  );
  if (doubtful.length === 0) return;
  const all = await call(api.GET("/api/chats"));
  for (const id of doubtful) {
    if (isAmong(all, id)) unlisted.add(id);
    else localStorage.removeItem(storagePrefix + id);
  }
}
