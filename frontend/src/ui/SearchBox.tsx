import clsx from "clsx";
import { Search } from "lucide-react";
import { type KeyboardEvent, type Ref, useEffect, useEffectEvent, useState } from "react";
import { Input } from "./Input";
import { useSettled } from "./useSettled";

type SearchBoxProps = {
  label: string;
  /** Gets the trimmed text once the typing pauses. */
  onSearch: (query: string) => void;
  id?: string;
  ref?: Ref<HTMLInputElement>;
  className?: string;
};

/** A search field that Escape clears. */
export function SearchBox({ label, onSearch, id, ref, className }: SearchBoxProps) {
  const [text, setText] = useState("");
  const query = useSettled(text.trim());
  const search = useEffectEvent(() => onSearch(query));
  useEffect(() => void search(), [query]);

  function clearOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !text) return;
    event.preventDefault();
    setText("");
  }

  return (
    <div className={clsx("relative shrink-0", className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.25 text-muted" />
      <Input
        id={id}
        ref={ref}
        aria-label={label}
        placeholder={label}
        maxLength={500}
        className="pl-7.5"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={clearOnEscape}
      />
    </div>
  );
}
