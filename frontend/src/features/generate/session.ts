import { create } from "zustand";
import type { Draft } from "@/api";

type Session = {
  words: string;
  /** Empty for the model that a new chat would use. */
  model: string;
  draft?: Draft;
  /** The drafts before each refinement or new start, oldest first. */
  earlier: Draft[];
};

/** What the wizard holds. It outlives the dialog, so that closing it loses nothing. */
export const useSession = create<Session>(() => ({ words: "", model: "", earlier: [] }));

export function acceptDraft(next: Draft) {
  useSession.setState(({ draft, earlier }) => ({ draft: next, earlier: draft ? [...earlier, draft] : earlier }));
}

export function editDraft(change: Partial<Draft>) {
  useSession.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}

export function undoDraft() {
  useSession.setState(({ earlier }) => ({ draft: earlier.at(-1), earlier: earlier.slice(0, -1) }));
}

export function clearSession() {
  useSession.setState({ words: "", draft: undefined, earlier: [] });
}
