import type { ChatUpdate, Item, Run } from "./schema.gen";

/** The lead's items are only the latest, so an item's place among them is not its index. */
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
    const run = changed ?? before;
    if (!run) continue;
    const from = id === update.run_ids[0] ? (update.from ?? 0) : 0;
    const items = applyItems(before?.items ?? [], changed?.items ?? [], from, run.item_count);
    runs[id] = !changed && items === before?.items ? before : { ...run, items };
  }
  return { ...update, runs };
}

function applyItems(held: Item[], changed: Item[], from: number, count: number): Item[] {
  if (changed.length === 0 && held.length === count - from) return held;
  const items: Item[] = [];
  for (const item of [...held, ...changed]) {
    if (item.index >= from && item.index < count) items[item.index - from] = item;
  }
  return items;
}
