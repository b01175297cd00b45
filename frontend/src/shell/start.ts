import { create } from "zustand";
import { pause } from "@/api/pacing";
import { fetchFirstChats } from "@/features/chat/recentChats";
import { enterFirstWorkspace } from "@/features/workspace/recents";
import { toastError } from "@/ui";

/** After this long, the window is drawn without what it still waits for. */
const patienceMs = 400;

export const useStarted = create<boolean>(() => false);

/** Gathers what the first frame shows, so that the window is laid out and painted once. */
export async function start() {
  const entered = enterFirstWorkspace()
    .catch(toastError)
    .then(() => useStarted.setState(true, true));
  const font = document.fonts.load('1em "Inter Variable"');
  await Promise.race([Promise.allSettled([entered, fetchFirstChats(), font]), pause(patienceMs)]);
}
