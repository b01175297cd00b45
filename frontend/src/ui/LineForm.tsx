import { type ComponentProps, type KeyboardEvent, useState } from "react";
import { Input } from "./Input";
import { useAction } from "./useAction";

type LineFormProps = Omit<ComponentProps<"input">, "value" | "onSubmit"> & {
  initial?: string;
  /** The line is cleared once this succeeds, and kept if it fails. */
  onSubmit: (text: string) => Promise<unknown>;
  onCancel?: () => void;
};

/** One line of text, sent with Enter and abandoned with Escape. Its children, such as buttons, follow the line. */
export function LineForm({ initial = "", onSubmit, onCancel, children, ...input }: LineFormProps) {
  const [text, setText] = useState(initial);
  const [submit, busy] = useAction(() => onSubmit(text.trim()).then(() => setText("")));

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || !onCancel) return;
    event.preventDefault();
    onCancel();
  }

  return (
    <form
      className="flex min-w-0 flex-1 items-center gap-2"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) submit();
      }}
    >
      <Input {...input} value={text} readOnly={busy} onChange={(event) => setText(event.target.value)} />
      {children}
    </form>
  );
}
