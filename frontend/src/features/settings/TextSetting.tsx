import { type ChangeEvent, type KeyboardEvent, useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "@/api";
import { Field, Input, Textarea } from "@/ui";

const widths = { stacked: "", inline: "w-60!", number: "w-24! text-right tabular-nums" };

type TextSettingProps = {
  label: string;
  hint?: string;
  placeholder: string;
  value: string;
  layout?: keyof typeof widths | "multiline";
  onSave: (text: string) => Promise<unknown>;
};

/** Saves on Enter or on leaving the field. Text that is refused stays, with the reason, until Escape. */
export function TextSetting({ label, hint, placeholder, value, layout = "stacked", onSave }: TextSettingProps) {
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();

  async function commit() {
    if (draft === undefined) return;
    try {
      if (draft.trim() !== value) await onSave(draft.trim());
      setDraft((latest) => (latest === draft ? undefined : latest));
      setError(undefined);
    } catch (refusal) {
      setError(messageOf(refusal));
    }
  }

  // A shortcut can leave the page with the field still focused, and React then reports no blur.
  const leave = useEffectEvent(commit);
  useEffect(() => () => void leave(), []);

  function onKeyDown(event: KeyboardEvent) {
    if (layout === "multiline") return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape") {
      event.preventDefault();
      setDraft(undefined);
      setError(undefined);
    }
  }

  const control = {
    placeholder,
    value: draft ?? value,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setDraft(event.target.value),
    onBlur: commit,
    onKeyDown,
  };
  return (
    <Field label={label} hint={hint} error={error} inline={layout === "inline" || layout === "number"}>
      {layout === "multiline" ? <Textarea rows={4} {...control} /> : <Input {...control} className={widths[layout]} />}
    </Field>
  );
}
