import { useSyncExternalStore } from "react";
import { create } from "zustand";
import { useChat } from "../chat/useChat";

export type Tab = "Panes" | "Timeline" | "Changes";

/** What the user has asked of the Activity panel in the open chat. Where they have not asked, the defaults hold. */
type Wishes = { open?: boolean; tab: Tab; sought?: string; unfolded: Record<string, boolean> };

export const usePanel = create<Wishes>(() => ({ tab: "Panes", unfolded: {} }));

export function resetPanel() {
  usePanel.setState({ open: undefined, tab: "Panes", unfolded: {} });
}

export function setPanelOpen(open: boolean) {
  usePanel.setState({ open });
}

export function togglePanel() {
  setPanelOpen(!document.getElementById(panelId));
}

export function setUnfolded(run: string, value: boolean) {
  usePanel.setState(({ unfolded }) => ({ unfolded: { ...unfolded, [run]: value } }));
}

export const panelId = "activity";
export const paneId = (run: string) => `pane-${run}`;

export function showTab(tab: Tab) {
  usePanel.setState({ open: true, tab });
}

/** Opens the Changes tab. The run's card takes the focus when it has loaded. */
export function showChanges(run: string) {
  usePanel.setState({ open: true, tab: "Changes", sought: run });
}

export function showPane(run: string) {
  showTab("Panes");
  setUnfolded(run, true);
  requestAnimationFrame(() => document.getElementById(paneId(run))?.focus());
}

const roomForPanel = matchMedia("(min-width: 1120px)");

function onRoomChange(notify: () => void) {
  roomForPanel.addEventListener("change", notify);
  return () => roomForPanel.removeEventListener("change", notify);
}

/** With room, the panel opens beside the chat at the first delegation. Without, it covers the chat on request. */
export function usePanelLayout(): "beside" | "over" | "closed" {
  const roomy = useSyncExternalStore(onRoomChange, () => roomForPanel.matches);
  const delegated = useChat((chat) => chat.run_ids.length > 1);
  const open = usePanel((panel) => panel.open) ?? (roomy && delegated);
  if (!open) return "closed";
  return roomy ? "beside" : "over";
}
