import { create, type StoreApi } from "zustand";
import { applyUpdate, type ChatState } from "./chatState";
import { api, call, messageOf } from "./client";
import type { Changes } from "./schema.gen";

export type Topic = NonNullable<Changes["topics"]>[number];

type FeedState = {
  /** Why the engine cannot be reached, for as long as it cannot. */
  outage?: string;
  /** How often each listing has changed. */
  revisions: Partial<Record<Topic, number>>;
  /** The chat being followed, once its snapshot has arrived. */
  chat?: ChatState;
};

export type FeedStore = StoreApi<FeedState>;

export const useFeed = create<FeedState>(() => ({ revisions: {} }));

/** The engine merges all that happens between two calls, so a fast model costs no more drawing than a slow one. */
const paceMs = 33;
const reconnectMs = 1000;

/** Keeps the store current until aborted. Only one call is ever open, so changes arrive in order. */
export async function followFeed(
  chat: string | undefined,
  signal: AbortSignal,
  onGone: () => void,
  store: FeedStore = useFeed,
) {
  store.setState({ chat: undefined });
  let cursor: string | undefined;
  while (!signal.aborted) {
    try {
      const changes = await call(api.GET("/api/feed", { params: { query: { cursor, chat } }, signal }));
      if (signal.aborted) return;
      if (changes.gone) return onGone();
      cursor = changes.cursor;
      store.setState((state) => applyChanges(state, changes));
      await pause(paceMs);
    } catch (error) {
      if (signal.aborted) return;
      store.setState({ outage: messageOf(error) });
      // A snapshot comes at once, and makes every listing that failed meanwhile load again.
      cursor = undefined;
      await pause(reconnectMs);
    }
  }
}

function applyChanges(state: FeedState, { topics = [], update, reset }: Changes): FeedState {
  const revisions = { ...state.revisions };
  for (const topic of topics) revisions[topic] = (revisions[topic] ?? 0) + 1;
  const chat = update ? applyUpdate(reset ? undefined : state.chat, update) : state.chat;
  return { outage: undefined, revisions, chat };
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
