import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { messageOf } from "./client";
import { type Topic, useFeed } from "./feed";

export type Listing<Data> = {
  /** The latest data that loaded. It stays while a reload is under way, and after one fails. */
  data?: Data;
  error?: string;
  reload: () => void;
};

type Options = {
  /** Loads again when the feed says that one of these changed. */
  topics?: Topic[];
  /** All that `load` depends on, such as the workspace. When it changes, the old data is dropped. */
  key?: string;
  /** Like `key`, but the old data stays until the new has come, as suits a search. */
  query?: string;
};

/** Loads something from the engine and keeps it current: `useListing(() => call(api.GET(…)), { topics })`. */
export function useListing<Data>(
  load: () => Promise<Data>,
  { topics = [], key = "", query }: Options = {},
): Listing<Data> {
  const revision = useFeed((feed) => topics.reduce((sum, topic) => sum + (feed.revisions[topic] ?? 0), 0));
  const [attempt, setAttempt] = useState(0);
  const [held, setHeld] = useState<{ key: string; data?: Data; error?: string }>({ key });
  const order = useRef({ started: 0, shown: 0 });

  // A load may be slower than the changes come, so any answer counts that is newer than the one shown.
  const refresh = useEffectEvent(async () => {
    const number = ++order.current.started;
    const outcome = await load().then(
      (data) => ({ data, error: undefined }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (number < order.current.shown) return;
    order.current.shown = number;
    setHeld((before) => ({ ...(before.key === key && before), key, ...outcome }));
  });

  useEffect(() => void refresh(), [key, query, revision, attempt]);

  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return held.key === key ? { data: held.data, error: held.error, reload } : { reload };
}
