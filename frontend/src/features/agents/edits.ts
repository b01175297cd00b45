import { create } from "zustand";
import type { AgentDraft, File, Keys } from "@/api";

export type Key = keyof Keys;
export type Place = NonNullable<AgentDraft["place"]>;

/** What the user has done to a definition: a text, and on top of it the keys set in the form. */
export type Edit = {
  workspace: string;
  text: string;
  changed: Key[];
  values: Keys;
  /** The file that it began as. A new agent has none, and a place instead. */
  base?: File;
  place?: Place;
  /** Set while it is known to come to no change. It is kept all the same, so that a field keeps the space just typed. */
  same?: boolean;
  /** What was read of the file before this time is out of date. */
  savedAt?: number;
};

const storagePrefix = "drover.agent.";
const noValues: Keys = { name: "", description: "", instructions: "" };

function storedEdits(): Record<string, Edit> {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(storagePrefix));
  return Object.fromEntries(keys.map((key) => [key.slice(storagePrefix.length), JSON.parse(localStorage[key])]));
}

/** Unsaved edits, by their file's path or a new agent's id. They outlive the page and the window. */
export const useEdits = create<Partial<Record<string, Edit>>>(storedEdits);

export function putEdit(id: string, edit: Edit | undefined) {
  useEdits.setState({ [id]: edit });
  if (edit && !edit.same) localStorage.setItem(storagePrefix + id, JSON.stringify(edit));
  else localStorage.removeItem(storagePrefix + id);
}

export function editOf(workspace: string, base: File): Edit {
  return { workspace, base, text: base.text, changed: [], values: noValues };
}

export function withValues(edit: Edit, values: Partial<Keys>): Edit {
  const changed = [...new Set([...edit.changed, ...(Object.keys(values) as Key[])])];
  return { ...edit, changed, values: { ...edit.values, ...values }, same: false };
}

export function withText(edit: Edit, text: string): Edit {
  return { ...edit, text, changed: [], values: noValues, same: false };
}

export function draftOf({ workspace, text, changed, values, base, place }: Edit): AgentDraft {
  return { workspace, text, changed, values, path: base?.path, place };
}

const selectionKey = "drover.selectedAgent";

export const useSelection = create(() => ({ id: sessionStorage.getItem(selectionKey) ?? "" }));

export function select(id: string) {
  useSelection.setState({ id });
  sessionStorage.setItem(selectionKey, id);
}

const blankAgent = "---\nname:\ndescription:\ntools: [read, ls, glob, grep]\n---\n";

/** Opens an agent that has no file yet. A blank one can only look at files. */
export function startAgent(workspace: string, place: Place, text = blankAgent, values: Partial<Keys> = {}) {
  const id = `new:${Date.now()}`;
  putEdit(
    id,
    withValues({ workspace, place: workspace ? place : "home", text, changed: [], values: noValues }, values),
  );
  select(id);
}
