import { createContext, use } from "react";
import type { AgentDraft, AgentReview, Agents, Keys } from "@/api";
import { type Key, useEdits } from "./edits";

/** What every field of the form shares. It changes with each review, and not with each key pressed. */
export type FormState = {
  id: string;
  workspace: string;
  listing: Agents;
  /** The draft that `review` is of. */
  draft: AgentDraft;
  review: AgentReview;
  readOnly: boolean;
  setValues: (values: Partial<Keys>) => void;
};

export const FormContext = createContext<FormState | undefined>(undefined);

export function useForm(): FormState {
  const form = use(FormContext);
  if (!form) throw new Error("A field of the agent editor was drawn outside it.");
  return form;
}

const required: Key[] = ["name", "description", "instructions"];

/** One key of the definition: its value, a way to set it, and what is wrong with it. Undefined removes the key. */
export function useKey<K extends Key>(key: K) {
  const { id, review, setValues } = useForm();
  const value = useEdits((edits) => {
    const edit = edits[id];
    return edit?.changed.includes(key) ? edit.values[key] : review.written[key];
  });
  // A new agent is not told off for the fields that the user has yet to reach.
  const unreached = useEdits((edits) =>
    Boolean(edits[id]?.place && !value && !edits[id].changed.includes(key) && required.includes(key)),
  );
  const error = unreached ? undefined : review.flaws.find((flaw) => flaw.key === key)?.reason;
  return [value, (next: Keys[K]) => setValues({ [key]: next }), error] as const;
}
