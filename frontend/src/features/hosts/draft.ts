import type { Host, HostEntry } from "@/api";

/** A host as it is being typed. */
export type Draft = Record<keyof HostEntry | "name", string>;

export function draftOf(host?: Host): Draft {
  const text = (value?: string | number) => String(value ?? "");
  return {
    name: text(host?.name),
    provider: host?.provider ?? "ollama",
    base_url: text(host?.base_url),
    slots: text(host?.slots),
    context_window: text(host?.context_window),
    api_key_env: text(host?.api_key_env),
    input_price: text(host?.input_price),
    output_price: text(host?.output_price),
  };
}

/** Throws for text that is no number, which JSON would turn into no value at all. */
export function entryOf(draft: Draft): HostEntry {
  function read(text: string, pattern: RegExp, complaint: string) {
    if (!text.trim()) return undefined;
    if (!pattern.test(text.trim())) throw new Error(complaint);
    return Number(text);
  }
  const price = (text: string) => read(text, /^\d{0,7}\.?\d+$/, "A price must be a number, such as 0.25.");
  return {
    provider: draft.provider,
    base_url: draft.base_url.trim() || undefined,
    api_key_env: draft.api_key_env.trim() || undefined,
    slots: read(draft.slots, /^[1-9]\d?$/, "The slots must be a whole number from 1 to 64."),
    context_window: read(draft.context_window, /^\d{1,8}$/, "The window must be a number of tokens, such as 32768."),
    input_price: price(draft.input_price),
    output_price: price(draft.output_price),
  };
}
