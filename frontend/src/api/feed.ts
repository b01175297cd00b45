import { create, type StoreApi } from "zustand";
import { applyUpdate, type ChatState } from "./chatState";
import { api, call, messageOf } from "./client";
import { inParts, painted, pause } from "./pacing";
import type { Changes, paths } from "./schema.gen";

export type Topic = NonNullable<Changes["topics"]>[number];

type FeedQuery = NonNullable<paths["/api/feed"]["get"]["parameters"]["query"]>;

type FeedState = {
  /** Why the engine cannot be reached, for as long as it cannot. */
  outage?: string;
  /** How often each listing has changed. */
  revisions: Partial<Record<Topic, number>>;
  /** The chat being followed, once its snapshot has arrived. */
  chat?: ChatState;
  /** Loads the chat from an earlier item on, or from the turn of a message. */
  reachBack?: (start: { from: number } | { message: string }) => void;
  /** Lets go of all but the latest turns. */
  dropEarlier?: () => void;
};

export type FeedStore = StoreApi<FeedState>;

export const useFeed = create<FeedState>(() => ({ revisions: {} }));

/** How many of the lead's items a chat opens with. */
const openingItems = 24;

const reconnectMs = 1000;

/** Keeps the store current until aborted. Only one call is ever open, so changes arrive in order. */
export async function followFeed(
  chat: string | undefined,
  signal: AbortSignal,
  onGone: () => void,
  store: FeedStore = useFeed,
) {
  let query: FeedQuery = { chat, from: -openingItems };
  let pending = new AbortController();
  signal.addEventListener("abort", () => pending.abort());
  function ask(change: FeedQuery) {
    query = { ...query, ...change };
    pending.abort();
  }
  store.setState({
    chat: undefined,
    reachBack: (start) => ask({ ...start, cursor: undefined }),
    dropEarlier: () => ask({ from: -openingItems }),
  });
  while (!signal.aborted) {
    pending = new AbortController();
    try {
      const changes = await call(api.GET("/api/feed", { params: { query }, signal: pending.signal }));
      pending.signal.throwIfAborted();
      if (changes.gone) return onGone();
      query = { chat, cursor: changes.cursor, from: changes.update ? changes.update.from : query.from };
      // The engine merges all that happens between two calls, so a fast model costs no more drawing than a slow one.
      for (const part of inParts(changes)) {
        if (signal.aborted) return;
        store.setState((state) => applyChanges(state, part));
        await painted();
      }
    } catch (error) {
      if (pending.signal.aborted) continue;
      store.setState({ outage: messageOf(error) });
      // A snapshot comes at once, and makes every listing that failed meanwhile load again.
      query.cursor = undefined;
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
