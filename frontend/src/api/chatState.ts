import type { ChatUpdate, Item, Run } from "./schema.gen";

export type RunState = Run & { items: Item[] };

/** The window's copy of a chat. */
export type ChatState = Omit<ChatUpdate, "runs"> & { runs: Record<string, RunState> };

/** Runs and items that the update leaves out keep their identity, so that they are not drawn again. */
export function applyUpdate(held: ChatState | undefined, update: ChatUpdate): ChatState {
  const runs: ChatState["runs"] = {};
  const changes = new Map(update.runs?.map((run) => [run.id, run]));
  for (const id of update.run_ids) {
    const before = held?.runs[id];
    const changed = changes.get(id);
    const run = changed ? { ...changed, items: applyItems(before?.items ?? [], changed) } : before;
    if (run) runs[id] = run;
  }
  return { ...update, runs };
}

function applyItems(held: Item[], { items: changed = [], item_count }: Run): Item[] {
  if (changed.length === 0 && held.length === item_count) return held;
  const items = [...held];
  for (const item of changed) items[item.index] = item;
  return items.slice(0, item_count);
}
