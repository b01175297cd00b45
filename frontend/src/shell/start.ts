import { create } from "zustand";
import { pause } from "@/api/pacing";
import { fetchFirstChats } from "@/features/chat/recentChats";
import { enterFirstWorkspace } from "@/features/workspace/recents";
import { blocksOf } from "@/transcript/markdownBlocks";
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
  setTimeout(prepareForChats, patienceMs);
}

/** Spares the first chat the wait for its font, and for the Markdown parser's patterns to be compiled. */
function prepareForChats() {
  document.fonts.load('1em "JetBrains Mono Variable"').catch(() => {}); // another font then stands in
  blocksOf("# a\n\n- **b** *c* `d` [e](f)\n\n|g|\n|-|\n|h|\n\n```\ni\n```");
}
