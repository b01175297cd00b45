import { useEffect, useRef, useState } from "react";
import { createStore } from "zustand";
import { type AgentDraft, api, call, type FeedStore, followFeed } from "@/api";
import { sendMessage } from "../chat/actions";

/**
 * Runs drafts in chats that are not listed, one at a time, and shows each in `feed`. A trial is stopped and erased when
 * the next begins or the component goes.
 */
export function useTrials() {
  const [feed] = useState<FeedStore>(() => createStore(() => ({ revisions: {} })));
  const current = useRef<AbortController>(null);
  useEffect(() => () => current.current?.abort(), []);

  /** Resolves once the message is sent. `choice` then waits for the lead's, if it is `choosing`. */
  async function start(draft: AgentDraft, text: string, choosing = false) {
    const control = new AbortController();
    const { signal } = control;
    current.current?.abort();
    current.current = control;
    const { chat, agent } = await call(api.POST("/api/editor/trials", { body: { ...draft, choosing } }));
    const params = { path: { chat } };
    const choice = call(api.GET("/api/editor/trials/{chat}", { params, signal }));
    // The engine erases a trial when that call ends, unless the call never reached it.
    choice.catch(() => api.DELETE("/api/chats/{chat}", { params })).catch(() => {});
    followFeed(chat, signal, () => {}, feed);
    await sendMessage(chat, choosing ? { text } : { text, agent });
    return { agent, choice };
  }

  return { feed, start, stop: () => current.current?.abort(), wasStopped: () => current.current?.signal.aborted };
}
