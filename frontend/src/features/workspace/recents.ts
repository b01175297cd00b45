import { create } from "zustand";
import { api, call } from "@/api";
import { openWorkspace, useNavigation } from "@/shell/navigation";

const storageKey = "drover.workspaces";
export const recentLimit = 8;

/** The folders that were opened in this window, newest first. */
export const useRecents = create<{ paths: string[] }>(() => ({
  paths: JSON.parse(localStorage.getItem(storageKey) ?? "[]"),
}));

useRecents.subscribe(({ paths }) => localStorage.setItem(storageKey, JSON.stringify(paths)));

export function folderName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

/** Works in a folder from now on, if the engine can open it. */
export async function enterWorkspace(folder: string) {
  const { path } = await call(api.GET("/api/workspace", { params: { query: { path: folder } } }));
  useRecents.setState(({ paths }) => ({ paths: [...new Set([path, ...paths])].slice(0, recentLimit) }));
  if (path !== useNavigation.getState().workspace) openWorkspace(path);
}

/** Opens the folder that Drover was started in, or else the one used last. A reloaded page stays where it was. */
export async function enterFirstWorkspace() {
  if (useNavigation.getState().workspace) return;
  const { workspace } = await call(api.GET("/api/client"));
  const folder = workspace || useRecents.getState().paths[0];
  if (folder) await enterWorkspace(folder);
}
