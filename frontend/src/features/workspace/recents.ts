import { useMemo } from "react";
import { create } from "zustand";
import { api, type Chat, call } from "@/api";
import { openWorkspace, useNavigation } from "@/shell/navigation";

const storageKey = "drover.workspaces";
const recentLimit = 8;

/** The folders that were opened in this window, newest first. */
const useRecents = create<{ paths: string[] }>(() => ({
  paths: JSON.parse(localStorage.getItem(storageKey) ?? "[]"),
}));

useRecents.subscribe(({ paths }) => localStorage.setItem(storageKey, JSON.stringify(paths)));

/** The folders opened in this window, then those of chats that were started elsewhere. */
export function useRecentFolders(chats: Chat[]): string[] {
  const { paths } = useRecents();
  return useMemo(
    () => [...new Set([...paths, ...chats.map((chat) => chat.workspace)])].slice(0, 2 * recentLimit),
    [paths, chats],
  );
}

export function folderName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

let lastAsked: string | undefined;

/** Works in a folder from now on, if the engine can open it and no other has been asked for meanwhile. */
export async function enterWorkspace(folder: string) {
  lastAsked = folder;
  const { path } = await call(api.GET("/api/workspace", { params: { query: { path: folder } } }));
  useRecents.setState(({ paths }) => ({ paths: [...new Set([path, ...paths])].slice(0, recentLimit) }));
  if (folder === lastAsked && path !== useNavigation.getState().workspace) openWorkspace(path);
}

/** Opens the folder that Drover was started in, or else the one used last. A reloaded page stays where it was. */
export async function enterFirstWorkspace() {
  if (useNavigation.getState().workspace) return;
  const { workspace } = await call(api.GET("/api/client"));
  const folder = workspace || useRecents.getState().paths[0];
  if (folder && !lastAsked) await enterWorkspace(folder);
}
